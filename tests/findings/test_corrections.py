from dataclasses import replace

import numpy as np

from dermalens.findings.corrections import corrected, global_pattern
from dermalens.types import Finding

YES, NO = Finding(True, 0.9, "automatic"), Finding(False, 0.1, "automatic")


def test_a_clinician_overrules_the_value_and_leaves_the_score():
    findings = corrected({"regression": YES}, {"regression": False})
    assert findings["regression"] == Finding(False, 0.9, "clinician")
    assert findings["polygons"] == Finding(None, None, "not_assessed")


def test_a_kind_of_network_needs_a_network():
    automatic = {"network": NO, "atypical_network": YES}
    assert corrected(automatic, {})["network"].value is True
    assert corrected(automatic, {"atypical_network": False})["network"].value is False
    assert corrected(automatic, {"network": False})["atypical_network"].value is False
    assert corrected({"network": NO}, {})["broadened_network"].value is None


def test_the_pattern_is_the_surest_unless_a_clinician_says():
    automatic = {"reticular": NO, "globular": YES}
    assert global_pattern(automatic, {}, None) == ("globular", YES)
    assert global_pattern(automatic, {"parallel_ridge": True}, None)[0] == "parallel"
    assert global_pattern(automatic, {}, "starburst")[1].source == "clinician"


def test_the_softwares_veil_names_no_colour_but_a_clinicians_does():
    automatic = {"blue_white_veil": YES, "blue_grey": NO}
    assert corrected(automatic, {})["blue_grey"].value is False
    assert corrected(automatic, {"blue_white_veil": True})["blue_grey"].value is True


def test_a_region_is_drawn_only_while_its_finding_is_present():
    region = np.eye(3, dtype=bool)
    automatic = {"network": NO, "atypical_network": replace(YES, region=region)}
    assert (corrected(automatic, {})["network"].region == region).all()
    rejected = corrected(automatic, {"atypical_network": False})
    assert (rejected["network"].region, rejected["atypical_network"].region) == (None, None)
