"""A result as JSON, in the pixels of the upright original. `result.schema.json` describes it."""

import math
from dataclasses import asdict
from typing import cast

import numpy as np

from dermalens.advice.judgement import Analysis
from dermalens.classify.verdict import Verdict
from dermalens.export.assessment import assessment_document
from dermalens.export.evidence import describe_evidence, rounded_points
from dermalens.findings.measurement import Measured
from dermalens.models.calibration import Calibration
from dermalens.models.views import DIAGNOSES
from dermalens.options import Options
from dermalens.rules.assessment import Assessment
from dermalens.schema.result import (
    Analysed,
    BandLimits,
    Classifier,
    LesionGeometry,
    Measurements,
    Pairing,
    Provenance,
)
from dermalens.types import SCHEMA_VERSION
from dermalens.version import __version__


def _describe_geometry(measured: Measured) -> LesionGeometry:
    photo, outline = measured.located.photo, measured.located.outline
    scale, chord = measured.mm_per_pixel, measured.chord
    area = outline.area * float(np.prod(photo.scale))
    return {
        "outline": rounded_points(photo.to_original(outline.points)),
        "longest_chord": rounded_points(chord),
        "diameter_px": round(math.dist(*chord.tolist()), 1),
        "area_px": round(area),
        "diameter_mm": measured.diameter_mm,
        "area_mm2": None if scale is None else round(area * scale**2, 2),
    }


def _list_features(measured: Measured, assessment: Assessment) -> dict[str, float]:
    features = dict(measured.shape)
    if dermoscopy := measured.dermoscopy:
        for name in dermoscopy.axes[0].differences:
            about_each_axis = [axis.differences[name] for axis in dermoscopy.axes]
            features[f"asymmetry_{name}"] = sum(about_each_axis) / 2
    if colours := assessment.colours:
        features |= {f"share_{name}": share for name, share in colours.shares.items()}
    return {name: round(value, 4) for name, value in features.items()}


def _describe_verdict(verdict: Verdict) -> Classifier:
    return {
        "probabilities": dict(zip(DIAGNOSES, verdict.probabilities.round(6).tolist(), strict=True)),
        "melanoma": round(verdict.melanoma, 6),
        "malignant": round(verdict.malignant, 6),
        "prevalence": round(verdict.prevalence, 4),
        "priors": dict(zip(DIAGNOSES, verdict.priors.round(6).tolist(), strict=True)),
    }


def _describe_pairing(analysis: Analysis) -> Pairing:
    """What `record.pairing` needs to combine this verdict with that of the other kind of photo."""
    verdict = analysis.verdict
    fitted = analysis.calibration.modalities[analysis.measured.located.modality]
    odds = np.log(verdict.probabilities / verdict.priors + 1e-12)
    logits = fitted.pair_weight * (odds - odds.mean())  # centred, so that no prevalence moves them
    return {
        "logits": dict(zip(DIAGNOSES, logits.round(4).tolist(), strict=True)),
        "priors": dict(zip(DIAGNOSES, fitted.priors, strict=True)),
        "limits": cast(BandLimits, asdict(fitted.bands)),
    }


def provenance(options: Options, calibration: Calibration) -> Provenance:
    """All that a result depends on, apart from the image."""
    return {"version": __version__, "models": dict(calibration.models), "options": asdict(options)}


def measurements_document(
    measured: Measured, assessment: Assessment, calibration: Calibration
) -> Measurements:
    """The part of a result that need not wait for the classifier."""
    photo = measured.located.photo
    width, height = photo.original_size
    return {
        "image": {
            "width": width,
            "height": height,
            "sha256": photo.sha256,
            "modality": measured.located.modality,
            "mm_per_pixel": measured.mm_per_pixel,
        },
        "lesion": _describe_geometry(measured),
        **assessment_document(assessment, calibration.trust),
        "evidence": describe_evidence(measured, assessment),
        "features": _list_features(measured, assessment),
        "warnings": [{"code": note.code, "message": note.message} for note in measured.warnings],
    }


def result_document(analysis: Analysis) -> Analysed:
    return Analysed(
        schema=SCHEMA_VERSION,
        status="ok",
        advice=analysis.advice.to_dict(),
        classifier={**_describe_verdict(analysis.verdict), "pairing": _describe_pairing(analysis)},
        **measurements_document(analysis.measured, analysis.assessment, analysis.calibration),  # type: ignore[typeddict-item]
        provenance=provenance(analysis.measured.options, analysis.calibration),
    )
