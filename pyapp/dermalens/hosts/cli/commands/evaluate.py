"""`dermalens evaluate`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dermalens.hosts.cli import parameters


def evaluate_accuracy(
    directory: Annotated[Path, Parameter(name="DIR", help="The photos")],
    /,
    *,
    truth: parameters.TruthTable,
    split: parameters.Split = None,
    out: Annotated[Path, Parameter(help="For the report", metavar="DIR")] = Path("evaluation"),
    overwrite: parameters.Overwrite = False,
    masks: Annotated[Path | None, Parameter(help="Reference outlines", metavar="DIR")] = None,
    pool: Annotated[
        list[str] | None, Parameter(help="Sources to report as one; repeatable", metavar="A,B")
    ] = None,
    segmenter: parameters.Segmenter = "network",
    models: parameters.Models = None,
    jobs: parameters.Jobs = None,
) -> int:
    """Measure accuracy on labelled images."""
    with parameters.require_extra("study"):
        from dermalens.hosts.cli import evaluation

    return evaluation.evaluate(
        directory,
        truth=truth,
        masks=masks,
        split=split,
        pools=[parameters.split_names(sources) for sources in pool or ()],
        out=out,
        options=parameters.create_options(segmenter=segmenter),
        models=models,
        jobs=jobs,
        overwrite=overwrite,
    )
