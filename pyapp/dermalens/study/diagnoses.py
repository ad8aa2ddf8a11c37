"""Derives a row's diagnosis from its label and flag columns. An unknown label is an error."""

import re
from collections.abc import Mapping

from dermalens import vocabulary
from dermalens.spelling import normalise_key

OTHER_CANCER, UNSPECIFIED_CANCER, NOT_CANCER = "MAL_OTH", "MAL_UNSPEC", "BEN_UNSPEC"
CANCER_CODES = frozenset({*vocabulary.CANCERS, OTHER_CANCER, UNSPECIFIED_CANCER})
LABEL_COLUMNS = (
    *("diagnosis", "dx", "diagnostic", "histology", "label", "class", "benign_malignant"),
)
SPELLINGS = {
    "MEL": ("lentigo_maligna", "lentigo_maligna_melanoma", "melanoma_metastasis"),
    "NV": ("nevus", "nevi", "naevi", "nev", "mole"),
    "BCC": (),
    "SCC": ("keratoacanthoma",),
    "AKIEC": (
        *("ak", "ack", "actinic_keratosis", "solar_keratosis", "bowens", "bowens_disease"),
        *("bowen_disease", "scc_in_situ", "squamous_cell_carcinoma_in_situ"),
        "intraepidermal_carcinoma",
    ),
    "BKL": (
        *("seborrheic_keratosis", "seborrhoeic_keratosis", "lichenoid_keratosis", "sek"),
        *("solar_lentigo", "lentigo_nos", "benign_keratosis", "pigmented_benign_keratosis"),
    ),
    "DF": (),
    "VASC": ("angioma", "haemangioma", "hemangioma", "angiokeratoma"),
    OTHER_CANCER: ("merkel_cell_carcinoma",),
    UNSPECIFIED_CANCER: ("malignant", "cancer"),
    NOT_CANCER: ("benign", "ben_oth", "inf", "cafe_au_lait_macule"),
}
CODE_BY_LABEL = {
    normalise_key(label): code
    for code, labels in SPELLINGS.items()
    for label in (code, vocabulary.DIAGNOSES.get(code, code), *labels)
}
SUBTYPE_PATTERN = re.compile(
    r"(?<![^_])(in_situ|invasive|malignant|benign|nos|nodular|superficial|spreading|acral"
    r"|lentiginous|amelanotic|infiltrative|pigmented|melanocytic|compound|junctional|dermal"
    r"|intradermal|dysplastic|atypical|congenital|common|blue|spitz)(?![^_])"
)
"""Words that name a subtype, and leave the diagnosis what it is."""
MALIGNANT_WORDS = {"malignant", "invasive", "situ", "infiltrative"}
UNSPECIFIED_LABELS = frozenset({"", "unknown", "atypical_melanocytic_proliferation"})
"""ISIC 2020 has these, with the answer in another column."""
FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "y"), True),
    **dict.fromkeys(("0", "false", "no", "n"), False),
}
MALIGNANCY_COLUMNS = {"malignant": True, "cancer": True, "benign": False}
"""Whether a set flag in the column means cancer."""
FLAG_CODES = CODE_BY_LABEL | {"target": "MEL"}
ISIC_2017_FLAGS = frozenset({"melanoma", "seborrheic_keratosis"})


def _parse_flag(row: Mapping[str, str], column: str) -> bool:
    if (flag := FLAGS.get(re.sub(r"[.,]0+(e\+00)?$", "", row[column].lower()))) is None:
        raise ValueError(f"{column} must be 0 or 1; got {row[column]!r}")
    return flag


def _parse_label(label: str) -> str:
    key = normalise_key(label)
    code = CODE_BY_LABEL.get(key) or CODE_BY_LABEL.get(normalise_key(SUBTYPE_PATTERN.sub("", key)))
    words = set(key.split("_"))
    # A "malignant blue naevus" is a melanoma, not a subtype of naevus.
    opposing_words = {"benign"} if code in CANCER_CODES else MALIGNANT_WORDS
    is_contradictory = code != "AKIEC" and words & opposing_words
    if code is None or "?" in label or is_contradictory:
        raise ValueError(
            f"the diagnosis must be benign, malignant, or the name or code of one of "
            f"{', '.join(SPELLINGS)}; got {label!r}"
        )
    return code


def _get_stated_codes(row: Mapping[str, str]) -> set[str]:
    """The diagnosis that each label and each set flag states."""
    labels = [row[column] for column in LABEL_COLUMNS if column in row]
    codes = {_parse_label(each) for each in labels if normalise_key(each) not in UNSPECIFIED_LABELS}
    for column in filter(row.get, row):
        if column in MALIGNANCY_COLUMNS:
            is_cancer = _parse_flag(row, column) == MALIGNANCY_COLUMNS[column]
            codes.add(UNSPECIFIED_CANCER if is_cancer else NOT_CANCER)
        elif column in CODE_BY_LABEL and _parse_flag(row, column):
            codes.add(CODE_BY_LABEL[column])
    return codes


def _infer_from_unset_flags(row: Mapping[str, str]) -> str:
    """The layouts in which no set flag has a meaning: ISIC 2016, 2017 and 2020."""
    flag_columns = {column for column in row if column in CODE_BY_LABEL or column == "target"}
    if flag_columns and all(row[column] for column in flag_columns):
        if flag_columns == ISIC_2017_FLAGS:
            return "NV"
        if flag_columns <= {"melanoma", "mel", "target"}:
            return NOT_CANCER
    raise ValueError("exactly one diagnosis must be given or marked; got none")


def parse_diagnosis(row: Mapping[str, str]) -> str:
    """`row` maps normalised column names to cells. Columns that contradict are an error."""
    codes = _get_stated_codes(row)
    general = codes & {UNSPECIFIED_CANCER, NOT_CANCER}
    specific = codes - general
    # In ISIC 2020, `target` marks melanoma. Beside a diagnosis, it marks that as a cancer.
    if row.get("target") and _parse_flag(row, "target"):
        general.add(UNSPECIFIED_CANCER)
        specific = specific or {"MEL"}
    if not (candidates := specific or general):
        return _infer_from_unset_flags(row)
    # Archives disagree on whether an actinic keratosis is benign.
    malignancies = {code in CANCER_CODES for code in (specific | general) - {"AKIEC"}}
    if len(candidates) > 1 or len(malignancies) > 1:
        stated = " and ".join(sorted(specific | general))
        raise ValueError(f"exactly one diagnosis must be given or marked; got {stated}")
    [code] = candidates
    # An unset flag contradicts a label, but not another spelling's flag, as in AK beside AKIEC.
    flags = [column for column in row if row[column] and FLAG_CODES.get(column) == code]
    if code in specific and flags and not any(_parse_flag(row, column) for column in flags):
        raise ValueError(f"the diagnosis is {code}, but {flags[0]} is {row[flags[0]]}")
    return code
