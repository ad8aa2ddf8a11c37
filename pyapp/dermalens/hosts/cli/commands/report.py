"""`dermalens report`."""

import datetime
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from dermalens import vocabulary
from dermalens.hosts.cli import outputs, parameters
from dermalens.options import Options

if TYPE_CHECKING:
    from dermalens.hosts.library.cases import Case

SUFFIXES_BY_FORMAT = {"html": (".html", ".htm"), "fhir": (".json",), "dicom": (".dcm",)}


def _resolve_output_path(out: str, first_input: Path, file_format: str) -> Path:
    """`out` is text, because a `Path` drops the final separator that marks a directory."""
    path, suffixes = Path(out), SUFFIXES_BY_FORMAT[file_format]
    if path.is_dir() or out.endswith(("/", os.sep)) or not (path.suffix or path.exists()):
        return path / (first_input.name + suffixes[0])
    if path.suffix.lower() not in suffixes:
        raise ValueError(
            f"for --format {file_format}, --out must end in {suffixes[0]}, or in / for a "
            f"directory; got {out}. For a PDF, print the HTML report from a browser"
        )
    return path


def _load_case(
    paths: list[Path], options: Options, key: Path | None, models: Path | None
) -> tuple[Case | None, int]:
    """The case, unless it has nothing to report, and the exit status."""
    from dermalens.hosts.cli import reporting
    from dermalens.hosts.library import cases

    if any(map(reporting.is_case_file, paths)):
        if len(paths) > 1:
            raise ValueError(
                f"FILE must be one case, or photos of one lesion; got {len(paths)} files"
            )
        stored = cases.open_case(
            paths[0], key=key.read_text("utf-8-sig") if key else None, models=models
        )
        return reporting.apply_options(stored, options, models), 0
    case = reporting.create_case_from_photos(paths, options, models)
    results = [photo["result"] for photo in case.document["visits"][0]["photos"]]
    refusals = [
        (path, result)
        for path, result in zip(paths, results, strict=True)
        if result is not None and result["status"] == "refused"
    ]
    for path, result in refusals:
        print(f"{path}: {result['refusal']['message']}", file=sys.stderr)
    if len(refusals) == len(paths):
        if not (advice := refusals[0][1].get("advice")):
            return None, 1
        print(advice["action"], *(reason["message"] for reason in advice["reasons"]))
    return case, 1 if refusals else 0


def write_report(
    paths: Annotated[
        list[Path],
        Parameter(
            name="FILE", help="A case (.dermalens), a referral (.age), or photos of one lesion"
        ),
    ],
    /,
    *,
    out: Annotated[str, Parameter(help="A file, or a directory for it", metavar="PATH")],
    overwrite: parameters.Overwrite = False,
    file_format: Annotated[
        str,
        parameters.create_code_parameter("format", SUFFIXES_BY_FORMAT, "File format"),
        Parameter(name="--format"),
    ] = "html",
    key: Annotated[
        Path | None, Parameter(help="Holds a referral's passphrase, or the key", metavar="FILE")
    ] = None,
    reference: Annotated[
        str,
        Parameter(help="Like every option below, it overrules a case's own", show_default=False),
    ] = "",
    side: Annotated[
        str | None, parameters.create_code_parameter("side", vocabulary.SIDES, "Side of the body")
    ] = None,
    date: Annotated[
        datetime.date | None, Parameter(help="By default, today", metavar="YYYY-MM-DD")
    ] = None,
    camera: parameters.CameraOptions | None = None,
    patient: parameters.PatientOptions | None = None,
    visit: parameters.VisitOptions | None = None,
    models: parameters.Models = None,
) -> int:
    """Write the report of a case, a referral or photos of one lesion: HTML, FHIR or DICOM."""
    options = parameters.create_options(camera, patient, visit)
    output_path = _resolve_output_path(out, paths[0], file_format)
    outputs.check_output_directory(output_path.parent)
    outputs.check_inputs_preserved([output_path], [*paths, key])
    from dermalens.hosts.cli import reporting
    from dermalens.types import Refusal

    try:
        case, exit_status = _load_case(paths, options, key, models)
        if case is None:
            return exit_status
        reporting.apply_labels(case, reference=reference, side=side, date=date)
        _, content = reporting.export_case(case, file_format)
    except Refusal as refusal:
        print(f"{paths[0]}: {refusal}", file=sys.stderr)
        return 1
    outputs.write_outputs({output_path: content}, overwrite=overwrite)
    print(f"The report is {output_path}")
    return exit_status
