import copy
import json
from base64 import b64decode

import pytest
from PIL import Image

import dermalens
from dermalens.hosts.cli.main import main
from tests.drawing import jaccard, saved

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def case(result):
    corrected = result.corrected(site="limb", history={"itch": True}, findings={"regression": True})
    return dermalens.Case.of(corrected, reference=MARKUP, side="left")


def test_a_saved_case_opens_whole(case, tmp_path):
    case.save(path := tmp_path / "a.dermalens")
    assert dermalens.open_case(path).document == case.document


def test_a_large_photo_is_kept_smaller_and_without_exif_but_counts_the_same_pixels(mole):
    exif = Image.Exif()
    exif[0x010F] = "Secret"
    outline = [(1000, 800), (2200, 800), (1600, 1700)]
    result = dermalens.analyse(saved(mole.resize((3200, 2400)), "JPEG", exif=exif), outline=outline)
    case = dermalens.Case.of(result)
    assert b"Secret" not in b64decode(case.document["visits"][0]["photos"][0]["image"][23:])
    assert jaccard(case.analyse().mask(), result.mask()) > 0.99


def test_the_report_says_who_and_what_and_keeps_text_as_text(case):
    html = case.report()
    assert MARKUP not in html
    for words in ("&lt;script&gt;", "Arm or leg, Left", "set by the clinician:</b> Regression"):
        assert words in html
    assert MARKUP in case.summary()


def test_the_worse_photo_of_a_visit_gives_its_advice(case):
    document = copy.deepcopy(case.document)
    photos = document["visits"][0]["photos"]
    photos.insert(0, copy.deepcopy(photos[0]))
    reason = {"code": "few_features", "message": "Reassuring."}
    reason |= {"step": "safety_net", "within_days": None}
    photos[0]["result"]["advice"] |= {"band": "low", "action": "Wait.", "reasons": [reason]}
    summary = dermalens.Case(document).summary()
    assert "High concern" in summary
    assert "Wait." not in summary
    assert "Reassuring." not in summary


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda text: text[:-20], "damaged_case"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer_case"),
        (lambda text: text.replace("data:image/jpeg", "https://example.org/"), "damaged_case"),
        (lambda text: text.replace('"itch"', '"ache"'), "damaged_case"),
        (lambda _: "[" * 100_000, "damaged_case"),
        (lambda _: "{}", "not_a_case"),
    ],
)
def test_what_is_not_a_whole_case_is_refused(case, spoil, code):
    with pytest.raises(dermalens.Refusal) as refused:
        dermalens.open_case(spoil(json.dumps(case.document)).encode())
    assert refused.value.code == code


@pytest.mark.parametrize(
    "lock",
    [
        "",
        "short",
        "age1cutshortbutlongenough",
        "# key: Age1abcdefgh",
        "clinic-key-2027.txt",
        "age1" + "q" * 58,
    ],
)
def test_a_weak_passphrase_or_a_mistyped_key_locks_nothing(case, tmp_path, lock):
    with pytest.raises(ValueError, match=r"(recipient|passphrase) must"):
        case.save(tmp_path / "a.age", lock=lock)
    assert not list(tmp_path.iterdir())


def test_a_referral_is_not_saved_without_its_lock(case, tmp_path):
    with pytest.raises(ValueError, match="passphrase is needed"):
        case.save(tmp_path / "a.age")


def test_a_case_that_would_not_open_again_does_not_replace_the_file(case, tmp_path):
    case.save(path := tmp_path / "a.dermalens")
    emptied = dermalens.Case({**case.document})
    emptied.document["visits"] = []
    with pytest.raises(dermalens.Refusal):
        emptied.save(path)
    assert dermalens.open_case(path).document == case.document


def test_the_command_reports_on_a_case_or_a_photo(case, mole, tmp_path):
    case.save(path := tmp_path / "a.dermalens")
    assert main(["report", str(path), "--out", str(tmp_path)]) == 0
    assert (tmp_path / "a.dermalens.html").read_text("utf-8") == case.report()
    mole.save(photo := tmp_path / "a.png")
    out = tmp_path / "b.html"
    assert main(["report", str(photo), "--out", str(out), "--history", "raised,no-itch"]) == 0
    assert "<b>Yes:</b> raised" in out.read_text("utf-8")
