import contextlib
import io
import json
import os
import sys
from pathlib import Path

import pytest

import dermalens
from dermalens.hosts.cli import method_batches
from dermalens.hosts.cli.main import main
from tests.hosts.cli.test_cli import summary


@pytest.fixture(autouse=True)
def _create_two_patients(tmp_path, monkeypatch, mole):
    monkeypatch.chdir(tmp_path)
    for name, photo in {"a": mole, "b": mole.rotate(180)}.items():
        Path(name).mkdir()
        photo.save(f"{name}/IMG_0001.jpg")
        Path(f"{name}/notes-{name}.txt").write_text("not a photo")
    Path("labels.csv").write_text("image,diagnosis\nIMG_0001,MEL\n")


def run_command(command):
    return main(command.split())


def read_all_files():
    paths = (path for path in Path().rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if path.suffix != ".checkpoint"}


def assert_rejected_without_changes(command, message, capsys):
    expected = read_all_files()
    with pytest.raises(SystemExit, match="2"):
        run_command(command)
    assert message in capsys.readouterr().err
    assert read_all_files() == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("analyse a --out r", "analyse b --out r"),
        ("analyse a --out r --history Bleeding", "analyse a --out r"),
        ("analyse a/notes-a.txt --out r --history bleeding", "analyse a/notes-a.txt --out r"),
        ("report a/IMG_0001.jpg --out r", "report b/IMG_0001.jpg --out r"),
        ("apply median a --out r", "apply median b --out r"),
        ("features a --methods form", "features b --methods form"),
        ("evaluate a --truth labels.csv", "evaluate b --truth labels.csv"),
    ],
)
def test_only_overwrite_replaces_a_result_of_other_inputs(first, second, capsys):
    assert run_command(first) == 0
    expected = read_all_files()
    assert_rejected_without_changes(second, "--overwrite", capsys)
    assert run_command(first) == 0
    assert run_command(f"{second} --overwrite") == 0
    assert read_all_files() != expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("features a/IMG_0001.jpg b --out a/IMG_0001.jpg --overwrite", "must name a CSV file"),
        ("features a --out a/notes-a.txt --overwrite", "would replace the input"),
        ("features a --out labels.csv", "--overwrite"),
        ("report c.json --format fhir --out c.json --overwrite", "would replace the input"),
        ("report x.dcm --format dicom --out link.dcm --overwrite", "would replace the input"),
        ("report a/IMG_0001.jpg --out report.pdf", "must end in .html"),
        ("analyse a --out labels.csv", "needs a directory"),
        ("analyse a --out b", "--overwrite"),
    ],
)
def test_output_never_replaces_an_input_or_a_foreign_file(command, message, capsys):
    for name in ("c.json", "x.dcm", "b/summary.csv"):
        Path(name).write_text("the user's own")
    Path("link.dcm").symlink_to("x.dcm")
    assert_rejected_without_changes(command, message, capsys)


def test_summary_keeps_rows_and_columns_of_earlier_batches():
    run_command("analyse a --out r")
    path = Path("r/summary.csv")
    header, *lines = path.read_text().splitlines()
    path.write_text("\n".join([f"{header},note", *(f"{line},seen" for line in lines)]))
    run_command("analyse b/notes-b.txt a/notes-a.txt --out r")
    notes = {name: row["note"] for name, row in summary(Path("r")).items()}
    assert notes == {"IMG_0001.jpg": "seen", "notes-a.txt": "seen", "notes-b.txt": ""}


def test_apply_skips_and_reports_its_own_output(capsys):
    run_command("apply median a --out a")
    expected = read_all_files()
    assert run_command("apply median a --out a") == 0
    assert read_all_files() == expected
    assert "Skipped 3 (earlier output)" in capsys.readouterr().err


def test_interrupted_features_resumes(monkeypatch):
    measured_paths = []

    def measure_or_interrupt(path, *arguments, **options):
        measured_paths.append(path)
        if len(measured_paths) == 2:
            raise KeyboardInterrupt
        return dermalens.measure(path, *arguments, **options)

    monkeypatch.setattr(method_batches, "measure", measure_or_interrupt)
    command = "features a/IMG_0001.jpg b/IMG_0001.jpg --methods form --jobs 1"
    assert run_command(command) == 130
    assert not Path("features.csv").exists()
    assert run_command(command) == 0
    assert [path.parent.name for path in measured_paths] == ["a", "b", "b"]
    assert Path("features.csv").read_text().count(",ok,") == 2
    assert not list(Path().glob(".*"))


def test_options_are_accepted_as_people_type_them():
    typed = "--site Back --history Bleeding,No-Itch --mm-per-pixel 0,02 --prevalence=5%"
    assert run_command(f"analyse a/IMG_0001.jpg {typed} --out r") == 0
    options = json.loads(Path("r/IMG_0001.jpg.json").read_bytes())["provenance"]["options"]
    assert (options["site"], options["mm_per_pixel"], options["prevalence"]) == (
        "trunk",
        0.02,
        0.05,
    )
    assert options["history"] == {"bleeding": True, "itch": False}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems reject such names")
@pytest.mark.parametrize("command", ["analyse a --out r", "features a --methods form"])
def test_rerun_recognises_a_name_that_is_not_utf_8(command):
    Path("a/IMG_0001.jpg").rename(os.fsdecode(b"a/caf\xe9.jpg"))
    with contextlib.redirect_stderr(io.StringIO()):
        assert run_command(command) == 0
        expected = read_all_files()
        assert run_command(command) == 0
    assert read_all_files() == expected
