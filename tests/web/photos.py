"""Draws the photos that the browser tests use, into the folder given."""

import io
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pydicom
from PIL import Image
from pydicom.encaps import encapsulate

import dermalens
from dermalens.literature import catalogue
from dermalens.literature.preprocess.constancy import CHECKER
from tests.drawing import as_dicom, draw_cohort, draw_overview, saved, scattered_moles
from tests.intake.test_cmyk import press_profile
from tests.intake.test_heif import coded, in_p3
from tests.intake.test_profile import DISPLAY_P3
from tools.revisit import revisit
from tools.synthetic import draw_lesion


def main(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    irregular, _ = draw_lesion(size=(600, 450), seed=4)
    even, _ = draw_lesion(size=(640, 400), irregularity=0, radius_share=0.15)
    for ending in ("jpg", "png", "webp", "bmp"):
        irregular.save(folder / f"irregular.{ending}")
    even.save(folder / "even.png")
    even.save(folder / "even.tiff", compression="tiff_lzw")
    even.quantize().save(folder / "palette.png")
    even.convert("CMYK").save(folder / "cmyk.jpg", quality=95)
    exif = Image.Exif()
    exif[0x0112] = 6
    phone = irregular.resize((4000, 3000))
    phone.save(folder / "phone.jpg", exif=exif, icc_profile=DISPLAY_P3, progressive=True)
    Image.new("RGB", (600, 450), "white").save(folder / "blank.png")
    (folder / "cut.jpg").write_bytes((folder / "irregular.jpg").read_bytes()[:4000])
    for codec in ("heic", "avif"):
        turned = coded(in_p3(irregular), codec, orientation=7, icc_profile=DISPLAY_P3)
        (folder / f"turned.{codec}").write_bytes(turned)
    (folder / "spaced").write_bytes(as_dicom(irregular, coding="JPEG", PixelSpacing=[0.02, 0.02]))
    save_decoded_on_demand(even.resize((320, 200)), folder)
    draw_study(folder.with_name("study"))
    draw_visits(folder.with_name("visits"))


def save_decoded_on_demand(image, folder):
    """One file for each path through the page's ImageMagick and LittleCMS."""
    in_p3(image).save(folder / "deflate.tif", compression="tiff_adobe_deflate", tiffinfo={274: 6})
    image.convert("CMYK").save(folder / "press.tif", icc_profile=press_profile(b"mft2"))
    frame = encapsulate([saved(image, "JPEG2000", no_jp2=True, mct=1)])
    dataset = pydicom.dcmread(io.BytesIO(as_dicom(image, coding="JPEG")))
    dataset.update({"PixelData": frame, "PhotometricInterpretation": "YBR_RCT"})
    dataset.file_meta.TransferSyntaxUID = pydicom.uid.JPEG2000Lossless
    dataset.save_as(folder / "jpeg-2000.dcm")


def draw_visits(folder):
    folder.mkdir(exist_ok=True)
    image, mask = draw_lesion(size=(640, 480), radius_share=0.2, irregularity=0)
    image.save(folder / "first.png")
    later = revisit(image, np.asarray(mask) > 0, growth=1.3, zoom=1.1, degrees=170)
    Image.fromarray(later).save(folder / "grown.png")
    moles = scattered_moles(0)
    Image.fromarray(draw_overview(moles[:-1])).save(folder / "back.jpg")
    Image.fromarray(draw_overview(moles + 30j, seed=1)).save(folder / "back-later.jpg")


def draw_study(folder):
    """Twelve labelled lesions, and what the command line makes of one under every method."""
    shutil.rmtree(folder, ignore_errors=True)
    labels = draw_cohort(folder / "images")
    (folder / "images/stray.heic").write_bytes(b"It has no label, so it is never read.")
    (folder / "labels.csv").write_text(labels.replace(",", ";"), "utf-16")
    references = {"flat-field": folder / "white.png", "colour-checker": folder / "chart.png"}
    Image.new("RGB", (384, 288), (230, 235, 240)).save(references["flat-field"])
    Image.fromarray(CHECKER.repeat(40, 0).repeat(40, 1)).save(references["colour-checker"])
    answers = {
        name: dermalens.apply(
            name, folder / "images/mole-1.png", reference=references.get(name)
        ).values
        for name in catalogue.names(*catalogue.FOR_PHOTOS)
        if name != catalogue.EMBEDDING  # it is compared as a whole, by its own test
    }
    (folder / "answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
