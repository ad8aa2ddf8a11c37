"""`dermalens apply`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dermalens.hosts.cli import parameters
from dermalens.literature import catalogue
from dermalens.spelling import parse_code


def apply_method(
    method: Annotated[str, Parameter(help="A preprocessor, segmenter, feature or model")],
    paths: parameters.Paths,
    /,
    *,
    out: Annotated[Path, Parameter(help="For a picture and a JSON file each", metavar="DIR")],
    overwrite: parameters.Overwrite = False,
    reference: Annotated[
        Path | None, Parameter(help="For flat-field and colour-checker", metavar="FILE")
    ] = None,
    camera: parameters.CameraOptions | None = None,
    patient: parameters.PatientOptions | None = None,
    segmenter: parameters.Segmenter = "network",
    models: parameters.Models = None,
    jobs: parameters.Jobs = None,
) -> int:
    """Run one method on image files and directories."""
    method = parse_code("method", method, catalogue.names(*catalogue.FOR_PHOTOS))
    options = parameters.create_options(camera, patient, segmenter=segmenter)
    parameters.check_any_path_exists(paths)
    from dermalens.hosts.cli.apply_batch import ApplyBatch

    return ApplyBatch(method, out, reference, options, models, overwrite).run(paths, jobs=jobs)
