"""Adding a sign of cancer never lengthens the deadline, and never lowers the band."""

import math

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dermalens
from dermalens.advice import clues
from dermalens.advice.limits import DOUBTS
from dermalens.vocabulary import BENIGN_IMPRESSIONS, FINDINGS, HISTORY, IMPRESSIONS, PATTERNS, SITES
from tests.advice.evidence import advise

BAND_ORDER = ["low", "not_validated", "intermediate", "high"]
CANCERS, BENIGN = ["MEL", "BCC", "SCC", "AKIEC"], ["NV", "BKL", "DF", "VASC"]
CLUES = [*clues.MAJOR_CLUES, *clues.MINOR_CLUES]
many_examples = settings(max_examples=400)


def draw_optional(strategy):
    return st.none() | strategy


def draw_answers(names, max_size):
    return st.dictionaries(st.sampled_from(list(names)), st.booleans(), max_size=max_size)


def normalise(logits):
    total = sum(map(math.exp, logits.values()))
    return {code: math.exp(logit) / total for code, logit in logits.items()}


shares = st.fixed_dictionaries(dict.fromkeys(CANCERS + BENIGN, st.floats(-6, 6))).map(normalise)
entries = st.fixed_dictionaries(
    {
        "history": draw_answers(HISTORY, 4),
        "findings": draw_answers(FINDINGS, 4),
        "site": draw_optional(st.sampled_from(list(SITES))),
        "age_years": draw_optional(st.integers(0, 100)),
        "diameter_mm": draw_optional(st.integers(1, 40)),
        "duration_weeks": draw_optional(st.integers(0, 500)),
        "pattern": draw_optional(st.sampled_from(list(PATTERNS))),
        "impression": draw_optional(st.sampled_from(list(IMPRESSIONS))),
    }
)
photos = st.fixed_dictionaries(
    {
        "modality": st.sampled_from(["dermoscopic", "clinical"]),
        "is_validated": st.booleans(),
        "flaws": st.lists(st.sampled_from(list(DOUBTS)), max_size=1),
        "diameter_mm": draw_optional(st.integers(1, 40)),
        "unanswered_findings": st.lists(st.sampled_from(clues.SOFTWARE_MAJOR_CLUES), max_size=1),
    }
)


def assert_at_least(after, before):
    assert (after.within_days or math.inf) <= (before.within_days or math.inf)
    assert BAND_ORDER.index(after.band) >= BAND_ORDER.index(before.band)


@many_examples
@given(shares, photos, entries, st.sampled_from(list(HISTORY)))
def test_a_further_sign_in_the_history(shares, photo, entries, sign):
    before = advise(shares, photo=photo, **entries)
    assert_at_least(advise(shares, sign, photo=photo, **entries), before)


@many_examples
@given(shares, photos, entries, st.sampled_from(CLUES))
def test_a_further_dermoscopic_clue(shares, photo, entries, clue):
    before = advise(shares, photo=photo, **entries)
    assert_at_least(advise(shares, clues=clue, photo=photo, **entries), before)


@many_examples
@given(shares, photos, entries, st.sampled_from(sorted(IMPRESSIONS.keys() - BENIGN_IMPRESSIONS)))
def test_an_impression_of_cancer(shares, photo, entries, impression):
    before = advise(shares, photo=photo, **entries | {"impression": None})
    assert_at_least(advise(shares, photo=photo, **entries | {"impression": impression}), before)


@many_examples
@given(shares, photos, entries, st.sampled_from(BENIGN), st.sampled_from(CANCERS), st.floats(0, 1))
def test_more_probability_of_a_cancer(shares, photo, entries, source, target, fraction):
    """Only melanoma's rules can drop out, once the lesion is plainly a carcinoma."""
    moved = fraction * shares[source]
    raised = shares | {source: shares[source] - moved, target: shares[target] + moved}
    before, after = (advise(each, photo=photo, **entries) for each in (shares, raised))
    has_clues = any(entries["findings"].values()) or photo["unanswered_findings"]
    if target != "MEL" and (has_clues or entries["pattern"] == "starburst"):
        assert BAND_ORDER.index(after.band) >= BAND_ORDER.index(before.band)
    else:
        assert_at_least(after, before)


@many_examples
@given(shares, photos, entries, st.integers(6, 40), st.integers(0, 30))
def test_a_larger_diameter(shares, photo, entries, diameter, growth):
    """From 6 mm, under which Chaos and Clues has an exception for small lesions."""
    before, after = (
        advise(shares, photo=photo, **entries | {"diameter_mm": each})
        for each in (diameter, diameter + growth)
    )
    assert_at_least(after, before)


@many_examples
@given(shares, photos, entries)
def test_any_photo_and_no_photo_get_what_the_history_alone_calls_for(shares, photo, entries):
    entries |= {"findings": {}, "pattern": None}
    alone = dermalens.advise(**entries)
    assume(alone["within_days"])
    with_photo = advise(shares, photo=photo, **entries)
    assert with_photo.within_days <= alone["within_days"]
    assert BAND_ORDER.index(with_photo.band) >= BAND_ORDER.index(alone["band"])
    try:
        dermalens.analyse(b"not a photo", **entries)
    except dermalens.Refusal as refusal:
        refused = refusal.advice
    assert refused == alone


@given(history=draw_answers(HISTORY, 6), findings=draw_answers(FINDINGS, 8))
def test_whatever_is_entered_the_result_fits_the_schema(
    low_result, check_schema, history, findings
):
    check_schema(low_result.corrected(history=history, findings=findings).to_dict())
