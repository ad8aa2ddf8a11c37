"""`dermalens analyse`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dermalens.hosts.cli import parameters


def analyse_photos(
    paths: parameters.Paths,
    /,
    *,
    out: Annotated[Path, Parameter(help="For JSON, masks and summary.csv", metavar="DIR")],
    overwrite: parameters.Overwrite = False,
    camera: parameters.CameraOptions | None = None,
    patient: parameters.PatientOptions | None = None,
    visit: parameters.VisitOptions | None = None,
    segmenter: parameters.Segmenter = "network",
    feature_model: Annotated[
        str | None, Parameter(help="Also ask a shipped model, or a file from train", metavar="NAME")
    ] = None,
    models: parameters.Models = None,
    jobs: parameters.Jobs = None,
    scheduler: Annotated[
        str | None, Parameter(help="Send the photos to this Dask cluster", metavar="ADDRESS")
    ] = None,
    allow_unencrypted: Annotated[
        bool, Parameter(help="Let --scheduler send photos to other machines without TLS")
    ] = False,
) -> int:
    """Analyse image files and directories."""
    options = parameters.create_options(camera, patient, visit, segmenter=segmenter)
    parameters.check_any_path_exists(paths)
    from dermalens.hosts.cli.batch import Batch

    batch = Batch(out, options, models, feature_model, overwrite)
    if scheduler is None:
        return batch.run(paths, jobs=jobs)
    with parameters.require_extra("dask"):
        from dermalens.hosts.native.cluster import connect_to_cluster

    with connect_to_cluster(scheduler, jobs, allow_unencrypted=allow_unencrypted) as cluster:
        return batch.run(paths, jobs=None, cluster=cluster)
