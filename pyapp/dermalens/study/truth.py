"""Reads diagnoses from a table: one `diagnosis` column, or any layout of the ISIC challenges."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from dermalens.options import MODALITIES, OLDEST_YEARS, get_region
from dermalens.spelling import SITE_SYNONYMS, get_spellings, normalise_key, parse_code, parse_number
from dermalens.study.diagnoses import (
    CANCER_CODES,
    CODE_BY_LABEL,
    LABEL_COLUMNS,
    UNSPECIFIED_CANCER,
    parse_diagnosis,
)
from dermalens.study.groups import find_groups
from dermalens.vocabulary import DIAGNOSES

ID_COLUMNS = (
    *("image_id", "image", "image_name", "isic_id", "img_id", "file", "filename", "file_name"),
    *("image_file", "image_path", "file_path", "path", "photo", "photo_id", "id"),
)
"""In order of preference: beside a file name, a bare `id` is a row's or a patient's number."""
SITE_COLUMNS = (
    *("site", "body_site", "location", "localization", "localisation", "region"),
    *("anatom_site_general", "anatom_site_general_challenge"),
)
AGE_COLUMNS = ("age", "age_years", "age_approx", "age_approximate")
DIAGNOSIS_COLUMNS = frozenset({*LABEL_COLUMNS, *CODE_BY_LABEL, "target"})
SEXES = {spelling: sex for sex in ("female", "male") for spelling in get_spellings(sex)}
# Archives use these for the usual site, though each also spans another.
BROAD_SITE_WORDS = {"scalp_neck": ("head",), "limb": ("hand", "foot", "feet", "finger", "toe")}
SITE_WORDS = {
    site: {*get_spellings(site), *BROAD_SITE_WORDS.get(site, ())} for site in SITE_SYNONYMS
}
# ISIC 2016 has no header, and its only cancer is melanoma.
ISIC_2016_FLAGS = {"malignant": "1", "benign": "0"}

Record = dict[str, str]


@dataclass(frozen=True)
class Truth:
    image: str
    diagnosis: str
    """One of `DIAGNOSES`, `OTHER_CANCER`, `UNSPECIFIED_CANCER` or `NOT_CANCER`."""
    group: str
    """Images of one lesion or patient share it."""
    source: str = ""
    modality: str = ""
    acral: bool | None = None
    skin_tone: str = ""
    age_years: float | None = None
    sex: str | None = None
    site: str | None = None
    """One of `dermalens.options.REGIONS`."""

    @property
    def is_cancer(self) -> bool:
        return self.diagnosis in CANCER_CODES

    @property
    def is_melanoma(self) -> bool | None:
        """None for a cancer whose kind is not given."""
        return None if self.diagnosis == UNSPECIFIED_CANCER else self.diagnosis == "MEL"

    @property
    def is_specific(self) -> bool:
        return self.diagnosis in DIAGNOSES


def _get_first_cell(row: Mapping[str, str], columns: Sequence[str]) -> str:
    return next((row[column] for column in columns if row.get(column)), "")


def parse_age(text: str) -> float | None:
    """Archives write an unknown age in many ways: anything that is not an age in years."""
    try:
        age_years = parse_number(text, "age_years")
    except ValueError:
        return None
    return age_years if 0 <= age_years <= OLDEST_YEARS else None


def parse_site(text: str) -> str | None:
    """The region of the most specific site that a whole word of `text` names."""
    key = normalise_key(text)
    words = {key, *key.split("_"), *(word.removesuffix("s") for word in key.split("_"))}
    return get_region(next((site for site, known in SITE_WORDS.items() if words & known), None))


def _parse_modality(text: str) -> str:
    with suppress(ValueError):
        return parse_code("modality", text, MODALITIES)
    return text.lower()


def _get_image_id(row: Record) -> str:
    return next(row[column] for column in ID_COLUMNS if column in row)


def _parse_record(row: Record, group: str | None) -> Truth:
    if not (image := _get_image_id(row)):
        raise ValueError("the image's name is missing")
    site = parse_site(_get_first_cell(row, SITE_COLUMNS))
    return Truth(
        image=image,
        diagnosis=parse_diagnosis(row),
        group=group or image,
        source=row.get("source", ""),
        modality=_parse_modality(row.get("modality", "")),
        acral=None if site is None else site == "palm_sole",
        skin_tone=row.get("skin_tone", ""),
        age_years=parse_age(_get_first_cell(row, AGE_COLUMNS)),
        sex=SEXES.get(normalise_key(_get_first_cell(row, ("sex", "gender")))),
        site=site,
    )


def _zip_cells(header: Sequence[str], cells: Sequence[str], row_number: int) -> Record:
    if any(cells[len(header) :]):
        raise ValueError(
            f"row {row_number} of the table has {len(cells)} cells, but the header has "
            f"{len(header)}; put a cell that contains the delimiter in quotation marks"
        )
    record: Record = {}
    for column, cell in zip(header, [*cells, *[""] * len(header)], strict=False):
        is_decisive = column in DIAGNOSIS_COLUMNS or column in ID_COLUMNS
        if record.setdefault(column, cell) != cell and is_decisive:
            raise ValueError(f"row {row_number} of the table has two values for {column}")
    return record


def _iterate_records(table: Sequence[Sequence[str]]) -> Iterator[tuple[int, Record]]:
    """The non-blank rows below the header and any title, with their row numbers."""
    rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(table, 1)]
    rows = [(number, row) for number, row in rows if any(row)]
    for index, (_, header_cells) in enumerate(rows):
        header = [normalise_key(cell) for cell in header_cells]
        if set(header) & set(ID_COLUMNS) and set(header) & DIAGNOSIS_COLUMNS:
            for number, cells in rows[index + 1 :]:
                if cells != header_cells:  # concatenated tables repeat it
                    yield number, _zip_cells(header, cells, number)
            return
    if not rows or any(len(row) != 2 or not row[0].upper().startswith("ISIC_") for _, row in rows):
        raise ValueError(
            f"the table needs a header with a column named one of {', '.join(ID_COLUMNS)}, and "
            f"another named one of {', '.join(LABEL_COLUMNS)}, or flags such as malignant"
        )
    for number, (image, label) in rows:
        yield number, {"id": image, "melanoma": ISIC_2016_FLAGS.get(label.lower(), label)}


def read_image_ids(table: Sequence[Sequence[str]]) -> list[str]:
    """Of every row, whatever its split or diagnosis."""
    return [_get_image_id(row) for _, row in _iterate_records(table)]


def read_truth(table: Sequence[Sequence[str]], *, split: str | None = None) -> list[Truth]:
    truths: dict[str, Truth] = {}
    records = list(_iterate_records(table))
    groups = find_groups([row for _, row in records])
    for (number, row), group in zip(records, groups, strict=True):
        if split is not None and row.get("split", "").lower() != split.lower():
            continue
        try:
            truth = _parse_record(row, group)
        except ValueError as error:
            raise ValueError(f"row {number} of the table: {error}") from error
        if truths.setdefault(truth.image.casefold(), truth) != truth:
            raise ValueError(f"row {number} of the table contradicts an earlier {truth.image}")
    if not truths:
        raise ValueError(f"the table has no rows{f' whose split is {split!r}' if split else ''}")
    return list(truths.values())
