import csv
import json

import pytest
from PIL import Image

import dermalens
from dermalens.hosts.cli.main import main
from dermalens.study import catalogue
from dermalens.study.listing import describe_method
from tests.drawing import draw_cohort, jaccard


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    (folder / "labels.csv").write_text(draw_cohort(folder / "images"))
    methods = ("--methods", "form,stolz-asymmetry,palette-colours")
    assert (
        run("features", folder / "images", "--out", folder / "features.csv", *methods, "--jobs", 1)
        == 0
    )
    return folder


def test_methods_are_listed_by_kind_each_once_and_described(capsys):
    assert run("methods", "--json") == 0
    listed = json.loads(capsys.readouterr().out)
    assert {"network", "gradient", "bd-dbscan", "fusion"} <= {*listed["segmenters"]}
    assert dermalens.list_methods() == listed
    names = [name for each in listed.values() for name in each]
    assert len(names) == sum(len(family.names) for family in catalogue.FAMILIES)
    assert all(describe_method(name)["summary"].endswith(".") for name in names)


def test_features_have_units_and_a_refused_image_keeps_its_row(cohort):
    with (cohort / "features.csv").open(encoding="utf-8", newline="") as table:
        rows = {row["file"]: row for row in csv.DictReader(table)}
    assert len(rows) == 13
    assert (rows["blank.png"]["status"], rows["blank.png"]["form.solidity [ratio]"]) == (
        "refused",
        "",
    )
    assert 0.98 < float(rows["mole-0.png"]["form.solidity [ratio]"]) <= 1


def test_a_trained_model_is_loaded_by_analyse_and_leaves_the_advice_alone(
    cohort, tmp_path, check_schema
):
    recipe = ("--classifiers", "logistic", "--selectors", "all", "--patient", "age,sex")
    assert (
        run(
            "train",
            cohort / "features.csv",
            "--truth",
            cohort / "labels.csv",
            *recipe,
            "--out",
            tmp_path,
        )
        == 0
    )
    assert "&lt;b&gt;lost" in (tmp_path / "report.html").read_text("utf-8")
    assert (
        json.loads((tmp_path / "figures.json").read_text())["recipes"]["logistic on all"]["auc"][
            "value"
        ]
        > 0.9
    )

    def analysed(name, *options):
        assert run("analyse", cohort / "images" / name, "--out", tmp_path, *options) == 0
        return json.loads((tmp_path / f"{name}.json").read_text())

    without = analysed("mole-1.png")
    even, irregular = (
        analysed(f"mole-{n}.png", "--feature-model", tmp_path / "model.onnx", "--overwrite")
        for n in (0, 1)
    )
    check_schema(irregular)
    assert even["feature_model"]["score"] < 0.5 < irregular["feature_model"]["score"]
    assert irregular.pop("feature_model")["missing"] == ["patient.age_years", "patient.sex_male"]
    assert irregular == without


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("analyse", "--feature-model", "{}/labels.csv"), "cannot be loaded as an ONNX model"),
        (("analyse", "--feature-model", "oracle"), "must be interpretable"),
        (("apply", "flat-field"), "needs --reference"),
        (("apply", "knn"), "method must be one of"),
        (("features", "--methods", "otsu"), "method must be one of"),
    ],
)
def test_a_wrong_call_is_one_error(arguments, message, cohort, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        run(
            *(each.format(cohort) for each in arguments),
            cohort / "images",
            "--out",
            tmp_path / "out",
        )
    assert message in capsys.readouterr().err


def test_a_model_of_the_embedding_tells_the_drawn_lesions_apart(cohort, tmp_path):
    table, images = tmp_path / "embedding.csv", cohort / "images"
    assert run("features", images, "--methods", "embedding", "--out", table, "--jobs", 1) == 0
    recipe = ("--selectors", "all", "--classifiers", "svm")
    assert run("train", table, "--truth", cohort / "labels.csv", *recipe, "--out", tmp_path) == 0
    even, irregular = (
        dermalens.analyse(images / f"mole-{n}.png", feature_model=tmp_path / "model.onnx").to_dict()
        for n in (0, 1)
    )
    assert even["feature_model"]["score"] < 0.5 < irregular["feature_model"]["score"]


def test_apply_writes_a_picture_and_numbers(cohort, tmp_path):
    images = [cohort / "images" / name for name in ("mole-1.png", "blank.png")]
    assert run("apply", "glcm", *images, "--out", tmp_path) == 0
    assert max(Image.open(tmp_path / "mole-1.png.glcm.png").size) == 640
    written = json.loads((tmp_path / "mole-1.png.glcm.json").read_text())
    assert written == dermalens.apply("glcm", images[0]).to_dict()
    assert json.loads((tmp_path / "blank.png.glcm.json").read_text())["status"] == "refused"


def test_another_segmenter_changes_the_outline_and_not_the_verdict(mole, drawn, result):
    other = dermalens.analyse(mole, segmenter="bd-dbscan")
    assert 0.7 < jaccard(other.mask(), drawn[1]) < 1
    assert jaccard(other.mask(), result.mask()) < 0.99
    assert other.to_dict()["classifier"] == result.to_dict()["classifier"]


@pytest.mark.parametrize("model", ["interpretable", "messadi-perceptron"])
def test_a_shipped_model_scores_an_irregular_lesion_higher_and_says_why(model, cohort):
    even, irregular = (
        dermalens.apply(model, cohort / "images" / f"mole-{n}.png").applied.opinion for n in (0, 1)
    )
    assert irregular.score > even.score
    moves = [abs(reason.log_odds) for reason in irregular.reasons]
    assert len(moves) >= 5
    assert moves == sorted(moves, reverse=True)


def test_model_requires_the_segmenter_of_its_table(cohort, tmp_path, capsys):
    photo, table = cohort / "images" / "mole-0.png", tmp_path / "features.csv"
    assert run("features", photo, "--out", table, "--methods", "form", "--segmenter", "otsu") == 0
    column = table.read_text().splitlines()[0].rpartition(",")[2]
    header, *lines = (cohort / "features.csv").read_text().splitlines()
    table.write_text("\n".join([f"{header},{column}", *(f"{line},1" for line in lines)]))
    recipe = ("--classifiers", "logistic", "--selectors", "all")
    assert run("train", table, "--truth", cohort / "labels.csv", *recipe, "--out", tmp_path) == 0

    call = ("analyse", photo, "--feature-model", tmp_path / "model.onnx", "--out", tmp_path)
    with pytest.raises(SystemExit, match="2"):
        run(*call)
    assert "segmenter must be otsu" in capsys.readouterr().err
    assert run(*call, "--segmenter", "otsu") == 0
