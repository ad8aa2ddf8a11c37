import pytest

from dermalens.study.truth import parse_site, read_truth


def read(text, **settings):
    return read_truth([line.split(",") for line in text.split()], **settings)


@pytest.mark.parametrize(
    ("table", "diagnoses"),
    [
        ("ISIC_1,malignant ISIC_2,benign", ["MEL", "BEN_UNSPEC"]),
        ("ISIC_1,1.0 ISIC_2,0.0", ["MEL", "BEN_UNSPEC"]),
        ("image_id,melanoma,seborrheic_keratosis a,1.0,0.0 b,0,1 c,0,0", ["MEL", "BKL", "NV"]),
        ("image,MEL,NV,AK,SCC,UNK a,0,0,1,0,0 b,0,0,0,1,0", ["AKIEC", "SCC"]),
        (
            "image_name,diagnosis,target a,unknown,0 b,nevus,0 c,melanoma,1",
            ["BEN_UNSPEC", "NV", "MEL"],
        ),
        ("lesion_id,image_id,dx x,a,bcc x,b,vasc", ["BCC", "VASC"]),
    ],
    ids=["2016 training", "2016 test", "2017", "2019", "2020", "HAM10000"],
)
def test_each_public_layout(table, diagnoses):
    assert [truth.diagnosis for truth in read(table)] == diagnoses


def test_a_split_and_the_subgroups():
    [truth] = read(
        "id,diagnosis,split,group,site a,NV,train,, b,MEL,VAL,g,palms/soles", split="val"
    )
    assert (truth.image, truth.group, truth.acral) == ("b", "g", True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,diagnosis a,NV b,wart", "row 3.*'wart'"),
        ("id,MEL,NV,BCC a,1,1,0", "row 2.*exactly one"),
        ("id,MEL,NV,BCC a,0.7,0.3,0", "row 2.*0 or 1"),
        ("id,diagnosis a,NV A,MEL", "row 3.*contradicts"),
        ("name,diagnosis a,NV", "needs a header"),
        ("id,diagnosis,benign a,NV,yes b,sarcoma,no", "row 3.*'sarcoma'"),
        ("id,diagnosis,target a,sarcoma,0", "row 2.*'sarcoma'"),
        ("id,diagnosis a,not_melanoma", "row 2.*'not_melanoma'"),
        ("id,diagnosis a,melanoma?", "row 2.*'melanoma"),
        ("id,diagnosis a,malignant_blue_naevus", "row 2.*'malignant_blue_naevus'"),
        ("id,diagnosis a,benign_melanoma", "row 2.*'benign_melanoma'"),
        ("id,diagnosis,melanoma a,melanoma,0", "row 2.*melanoma is 0"),
        ("id,diagnosis,target a,melanoma,0", "row 2.*target is 0"),
        ("id,diagnosis a,", "row 2.*got none"),
        ("id,diagnosis,benign a,melanoma,yes", "row 2.*BEN_UNSPEC and MEL"),
        ("id,benign,malignant a,0,0", "row 2.*exactly one"),
        ("id,NV a,0", "row 2.*got none"),
        ("id,diagnosis a,NV,MEL", "row 2.*3 cells"),
        ("id,diagnosis,Diagnosis a,NV,MEL", "row 2.*two values"),
    ],
)
def test_what_is_ambiguous_is_an_error_that_names_the_row(table, message):
    with pytest.raises(ValueError, match=message):
        read(table)


@pytest.mark.parametrize(
    "table",
    [
        "image,benign,malignant a,0,1 b,1,0 c,0,1",
        "image,benign a,no b,yes c,FALSE",
        "image,malignant,melanoma a,1,1 b,0,0 c,1,0",
        "image,label a,Malignant b,benign c,MALIGNANT",
        "image,diagnosis,benign a,melanoma-in-situ,no b,naevus,yes c,invasive_melanoma,no",
    ],
)
def test_plain_labels_and_flags_give_two_cancers_of_three(table):
    assert [truth.is_cancer for truth in read(table)] == [True, False, True]


def test_file_name_is_preferred_to_a_row_id():
    table = [["ID", "File name", "Diagnosis"], ["1", "Søren.jpg", "Bowen\u2019s disease"]]
    [truth] = read_truth(table)
    assert (truth.image, truth.diagnosis) == ("Søren.jpg", "AKIEC")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(("temporal", "face"), ("pectoral", "trunk"), ("Forehead", "face"), ("femoral", None)),
        *(("back of left hand", "limb"), ("oral/genital", "mucosa"), ("sacral", None)),
        *(("head_neck_face", "scalp_neck"), ("palms/soles", "palm_sole"), ("armpit", None)),
    ],
)
def test_site_is_matched_by_whole_words(text, expected):
    assert parse_site(text) == expected


def test_rows_that_share_any_identifier_share_a_group():
    table = "id,dx,patient,lesion_id a,NV,P7,x b,NV,,x c,NV,p7,y d,NV,NA,z e,NV,NA, f,NV,n/a,"
    assert [truth.group for truth in read(table)] == ["P7", "P7", "P7", "z", "e", "f"]


def test_plain_malignant_may_be_melanoma():
    truths = read("id,diagnosis a,malignant b,MAL_OTH c,melanoma d,benign")
    assert [truth.is_melanoma for truth in truths] == [None, False, True, False]
