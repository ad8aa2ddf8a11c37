import math
from dataclasses import astuple

import numpy as np
import pytest

from dermalens.study.settings import Settings
from dermalens.study.truth import read_truth
from dermalens.study.workbench.samples import choose_target, join_tables

HEADER = ["file", "status", "form.solidity [ratio]", "size.area [px²]", "notes"]
TABLE = [HEADER, *([f"a/{n}.JPG", "ok", f"0,{n}", "", "text"] for n in range(10))]
LABELS = [
    ["image", "diagnosis", "age_approx", "sex", "site"],
    *([str(n), ("MEL", "BCC")[n % 2], "unknown", "Male", "head/neck"] for n in range(10)),
]


def join_dataset(table=TABLE, labels=LABELS, **settings):
    return join_tables(table, read_truth(labels), Settings(**settings))


def test_a_table_that_a_spreadsheet_saved_is_read():
    samples = join_dataset([["My features"], [], *TABLE]).samples
    assert samples.names == ["form.solidity", "size.area"]
    assert samples.rows[3, 0] == 0.3
    assert math.isnan(samples.rows[3, 1])
    assert samples.labels.tolist() == [True, False] * 5


def test_the_patient_comes_from_the_labels():
    labels = [*LABELS[:-1], ["9", "BCC", "50", "Male", "head/neck"]]
    samples = join_dataset(labels=labels, features=["form"], patient=["age", "sex", "site"]).samples
    row = dict(zip(samples.names, samples.rows[0], strict=True))
    assert math.isnan(row.pop("patient.age_years"))
    assert {name for name, value in row.items() if value} == {
        "patient.sex_male",
        "patient.site_scalp_neck",
    }


def test_rows_without_features_are_listed():
    labels = [*LABELS, ["lost", "NV"], ["dark", "NV"]]
    table = [*TABLE, ["dark.jpg", "refused"], ["stray.heic", "ok"]]
    assert astuple(join_dataset(table, labels).left_out) == (["lost"], ["dark"], ["stray.heic"], [])


def create_table_with_copies():
    """Of 60 rows of 40 features, the last ten are the first ten, slightly changed."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(60, 40)) * np.geomspace(0.01, 1000, 40)
    rows[50:] = rows[:10] * rng.normal(1, 0.1, (10, 40))
    header = ["file", "status", *(f"glcm.x{column}" for column in range(40))]
    return [header, *([f"{n}.jpg", "ok", *map(str, row)] for n, row in enumerate(rows))]


def test_copies_share_a_group_when_the_labels_name_no_lesion():
    labels = [["image", "diagnosis"], *([str(n), ("MEL", "NV")[n % 2]] for n in range(60))]
    dataset = join_dataset(create_table_with_copies(), labels, features=["glcm.x3"])
    groups = dataset.samples.groups
    assert (groups[50:] == groups[:10]).all()
    assert len({*groups}) == 50
    assert len(dataset.near_duplicates) == 20


@pytest.mark.parametrize("column", ["lesion_id", "Patient ID", "group"])
def test_an_identifier_in_the_labels_decides_the_groups(column):
    rows = ([str(n), ("MEL", "NV")[n % 2], f"x{n % 20}"] for n in range(60))
    dataset = join_dataset(create_table_with_copies(), [["image", "diagnosis", column], *rows])
    assert (dataset.samples.groups[:20] == dataset.samples.groups[40:]).all()
    assert (len({*dataset.samples.groups}), dataset.near_duplicates) == (20, [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"target": "cancer"}, "have 10 and 0 in common"),
        ({"patient": ["age"]}, "the labels give it for no image; add a column named age"),
        ({"features": ["glcm"]}, "no column for glcm"),
        (
            {"table": [*TABLE[:-1], ["9.jpg", "ok", "1,234.5"]]},
            "form.solidity of 9.jpg must be a number",
        ),
        ({"table": [*TABLE, ["b/3.png", "ok"]]}, "3 could be a/3.JPG or b/3.png"),
        ({"table": LABELS}, "as `dermalens features` writes"),
        ({"classifiers": ["oracle"]}, "classifier must be one of knn"),
    ],
)
def test_what_cannot_be_used_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        join_dataset(**changes)


def test_cancer_of_unknown_kind_is_no_negative_for_melanoma():
    table, labels = [*TABLE, ["x.jpg", "ok", "1", "", ""]], [*LABELS, ["x", "malignant"]]
    dataset = join_dataset(table, labels)
    assert (len(dataset.samples.labels), dataset.left_out.unspecified) == (10, ["x"])
    assert choose_target(read_truth(labels)) == "melanoma"


def test_plain_labels_choose_cancer_as_the_target():
    labels = [["image", "label"], *([str(n), ("malignant", "benign")[n % 2]] for n in range(10))]
    assert choose_target(read_truth(labels)) == "cancer"
    assert join_dataset(labels=labels, target="cancer").samples.labels.sum() == 5
    with pytest.raises(ValueError, match="set the target to cancer"):
        join_dataset(labels=labels, target="melanoma")
