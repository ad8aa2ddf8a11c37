import json
from pathlib import Path

import pytest
from PIL import Image

from dermalens.hosts.cli.main import main


def test_an_isic_folder_and_a_spreadsheet_give_a_report(tmp_path, drawn, capsys):
    image, mask = drawn
    images, masks, out = (tmp_path / name for name in ("images", "masks", "out"))
    for folder in (images, masks):
        folder.mkdir()
    image.save(images / "ISIC_1.JPG")
    Image.new("RGB", image.size).save(images / "ISIC_2.jpg")
    for name in ("ISIC_1", "ISIC_2"):
        Image.fromarray(mask).save(masks / f"{name}_segmentation.png")
    table = "Audit;;\r\n;;\r\nImage;MEL;NV\r\nisic_1.jpg;1,0;0,0\r\nISIC_2;0,0;1,0\r\n<b>3;0;1\r\n"
    (tmp_path / "truth.csv").write_text(table, "utf-8-sig")

    paths = [images, "--truth", tmp_path / "truth.csv", "--masks", masks, "--out", out]
    assert main(["evaluate", *map(str, paths)]) == 0

    figures = json.loads((out / "figures.json").read_bytes())["subgroups"]["All"]["figures"]
    assert figures["refused"]["value"] == 0.5
    assert figures["jaccard"]["value"] == pytest.approx(0.46, abs=0.04)  # the refusal counts as 0
    assert figures["melanoma_auc"] is None
    report = (out / "report.html").read_text("utf-8")
    assert "too few to tell" in report
    assert "&lt;b&gt;3" in report
    assert "No image for 1 rows: <b>3" in capsys.readouterr().err


def test_unmatched_rows_photos_and_damaged_masks_are_reported(tmp_path, mole, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("images/patientA", "masks"):
        Path(name).mkdir(parents=True)
    mole.save("images/patientA/IMG_0001.avif", speed=10)
    mole.save("images/unlabelled.jpg")
    Path("masks/IMG_0001.png").write_bytes(b"\x89PNG")
    rows = ["patientA/IMG_0001,malignant", "patientB/IMG_0001,benign"]
    Path("truth.csv").write_text("\n".join(["file,label", *rows]))

    assert main(["evaluate", "images", "--truth", "truth.csv", "--masks", "masks"]) == 1

    figures = json.loads(Path("evaluation/figures.json").read_bytes())
    assert figures["rows_without_photo"] == ["patientB/IMG_0001"]
    assert figures["photos_without_row"] == ["unlabelled.jpg"]
    assert "IMG_0001.png: the mask is damaged" in figures["errors"][0]
    assert "1 images, 1 cancers" in capsys.readouterr().out
    assert "unlabelled.jpg" in Path("evaluation/report.html").read_text("utf-8")
