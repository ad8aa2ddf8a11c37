import pytest
from hypothesis import given
from hypothesis import strategies as st

from dermalens.findings.corrections import add_implications
from dermalens.rules.checklist import Facts, total
from dermalens.rules.scoring import RULES, score_all
from dermalens.vocabulary import FINDINGS, HIGHEST_GRADE, HISTORY

ALL_RULES = RULES["dermoscopic"] | RULES["clinical"]
NAMES = [*FINDINGS, *HISTORY]
NOTHING = dict.fromkeys(NAMES, 0)


@pytest.mark.parametrize(
    ("rule", "present", "score", "positive"),
    [
        ("seven_point_1998", "blue_white_veil", 2, False),
        ("seven_point_1998", "atypical_vessels regression", 3, True),
        ("seven_point_2011", "irregular_blotches", 1, True),
        ("three_point", "asymmetric_colour asymmetric_structure", 1, False),
        ("three_point", "atypical_network regression", 2, True),
        ("three_point", "asymmetric_colour blue_grey", 2, True),
        ("three_point", "atypical_network white_lines", 2, True),
        ("menzies", "black red pseudopods", 1, True),
        ("menzies", "black white pseudopods", 1, False),
        ("menzies", "black red pseudopods symmetric_pattern", 1, False),
        ("menzies", "black red", 0, False),
        ("cash", "black red white dots globules network disorder asymmetry", 7, False),
        ("cash", "black red white dots streaks network disorder asymmetry", 8, True),
        ("chaos_and_clues", "white_lines", 1, False),
        ("chaos_and_clues", "asymmetric_colour", 0, False),
        ("chaos_and_clues", "asymmetric_colour polygons", 1, True),
        ("chaos_and_clues", "raised white_lines", 1, True),
        ("chaos_and_clues", "growing", 0, True),
        ("chaos_and_clues", "pigmented_circles", 0, False),
        ("braaff", "parallel_ridge parallel_furrow fibrillar", 1, True),
        ("braaff", "irregular_blotches fibrillar", 0, False),
        ("nice", "growing", 3, True),
        ("nice", "itch", 2, False),
        ("abcde", "irregular_colour", 2, True),
    ],
)
def test_worked_examples_of_a_lesion_of_8_mm_on_the_trunk(rule, present, score, positive):
    facts = Facts(NOTHING | dict.fromkeys(present.split(), 1), "trunk", diameter_mm=8)
    tally = ALL_RULES[rule].work_out(facts)
    assert (total(tally.items).least, tally.positive.truth) == (score, positive)


@pytest.mark.parametrize(("site", "positive"), [("face", True), ("trunk", False)])
def test_grey_needs_no_chaos_on_the_head(site, positive):
    facts = Facts(NOTHING | {"blue_grey": 1}, site, diameter_mm=8)
    assert ALL_RULES["chaos_and_clues"].work_out(facts).positive.truth is positive


def test_stolz_counts_branched_streaks():
    without = Facts(NOTHING | {"network": 1})
    branched = Facts({**without.values, **add_implications({"branched_streaks": 1})})
    scores = [total(ALL_RULES["stolz"].work_out(each).items).least for each in (without, branched)]
    assert scores == [1, 1.5]


@given(
    truth=st.fixed_dictionaries({n: st.integers(0, HIGHEST_GRADE.get(n, 1)) for n in NAMES}),
    known=st.sets(st.sampled_from(NAMES), min_size=20),
    millimetres=st.floats(1, 20),
)
def test_a_range_holds_whatever_the_unknown_items_turn_out_to_be(truth, known, millimetres):
    for rule in ALL_RULES.values():
        whole = rule.work_out(Facts(truth, "face", millimetres))
        part = rule.work_out(Facts({name: truth[name] for name in known}))
        assert total(part.items).least <= total(whole.items).least
        assert total(part.items).most >= total(whole.items).most
        assert part.positive.truth in (None, whole.positive.truth)


def test_nothing_assessed_is_neither_positive_nor_negative():
    assert {rule.work_out(Facts()).positive.truth for rule in ALL_RULES.values()} == {None}


@pytest.mark.parametrize(
    ("facts", "applying"),
    [
        (Facts(site="palm_sole"), ["chaos_and_clues", "braaff", "abcde", "nice"]),
        (Facts(site="nail"), ["abcde", "nice"]),
        (Facts({"melanocytic": False}), ["abcde", "nice"]),
    ],
)
def test_the_others_say_why_they_do_not_apply(facts, applying):
    scored = score_all("dermoscopic", facts, facts)
    assert [name for name, each in scored.items() if not each.why_not] == applying


def test_only_what_a_clinician_has_set_confirms_a_checklist():
    facts = Facts({"blue_white_veil": 1, "regression": 1})
    scored = score_all("dermoscopic", facts, confirmed=Facts({"regression": 1}))
    assert scored["seven_point_1998"].tally.positive.truth
    assert [name for name, each in scored.items() if each.confirmed] == ["seven_point_2011"]
