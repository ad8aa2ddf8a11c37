import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dermalens.study.tables import DELIMITERS, read_table

WESTERN_NAMES = ["Muñoz", "Søren", "José", "Weiß", "Gonçalves", "O\u2019Brien", "Þór", "Bowen's"]
CELLS = st.sampled_from([*WESTERN_NAMES, "", "0,5", "a;b", 'say "x"', "two\nlines", "a|b"])


def write_table(rows, delimiter=",", line_terminator="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_terminator).writerows(rows)
    return text.getvalue()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=6),
    st.sampled_from(DELIMITERS),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_written_table_round_trips(records, delimiter, encoding, line_terminator):
    rows = [["image", "diagnosis", "site"], *records]
    assert read_table(write_table(rows, delimiter, line_terminator).encode(encoding)) == rows


@pytest.mark.parametrize(
    ("word", "encoding"), [("黑色素瘤", "utf-8"), ("王", "utf-8"), ("Clínic", "cp1252")]
)
def test_only_non_ascii_word_is_in_the_last_row(word, encoding):
    rows = [["id", "source"], *([f"ISIC_{n}", "Vienna"] for n in range(15_000)), ["z", word]]
    assert read_table(write_table(rows).encode(encoding)) == rows


def test_title_with_commas_does_not_choose_the_delimiter():
    table = read_table(b"Audit, May, 2026\n\nimage;age\na;1,5\nb;2,5\n")
    assert table[2:] == [["image", "age"], ["a", "1,5"], ["b", "2,5"]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04" + bytes(40), "workbook; save it as CSV"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00" + bytes(range(256)), "not CSV text"),
        (b'image,diagnosis\na,NV\n"b,MEL\nc,MEL\n', "row 3 .* quotation mark"),
    ],
)
def test_unreadable_table_names_the_cause(data, message):
    with pytest.raises(ValueError, match=message):
        read_table(data)
