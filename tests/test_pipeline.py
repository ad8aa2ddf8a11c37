import dataclasses

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

import dermalens
from dermalens import pipeline
from dermalens.export.document import result_document
from dermalens.findings.measurement import measure_lesion
from dermalens.hosts.native import runtime
from dermalens.options import Options
from dermalens.rules.assessment import assess_findings
from dermalens.segment.outline import choose_lesion, trace
from tests.drawing import SHAPE, jaccard, saved
from tools.synthetic import draw_lesion


def test_the_outline_follows_the_drawn_lesion(drawn, result):
    assert jaccard(result.mask(), drawn[1]) > 0.85


def test_an_even_lesion_scores_lower_than_an_irregular_one(result):
    even = dermalens.analyse(draw_lesion(size=(600, 450), irregularity=0)[0]).to_dict()
    irregular = result.to_dict()
    assert even["abcd"]["asymmetry"] < irregular["abcd"]["asymmetry"]
    assert even["abcd"]["tds"] < irregular["abcd"]["tds"]
    assert even["classifier"]["melanoma"] < irregular["classifier"]["melanoma"]


@pytest.mark.parametrize(
    "form",
    [
        pytest.param(lambda image: saved(image, "BMP"), id="bmp"),
        pytest.param(lambda image: saved(image, "TIFF", compression="tiff_lzw"), id="tiff"),
        pytest.param(lambda image: saved(image, "WEBP", lossless=True), id="webp"),
        pytest.param(lambda image: saved(image.convert("RGBA"), "PNG"), id="png with alpha"),
        pytest.param(np.asarray, id="array"),
        pytest.param(lambda image: np.asarray(image) / 255, id="floats"),
    ],
)
def test_every_lossless_form_gives_the_same_answer(mole, result, form):
    ours, theirs = result.to_dict(), dermalens.analyse(form(mole)).to_dict()
    assert all(ours[part] == theirs[part] for part in ("classifier", "lesion", "abcd"))


def test_a_screenshot_is_read_inside_its_bars(mole, result):
    screenshot = Image.new("RGB", (600, 1300))
    screenshot.paste(mole, (0, 400))
    barred = dermalens.analyse(screenshot)
    assert barred.to_dict()["classifier"] == result.to_dict()["classifier"]
    assert jaccard(barred.mask().crop((0, 400, 600, 850)), result.mask()) > 0.999


def test_a_small_lesion_in_a_large_photo_gets_a_closer_look():
    image, truth = draw_lesion(size=(1600, 1200), radius_share=0.04, irregularity=0.3, hairs=0)
    analysed = dermalens.analyse(saved(image, "JPEG", quality=92))
    left, _, right, _ = analysed.analysis.measured.located.photo.region
    assert right - left < 800
    assert jaccard(analysed.mask(), truth) > 0.75


def test_a_second_lesion_is_a_warning_and_rules_out_low():
    naevus, _ = draw_lesion(size=(300, 450), radius_share=0.22, irregularity=0, hairs=0)
    document = dermalens.analyse(np.hstack([naevus, np.fliplr(naevus)])).to_dict()
    assert "several_lesions" in [warning["code"] for warning in document["warnings"]]
    assert document["advice"]["band"] != "low"


def document_page():
    page = Image.new("RGB", (800, 600), (250, 246, 236))
    for line in range(40, 560, 28):
        ImageDraw.Draw(page).text(
            (50, line), "Dear colleague, thank you " * 3, "navy", font_size=18
        )
    return page


@pytest.mark.parametrize(
    ("spoil", "codes"),
    [
        (lambda _: Image.new("RGB", (600, 450), "white"), {"blank"}),
        (lambda _: Image.new("RGB", (600, 450), (220, 180, 165)), {"blank"}),
        (lambda _: Image.new("RGBA", (600, 450)), {"blank"}),
        (lambda _: document_page(), {"not_skin"}),
        (lambda _: np.random.default_rng(0).integers(0, 256, (450, 600, 3), "u1"), {"not_skin"}),
        (lambda image: image.convert("L"), {"greyscale"}),
        (lambda image: saved(image.convert("L").convert("RGB"), "JPEG"), {"greyscale"}),
        (lambda image: image.resize((3000, 200)), {"too_narrow"}),
        (lambda image: image.filter(ImageFilter.GaussianBlur(22)), {"blurred"}),
        (lambda image: np.asarray(image) // 12, {"too_dark"}),
        (lambda image: np.asarray(image)[..., ::-1], {"swapped_channels"}),
        (lambda image: image.crop((440, 0, 600, 130)), {"no_lesion", "blurred"}),
    ],
)
def test_what_is_not_a_readable_lesion_gets_no_verdict(mole, spoil, codes, check_schema):
    with pytest.raises(dermalens.Refusal) as refused:
        dermalens.analyse(spoil(mole))
    assert refused.value.code in codes
    check_schema(refused.value.to_dict())


def test_a_host_hears_the_measurements_before_the_classifier_has_to_answer(mole):
    heard, shipped = [], runtime.get_host(None)

    async def infer(request):
        heard.append(request.model)
        return await shipped.infer(request)

    async def report(news):
        heard.append(news if isinstance(news, str) else "measured")

    runtime.run_synchronously(
        pipeline.analyse(mole, Options(), dataclasses.replace(shipped, infer=infer, report=report))
    )
    assert heard == [
        *("reading", "outlining", "outline", "measuring", "measured", "classifying", "classifier")
    ]


BOXES = st.tuples(
    *(st.integers(0, side - 1) for side in SHAPE), st.integers(1, 400), st.integers(1, 400)
)


@given(boxes=st.lists(BOXES, min_size=1, max_size=4))
@example(boxes=[(0, 0, 400, 400)])
@example(boxes=[(100, 100, 1, 1)])
@example(boxes=[(100, 0, 1, 400)])
def test_any_mask_gives_finite_numbers_that_fit_the_schema(result, check_schema, boxes):
    mask = np.zeros(SHAPE, bool)
    for top, left, height, width in boxes:
        mask[top : top + height, left : left + width] = True
    outline = trace(choose_lesion(mask)[0])
    located = dataclasses.replace(result.analysis.measured.located, outline=outline)
    measured = measure_lesion(located, Options())
    analysis = dataclasses.replace(
        result.analysis, measured=measured, assessment=assess_findings(measured)
    )
    check_schema(result_document(analysis))


def test_a_picture_far_from_every_training_image_is_refused(mole):
    shipped = runtime.get_host(None)

    async def infer(request):
        return {**await shipped.infer(request), "novelty": np.array([0.9])}

    with pytest.raises(dermalens.Refusal) as refused:
        runtime.run_synchronously(
            pipeline.analyse(mole, Options(), dataclasses.replace(shipped, infer=infer))
        )
    assert refused.value.code == "not_skin"
