"""`dermalens features`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dermalens.hosts.cli import parameters
from dermalens.literature import catalogue
from dermalens.spelling import parse_code


def tabulate_features(
    paths: parameters.Paths,
    /,
    *,
    out: Annotated[Path, Parameter(help="The table", metavar="CSV")] = Path("features.csv"),
    overwrite: parameters.Overwrite = False,
    methods: Annotated[
        tuple[str, ...] | None, parameters.create_list_parameter("By default, all but embedding")
    ] = None,
    camera: parameters.CameraOptions | None = None,
    segmenter: parameters.Segmenter = "network",
    models: parameters.Models = None,
    jobs: parameters.Jobs = None,
) -> int:
    """Write a table of features, with a row for each image."""
    names = [parse_code("method", name, catalogue.names("features")) for name in methods or ()]
    options = parameters.create_options(camera, segmenter=segmenter)
    parameters.check_any_path_exists(paths)
    from dermalens.hosts.cli import method_batches

    return method_batches.tabulate_features(
        paths,
        out=out,
        methods=names or None,
        options=options,
        models=models,
        jobs=jobs,
        overwrite=overwrite,
    )
