"""Words, maps, score, report and Methods say the same of a photo. DERMALENS_DATA adds real ones."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageColor

import dermalens
from dermalens.findings.colours import SWATCHES
from dermalens.findings.swatches import REGION_SWATCHES
from dermalens.vocabulary import FINDINGS, STRUCTURES
from tools.synthetic import draw_lesion

DATA = os.environ.get("DERMALENS_DATA")
REAL_NUMBERS = (
    *("0027058", "3931577", "0025751", "5804674", "0030034"),
    *("0031217", "3472616", "0026629", "5281117"),
)
PHOTOS = {"drawn": draw_lesion(size=(600, 450), seed=4)[0]} | {
    number: Path(DATA, "images", f"ISIC_{number}.webp") for number in REAL_NUMBERS if DATA
}


@pytest.fixture(scope="module", params=PHOTOS)
def photo(request):
    return PHOTOS[request.param]


@pytest.fixture(scope="module")
def analysed(photo):
    return dermalens.analyse(photo, modality="dermoscopic")


def test_a_colour_is_named_if_and_only_if_its_map_shows_enough_of_it(analysed):
    document, pixels = analysed.to_dict(), np.asarray(analysed.layers()["colours"].image)
    shares, limit = document["evidence"]["colours"], document["evidence"]["colours_from"]
    counts = [(pixels == ImageColor.getcolor(s, "RGBA")).all(2).sum() for s in SWATCHES.values()]
    expected = np.array(counts) / sum(counts) * sum(shares.values())
    assert [*shares.values()] == pytest.approx(expected, abs=1e-3)
    assert document["abcd"]["colours"] == [name for name in shares if shares[name] >= limit]
    assert document["checklists"]["stolz"]["counts"]["colours"] == len(document["abcd"]["colours"])


def test_a_finding_is_drawn_if_and_only_if_it_is_present_and_localised(analysed):
    document, layers = analysed.to_dict(), analysed.layers()
    for name in REGION_SWATCHES:
        finding = document["findings"][name]
        assert ("localised" in finding) == bool(finding["present"])
        assert bool(layers[name].image.getbbox()) == finding.get("localised", False)
    present = [name for name in STRUCTURES if document["findings"][name]["present"]]
    assert document["abcd"]["structures"] == present


def test_the_summary_lists_what_is_present(analysed):
    summary = dermalens.Case.of(analysed).summary()
    [line] = [each for each in summary.splitlines() if "Found by software" in each]
    listed = {label.rstrip(" 12345678.") for label in line.split(": ", 1)[1].split("; ")}
    findings = analysed.to_dict()["findings"]
    assert listed == {FINDINGS[name] for name in findings if findings[name]["present"]}


def test_methods_gives_the_letters_of_the_analysis(photo, analysed):
    document = analysed.to_dict()
    colours, asymmetry, structures = (
        dermalens.apply(f"stolz-{name}", photo, modality="dermoscopic").values
        for name in ("colours", "asymmetry", "structures")
    )
    assert colours["colours"] == len(document["abcd"]["colours"])
    assert asymmetry["score"] == document["abcd"]["asymmetry"]
    amounts = {name: each["amount"] for name, each in document["evidence"]["structures"].items()}
    assert structures == pytest.approx(amounts, abs=1e-4)


def test_heat_lies_within_the_lesion_and_its_two_sides_are_apart(analysed):
    layers, body = analysed.layers(), analysed.analysis.measured.lesion.body
    both, in_favour, against = (
        np.asarray(layers[name].image.getchannel("A")) > 0
        for name in ("heat", "heat_for", "heat_against")
    )
    assert not (both & ~body).any()
    assert (both == in_favour ^ against).all()


def test_a_rejected_colour_leaves_the_map(result):
    name = result.to_dict()["abcd"]["colours"][0]
    assert name not in result.corrected(findings={name: False}).layers()["colours"].legend


def test_the_software_does_not_judge_streaks_on_a_sole(result):
    findings = result.corrected(site="palm_sole").to_dict()["findings"]
    assert (findings["streaks"]["present"], findings["irregular_streaks"]["present"]) == (
        None,
        None,
    )
