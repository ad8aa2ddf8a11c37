"""Turns the classifier's outputs and the measurements into a verdict and advice."""

from dataclasses import dataclass

from dermalens.advice.actions import Advice
from dermalens.advice.bands import Prediction
from dermalens.advice.policy import PhotoEvidence, advise_on_photo
from dermalens.classify.patient import compute_patient_logits, encode_patient
from dermalens.classify.verdict import Verdict, read_verdict
from dermalens.findings.detectors import detect_findings
from dermalens.findings.measurement import Measured
from dermalens.models.calibration import Calibration
from dermalens.models.request import Outputs
from dermalens.options import Options
from dermalens.rules.assessment import Assessment, assess_findings
from dermalens.screen.modality import ModalityJudgement, judge_modality
from dermalens.segment.location import Located
from dermalens.types import (
    Finding,
    Modality,
)


@dataclass(frozen=True, eq=False)
class Analysis:
    measured: Measured
    outputs: Outputs
    """The classifier's."""
    assessment: Assessment
    verdict: Verdict
    advice: Advice
    calibration: Calibration


def decide_modality(located: Located, options: Options, outputs: Outputs) -> ModalityJudgement:
    if options.modality:
        return ModalityJudgement(options.modality)
    return judge_modality(located.screened.segmentation.scenes, outputs)


def judge_lesion(measured: Measured, outputs: Outputs, calibration: Calibration) -> Analysis:
    located, options, dermoscopy = measured.located, measured.options, measured.dermoscopy
    fitted = calibration.modalities[located.modality]
    patient = encode_patient(options.age_years, options.sex, options.region)
    patient_logits = compute_patient_logits(patient, calibration.patient_weights)
    verdict = read_verdict(outputs, located.view, fitted, patient_logits)

    def predict_from_picture(modality: Modality) -> Prediction:
        own = calibration.modalities[modality]
        return Prediction(read_verdict(outputs, located.view, own).by_diagnosis, own.bands)

    prediction = predict_from_picture(located.modality)
    alternative = decide_modality(located, options, outputs).alternative
    flaws = {"unfamiliar": verdict.unfamiliar, "uncertain_modality": alternative == "clinical"}
    detection = None
    if dermoscopy:
        detection = detect_findings(dermoscopy, measured.lesion, located.view, outputs, calibration)
        if not prediction.is_melanocytic:
            share = prediction.sum_probabilities("MEL", "NV")
            detection.findings["melanocytic"] = Finding(False, share, "automatic")
    assessment = assess_findings(measured, detection)
    evidence = PhotoEvidence(
        prediction=prediction,
        further_predictions=[
            Prediction(verdict.by_diagnosis, fitted.bands),
            *([predict_from_picture(alternative)] if alternative else []),
        ],
        modality=located.modality,
        is_validated=fitted.vouched,
        flaws=[note.code for note in measured.warnings] + [code for code in flaws if flaws[code]],
        skin=measured.skin,
        diameter_mm=measured.diameter_mm,
        unanswered_findings=[
            name
            for name, finding in assessment.findings.items()
            if finding.value and finding.source == "automatic"
        ],
    )
    advice = advise_on_photo(options, evidence)
    if options.prevalence is not None:
        verdict = verdict.at_prevalence(options.prevalence)
    return Analysis(measured, outputs, assessment, verdict, advice, calibration)
