import csv
import json
import subprocess
import sys

import pytest
from PIL import Image

from dermalens.hosts.cli.main import main


@pytest.fixture
def folder(tmp_path, mole):
    (tmp_path / "in" / "visit 2").mkdir(parents=True)
    mole.save(tmp_path / "in" / "a.jpg")
    mole.rotate(90, expand=True).save(tmp_path / "in" / "visit 2" / "a.jpg")
    return tmp_path / "in"


def analyse(*arguments, out):
    return main(["analyse", *map(str, arguments), "--out", str(out)])


def summary(out):
    with (out / "summary.csv").open(encoding="utf-8", newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table)}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_is_mirrored_and_a_refusal_is_an_answer(folder, jobs, capsys, check_schema):
    out = folder.parent / "out"
    for name in ("=notes.jpg", ".DS_Store", "Thumbs.db", "._a.jpg"):
        (folder / name).write_text("no image")
    assert analyse(folder, "--jobs", jobs, out=out) == 0
    assert sorted(path.relative_to(out).as_posix() for path in out.rglob("*.*")) == [
        *("=notes.jpg.json", "a.jpg.json", "a.jpg.mask.png", "summary.csv"),
        *("visit 2/a.jpg.json", "visit 2/a.jpg.mask.png"),
    ]
    for path in out.rglob("*.json"):
        check_schema(json.loads(path.read_bytes()))
    with Image.open(out / "visit 2" / "a.jpg.mask.png") as mask:
        assert mask.size == (450, 600)
    statuses = {name: row["status"] for name, row in summary(out).items()}
    assert statuses == {"'=notes.jpg": "refused", "a.jpg": "ok", "visit 2/a.jpg": "ok"}
    printed = capsys.readouterr()
    assert printed.out == "2 analysed, 1 refused, 0 failed\n"
    assert "3/3" in printed.err


def test_equal_names_do_not_collide(folder, tmp_path):
    analyse(folder / "a.jpg", folder / "visit 2" / "a.jpg", out=tmp_path / "out")
    assert list(summary(tmp_path / "out")) == ["a.jpg", "visit 2/a.jpg"]


def test_a_file_that_fails_does_not_stop_the_rest(folder, tmp_path):
    assert analyse(folder / "gone.jpg", folder / "a.jpg", out=tmp_path / "out") == 1
    assert [row["status"] for row in summary(tmp_path / "out").values()] == ["failed", "ok"]


def test_a_rerun_keeps_only_results_of_the_same_bytes_and_options(folder):
    written = folder / "a.jpg.json"
    analyse(folder, out=folder)
    first = written.stat().st_mtime_ns
    analyse(folder, out=folder)
    assert written.stat().st_mtime_ns == first
    assert len(summary(folder)) == 2

    analyse(folder, "--mm-per-pixel", 0.02, "--overwrite", out=folder)
    assert json.loads(written.read_bytes())["lesion"]["diameter_mm"] > 0

    (folder / "a.jpg").write_bytes(b"")
    analyse(folder, "--mm-per-pixel", 0.02, "--overwrite", out=folder)
    assert json.loads(written.read_bytes())["status"] == "refused"
    assert not (folder / "a.jpg.mask.png").exists()


@pytest.mark.parametrize(
    "wrong",
    [["--mm-per-pixel", "-1"], ["--jobs", "0"], ["--segmenter", "magic"], ["--models", "nowhere"]],
)
def test_a_wrong_call_exits_with_2_and_writes_nothing(folder, wrong):
    with pytest.raises(SystemExit, match="2"):
        analyse(folder, *wrong, out=folder / "out")
    assert not (folder / "out").exists()


def test_help_does_not_import_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "dermalens", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "analyse" in done.stdout
    assert " numpy\n" not in done.stderr
