"""A result as one row of `summary.csv`."""

from dermalens.models.views import DIAGNOSES
from dermalens.types import Json

COLUMNS = (
    *("file", "status", "band", "melanoma", "malignant", *DIAGNOSES, "modality", "tds"),
    *("asymmetry", "border", "colours", "structures", "diameter_mm", "warnings", "code", "message"),
    *("feature_model_score", "within_days"),
)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_text(cell: str) -> str:
    """Stops a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) or cell.lstrip().startswith("=") else cell


def failure_row(file: str, message: str) -> Json:
    return {"file": as_text(file), "status": "failed", "message": as_text(message)}


def summary_row(file: str, document: Json) -> Json:
    advice = {name: document.get("advice", {}).get(name) for name in ("band", "within_days")}
    row = {"file": as_text(file), "status": document["status"], **advice}
    if document["status"] == "refused":
        return {**row, **document["refusal"]}
    classifier, abcd = document["classifier"], document["abcd"] or {}
    return {
        **row,
        "melanoma": classifier["melanoma"],
        "malignant": classifier["malignant"],
        **classifier["probabilities"],
        "modality": document["image"]["modality"],
        **{name: " ".join(item) if isinstance(item, list) else item for name, item in abcd.items()},
        "diameter_mm": document["lesion"]["diameter_mm"],
        "warnings": " ".join(warning["code"] for warning in document["warnings"]),
        "feature_model_score": document.get("feature_model", {}).get("score"),
    }
