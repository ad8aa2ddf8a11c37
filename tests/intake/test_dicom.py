import numpy as np
import pytest
from PIL import Image
from pydicom.encaps import encapsulate

import dermalens
from dermalens.intake.photo import open_picture
from tests.drawing import as_dicom, saved


@pytest.mark.parametrize("coding", ["RGB", "YBR_FULL", "JPEG"])
def test_each_coding_gives_the_same_picture(mole, coding):
    opened = open_picture(as_dicom(mole, coding=coding)).image
    assert np.abs(np.asarray(opened, float) - mole).mean() < 2


def test_sixteen_bits_are_scaled(mole):
    assert np.array_equal(open_picture(as_dicom(np.asarray(mole, np.uint16) * 257)).image, mole)


def test_only_pixel_spacing_gives_a_scale_and_a_caller_overrules_it(mole):
    spaced = dermalens.analyse(as_dicom(mole, PixelSpacing=[0.02, 0.02], PatientName="Secret"))
    lesion = spaced.to_dict()["lesion"]
    assert lesion["diameter_mm"] == pytest.approx(0.02 * lesion["diameter_px"], abs=0.01)
    assert spaced.corrected(mm_per_pixel=0.5).to_dict()["image"]["mm_per_pixel"] == 0.5
    assert "Secret" not in str(dermalens.Case.of(spaced).document)
    assert open_picture(as_dicom(mole, OpticalMagnificationFactor=10)).mm_per_pixel is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda image: as_dicom(image)[:5000], "cut short"),
        (lambda image: as_dicom(image, Rows=60000, Columns=60000), "over the limit"),
        (lambda image: as_dicom(image, PixelSpacing=[0.02, 0.03]), "not square"),
        (lambda image: as_dicom(image, PixelAspectRatio=[2, 1]), "not square"),
        (lambda image: as_dicom(image, NominalScannedPixelSpacing=[0.2, 0.1]), "not square"),
        (lambda image: as_dicom(image.convert("L"), coding="MONOCHROME2"), "greyscale"),
    ],
)
def test_a_refusal_names_the_cause(mole, spoil, message):
    with pytest.raises(dermalens.Refusal, match=message):
        open_picture(spoil(mole))


@pytest.mark.parametrize("spacing", [1, 0.26, 0.35, 0.084667])
def test_placeholder_spacing_is_reported_and_not_used(mole, spacing, check_schema):
    result = dermalens.analyse(as_dicom(mole, PixelSpacing=[spacing] * 2)).to_dict()
    check_schema(result)
    assert result["lesion"]["diameter_mm"] is None
    assert "placeholder_scale" in [warning["code"] for warning in result["warnings"]]


@pytest.mark.parametrize(("is_ycbcr", "subsampling"), [(True, 2), (True, 0), (False, 0)])
def test_unmarked_jpeg_labelled_rgb_gives_true_colours(mole, is_ycbcr, subsampling):
    stored = mole if is_ycbcr else Image.merge("YCbCr", mole.split())
    jpeg = saved(stored, "JPEG", quality=95, subsampling=subsampling)
    without_jfif = jpeg[:2] + jpeg[20:]
    elements = {"PixelData": encapsulate([without_jfif]), "PhotometricInterpretation": "RGB"}
    opened = open_picture(as_dicom(mole, coding="JPEG", **elements)).image
    assert np.abs(np.asarray(opened, float) - mole).mean() < 2.5


@pytest.mark.parametrize(("coding", "label"), [("YBR_FULL", "RGB"), ("RGB", "YBR_FULL")])
def test_uncompressed_pixels_overrule_a_stale_label(mole, coding, label):
    opened = open_picture(as_dicom(mole, coding=coding, PhotometricInterpretation=label)).image
    assert np.abs(np.asarray(opened, float) - mole).mean() < 2
