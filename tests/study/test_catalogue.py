import re

from dermalens.study import catalogue
from dermalens.study.workbench import registry
from tools.shell import ROOT


def test_the_workbench_binds_exactly_the_names_that_it_lists():
    for family in catalogue.WORKBENCH_FAMILIES:
        assert {*family.names} == {*getattr(registry, family.kind.upper())}


def test_the_manual_maps_every_method():
    manual = (ROOT / "docs/catalogue.md").read_text("utf-8").partition("## From the papers")[2]
    assert catalogue.FAMILY_OF.keys() - {*re.findall(r"`([\w-]+)`", manual)} == {"network"}
