"""Pairs the rows of a table of diagnoses with photos and reference masks on disk."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dermalens.hosts.cli.batch_runner import report_skipped
from dermalens.hosts.cli.outputs import format_names
from dermalens.hosts.native.discovery import find_inputs, make_absolute
from dermalens.intake.photo import DICOM_PREAMBLE, is_dicom
from dermalens.intake.suffixes import has_photo_suffix
from dermalens.study.matching import Names
from dermalens.study.truth import Truth


@dataclass(frozen=True)
class Labelled:
    truth: Truth
    image: Path
    mask: Path | None


@dataclass(frozen=True)
class Pairing:
    pairs: list[Labelled]
    rows_without_photo: list[str]
    photos_without_row: list[str]


def _is_photo(path: Path) -> bool:
    """A DICOM file often has no suffix, or a UID for a name."""
    if has_photo_suffix(path.name) or not path.is_file():
        return True
    try:
        with path.open("rb") as file:
            return is_dicom(file.read(2 * DICOM_PREAMBLE))
    except OSError:
        return True


def _find_photos(directory: Path) -> dict[str, Path]:
    """By absolute path, so that an id which names another directory matches nothing."""
    if not directory.is_dir():
        raise ValueError(f"no such directory: {directory}")
    inputs = find_inputs([directory])
    report_skipped(inputs)
    return {path.as_posix(): path for path in inputs.names if _is_photo(path)}


def _match_masks(photos: dict[str, Path], directory: Path, mask_directory: Path) -> dict[str, Path]:
    """A mask's path below `mask_directory` is matched to its photo's below `directory`."""
    names = find_inputs([mask_directory]).names
    masks = {name.as_posix(): path for path, name in names.items() if has_photo_suffix(path.name)}
    root = make_absolute(directory)
    ids = {path.relative_to(root).as_posix(): image for image, path in photos.items()}
    return {ids[name]: masks[mask] for name, mask in Names(masks).match_all(ids).items()}


def pair_rows(
    truths: Sequence[Truth],
    directory: Path,
    mask_directory: Path | None,
    *,
    all_ids: Sequence[str] = (),
) -> Pairing:
    """`all_ids` include the rows that are not evaluated, such as another split's."""
    files = _find_photos(directory)
    if mask_directory is not None:
        if not mask_directory.is_dir():
            raise ValueError(f"no such directory: {mask_directory}")
        if directory.resolve().is_relative_to(mask_root := mask_directory.resolve()):
            raise ValueError("the masks need a directory that does not hold the images")
        files = {k: p for k, p in files.items() if not p.parent.resolve().is_relative_to(mask_root)}
    names = Names(files)
    matches = names.match_all(truth.image for truth in truths)
    if not matches:
        raise ValueError(f"no row, such as {truths[0].image}, names an image in {directory}")
    photos = {image: files[path] for image, path in matches.items()}
    masks = _match_masks(photos, directory, mask_directory) if mask_directory else {}
    labelled = {
        *matches.values(),
        *(path for name in all_ids for path in names.find_all(name)),
    }
    root = make_absolute(directory)
    pairing = Pairing(
        [Labelled(t, photos[t.image], masks.get(t.image)) for t in truths if t.image in photos],
        [truth.image for truth in truths if truth.image not in photos],
        [path.relative_to(root).as_posix() for key, path in files.items() if key not in labelled],
    )
    report_names("No image for {} rows", pairing.rows_without_photo)
    report_names("No row for {} images", pairing.photos_without_row)
    if mask_directory:
        report_names("No mask for {} images", [image for image in photos if image not in masks])
    return pairing


def report_names(template: str, names: Sequence[str]) -> None:
    if names:
        print(f"{template.format(len(names))}: {format_names(names)}", file=sys.stderr)
