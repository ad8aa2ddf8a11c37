import json
import os
import subprocess
import sys

import pytest

from dermalens.hosts.cli.main import main
from tools.shell import ROOT


def test_the_installed_wheel_analyses_outside_the_checkout_without_node(tmp_path, mole, result):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT]
    subprocess.run(pip, check=True)
    mole.save(tmp_path / "mole.png")

    def run(*arguments):
        bare = {**os.environ, "PYTHONPATH": str(site), "PATH": ""}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=bare, text=True
        )

    assert run("-c", "import dermalens; print(dermalens.__file__)").startswith(str(site))
    run(site / "bin" / "dermalens", "analyse", "mole.png", "--out", "out")
    document = json.loads((tmp_path / "out" / "mole.png.json").read_bytes())
    assert document["classifier"] == result.to_dict()["classifier"]


def test_without_a_built_page_serve_says_how_to_make_one(capsys):
    with pytest.raises(SystemExit):
        main(["serve"])
    assert "build.py build" in capsys.readouterr().err
