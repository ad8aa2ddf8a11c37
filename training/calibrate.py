"""Fits every number in `calibration.json`, on images that no weight was fitted to.

The images go through the exported networks and the shipped pipeline.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast, get_args

import numpy as np
from scipy.optimize import minimize

from dermalens import pipeline
from dermalens.advice.clues import SOFTWARE_MAJOR_CLUES
from dermalens.advice.limits import DOUBTS
from dermalens.classify.patient import encode_patient
from dermalens.classify.verdict import softmax, start_classifier
from dermalens.findings.detectors import detect_findings
from dermalens.findings.measurement import measure_lesion
from dermalens.hosts.native import runtime
from dermalens.hosts.native.processes import map_with_progress
from dermalens.models.calibration import Calibration, ModalityCalibration
from dermalens.models.request import Network
from dermalens.options import Options
from dermalens.screen import gate
from dermalens.screen.modality import ModalityJudgement, judge_modality
from dermalens.types import Mask, Modality, Points, Refusal
from training.corrections import fit_pair_weights, fit_patient_weights
from training.dataset import Example
from training.limits import fit_bands
from training.sampling import (
    compute_class_prior,
    compute_sampling_probabilities,
    get_allowed_classes,
)

REFUSED_SHARE = 0.004  # of real photos, at most
REFUSAL_LIMIT_RANGE = (0.5, 0.8)  # a photo that is probably readable only gets `poor_photo`
NOVELTY_MARGIN = 1.3  # over the most novel real photo
UNFAMILIAR_SHARE = 0.02
FALSE_ALARM_RATES = {"dermoscopic": 0.13, "clinical": 0.33}
"""The share of benign lesions in `high`. A clinical photo shows less, so it refers more."""
BIAS_STIFFNESS = 4.0  # holds the bias of a rare class near what the sampling implies
FEWEST_IMAGES = 50
FEWEST_MELANOMAS = 60  # the rule of three: with fewer, even no miss cannot vouch for under 5%
OPEN_GATE = Calibration({}, refuse_above=2.0, modalities={})

type Modalities = dict[Modality, ModalityCalibration]


@dataclass(frozen=True)
class Reading:
    example: Example
    scenes: dict[str, float]
    logits: Points
    novelty: float
    is_barred: bool
    """Whether something other than its probabilities keeps it out of `low`."""


def _read(example: Example, models: Path, detectors: Calibration) -> Reading | None:
    host, options = runtime.create_host(OPEN_GATE, models), Options(modality="dermoscopic")
    try:
        located = runtime.run_synchronously(
            pipeline.locate(example.image_path.read_bytes(), options, host)
        )
    except Refusal:
        return None
    outputs = runtime.run_synchronously(start_classifier(located.photo, located.view, host.infer))
    measured, scenes = measure_lesion(located, options), located.screened.segmentation.scenes
    assert measured.dermoscopy is not None
    findings = detect_findings(
        measured.dermoscopy, measured.lesion, located.view, outputs, detectors
    ).findings
    is_barred = example.modality == "dermoscopic" and (
        any(note.code in DOUBTS for note in measured.warnings)
        or any(findings[name].value for name in SOFTWARE_MAJOR_CLUES if name in findings)
        or judge_modality(scenes, outputs) != ModalityJudgement("dermoscopic")
    )
    logits, novelty = outputs["logits"][0].astype(float), float(outputs["novelty"][0])
    return Reading(example, scenes, logits, novelty, is_barred)


def fit_scaling(logits: Points, possible: Mask, expected_bias: Points) -> tuple[float, Points]:
    """The temperature and the bias under which the labels are likeliest."""

    def cost(values: Points) -> float:
        likelihood = (softmax(logits / np.exp(values[0]) + values[1:]) * possible).sum(1)
        strain = BIAS_STIFFNESS * ((values[1:] - expected_bias) ** 2).sum()
        return float(strain - np.log(likelihood + 1e-12).sum())

    best = minimize(cost, np.r_[0.0, expected_bias]).x
    return float(np.exp(best[0])), best[1:]


def _fit_modality(
    modality: Modality, readings: list[Reading], fitted_on: list[Example]
) -> ModalityCalibration:
    own = [reading for reading in readings if reading.example.modality == modality]
    trained = np.array([example.modality == modality for example in fitted_on])
    melanomas = sum(reading.example.diagnosis == "MEL" for reading in own)
    if len(own) < FEWEST_IMAGES:  # it borrows the other modality's
        own, trained = readings, np.ones_like(trained)
    labels = get_allowed_classes(fitted_on)[trained]
    natural = compute_class_prior(labels, np.ones(len(labels)))
    sampled = compute_class_prior(labels, compute_sampling_probabilities(fitted_on)[trained])

    logits, possible = (
        np.array([r.logits for r in own]),
        get_allowed_classes([r.example for r in own]),
    )
    temperature, bias = fit_scaling(logits, possible, np.log(natural / sampled))
    probabilities = softmax(logits / temperature + bias)
    sources = np.array([reading.example.source for reading in own])
    unfamiliar_above = np.quantile([reading.novelty for reading in own], 1 - UNFAMILIAR_SHARE)
    is_barred = np.array([r.is_barred or r.novelty > unfamiliar_above for r in own])
    return ModalityCalibration(
        temperature=temperature,
        bias=bias.tolist(),
        priors=probabilities.mean(0).tolist(),
        unfamiliar_above=float(unfamiliar_above),
        bands=fit_bands(
            probabilities,
            possible,
            sources,
            is_barred=is_barred,
            false_alarm_rate=FALSE_ALARM_RATES[modality],
        ),
        vouched=melanomas >= FEWEST_MELANOMAS,
    )


def _compute_log_probabilities(readings: list[Reading], fitted: Modalities) -> Points:
    own = [fitted[cast(Modality, reading.example.modality)] for reading in readings]
    logits = [
        r.logits / each.temperature + each.bias for r, each in zip(readings, own, strict=True)
    ]
    return np.log(softmax(np.array(logits)) + 1e-12)


def _fit_patient(readings: list[Reading], fitted: Modalities) -> dict[str, list[float]]:
    examples = [reading.example for reading in readings]
    return fit_patient_weights(
        _compute_log_probabilities(readings, fitted),
        get_allowed_classes(examples),
        np.array([encode_patient(each.age_years, each.sex, each.site) for each in examples]),
        np.array([f"{each.source} {each.modality}" for each in examples]),
    )


def _add_pair_weights(readings: list[Reading], fitted: Modalities) -> Modalities:
    """Keeps the default weights if under `FEWEST_IMAGES` lesions have both kinds of photo."""
    by_lesion = {(r.example.lesion, r.example.modality): r for r in readings if r.example.lesion}
    lesions = [name for name, kind in by_lesion if kind == "clinical"]
    lesions = [name for name in lesions if (name, "dermoscopic") in by_lesion]
    if len(lesions) < FEWEST_IMAGES:
        return fitted
    photos = {kind: [by_lesion[name, kind] for name in lesions] for kind in fitted}
    dermoscopic, clinical = (
        _compute_log_probabilities(photos[kind], fitted) - np.log(fitted[kind].priors)
        for kind in fitted
    )
    allowed = get_allowed_classes([reading.example for reading in photos["clinical"]])
    priors = compute_class_prior(allowed, np.ones(len(allowed)))
    weights = fit_pair_weights(dermoscopic, clinical, priors, allowed)
    return {k: replace(fitted[k], pair_weight=w) for k, w in zip(fitted, weights, strict=True)}


def read_fold(examples: list[Example], models: Path) -> tuple[list[Reading], Calibration]:
    """And a calibration that holds only the detectors, which the classifier's file describes."""
    of_findings = json.loads(
        runtime.run_synchronously(runtime.describe(models, "classifier")) or "{}"
    )
    detectors = Calibration.from_json(json.dumps(asdict(OPEN_GATE) | of_findings))
    work = partial(_read, models=models, detectors=detectors)
    return [each for each in map_with_progress(work, examples, jobs=None) if each], detectors


def fit_calibration(
    readings: list[Reading], fitted_on: list[Example], base: Calibration
) -> Calibration:
    unreadable = [gate.unreadable_probability(reading.scenes) for reading in readings]
    fitted = {kind: _fit_modality(kind, readings, fitted_on) for kind in get_args(Modality)}
    return replace(
        base,
        refuse_above=float(
            np.clip(np.quantile(unreadable, 1 - REFUSED_SHARE), *REFUSAL_LIMIT_RANGE)
        ),
        refuse_novelty_above=NOVELTY_MARGIN * max(reading.novelty for reading in readings),
        modalities=_add_pair_weights(readings, fitted),
        patient_weights=_fit_patient(readings, fitted),
    )


def write_calibration(calibration: Calibration, models: Path) -> None:
    hashes = {
        name: hashlib.sha256((models / f"{name}.onnx").read_bytes()).hexdigest()
        for name in get_args(Network)
    }
    text = json.dumps(asdict(replace(calibration, models=hashes)), indent=2)
    (models / "calibration.json").write_text(text + "\n")


def calibrate(examples: list[Example], fitted_on: list[Example], models: Path) -> None:
    readings, detectors = read_fold(examples, models)
    write_calibration(fit_calibration(readings, fitted_on, detectors), models)
