"""`dermalens train`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dermalens.hosts.cli import parameters
from dermalens.hosts.cli.parameters import create_code_parameter, create_list_parameter
from dermalens.study import catalogue
from dermalens.study.settings import PATIENT_FACTS, TARGETS, Settings

DEFAULTS = Settings()


def train_model(
    table: Annotated[Path, Parameter(name="FEATURES", help="A table from dermalens features")],
    /,
    *,
    truth: parameters.TruthTable,
    split: parameters.Split = None,
    out: Annotated[Path, Parameter(help="For the report and model", metavar="DIR")] = Path(
        "workbench"
    ),
    overwrite: parameters.Overwrite = False,
    target: Annotated[
        str | None,
        create_code_parameter("target", TARGETS, "By default melanoma, if the labels name it"),
    ] = None,
    features: Annotated[
        tuple[str, ...] | None, create_list_parameter("Methods or columns; by default, all")
    ] = None,
    patient: Annotated[
        tuple[str, ...] | None,
        create_list_parameter(f"From the labels: {', '.join(PATIENT_FACTS)}"),
    ] = None,
    balancer: Annotated[
        str,
        create_code_parameter(
            "balancer", catalogue.list_names("balancers"), "Balances the classes"
        ),
    ] = DEFAULTS.balancer,
    selectors: Annotated[
        tuple[str, ...], create_list_parameter(", ".join(catalogue.list_names("selectors")))
    ] = tuple(DEFAULTS.selectors),
    keep: Annotated[int, Parameter(help="The most features that a selector keeps")] = DEFAULTS.keep,
    classifiers: Annotated[
        tuple[str, ...], create_list_parameter(", ".join(catalogue.list_names("classifiers")))
    ] = tuple(DEFAULTS.classifiers),
    validation: Annotated[
        str, create_code_parameter("validation", catalogue.list_names("validations"), "Validation")
    ] = DEFAULTS.validation,
    folds: Annotated[int, Parameter(help="For k-fold validation")] = DEFAULTS.folds,
) -> int:
    """Compare classifiers on a table of features, and export the best."""
    settings = Settings(
        features=features or (),
        patient=patient or (),
        balancer=balancer,
        selectors=selectors,
        keep=keep,
        classifiers=classifiers,
        validation=validation,
        folds=folds,
    )
    with parameters.require_extra("study"):
        from dermalens.hosts.cli import workbench

    workbench.train(
        table,
        truth=truth,
        split=split,
        settings=settings,
        target=target,
        out=out,
        overwrite=overwrite,
    )
    return 0
