import pytest
from hypothesis import given
from hypothesis import strategies as st

from fqgview.present.formatted.text import SentenceSpan
from fqgview.present.links import find_links
from fqgview.present.pages.quotes import changed_stretches
from fqgview.present.pages.rows import ROW_CHARACTERS, Row, Style, pieces


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("See https://example.org/a.", ["https://example.org/a"]),
        ("(at <HTTP://example.org/a_(b)>)", ["HTTP://example.org/a_(b)"]),
        ("(at http://example.org/a), then", ["http://example.org/a"]),
        ("mailto:a@example.org?attach=/etc/passwd&subject=Hi", ["mailto:a@example.org?subject=Hi"]),
        ("file:///etc/passwd javascript:alert(1) ftp://example.org http://...", []),
        ("https://example.org/\u202egpj.exe", []),
    ],
)
def test_links(text, targets):
    assert [link.target for link in find_links(text)] == targets


def changes(original, quoted):
    removed, added = changed_stretches(original, quoted)
    return [original[a:b] for a, b in removed], [quoted[a:b] for a, b in added]


def test_differences_are_words_and_not_line_breaks():
    assert changes("I do not agree to pay ten pounds", "I do agree\nto pay fifty pounds") == (
        ["not", "ten"],
        ["fifty"],
    )
    assert changes("会議は月曜です", "会議は火曜です") == (["月"], ["火"])
    assert changes("", "All new") == ([], ["All new"])


def test_a_change_in_a_huge_text_is_still_found():
    filler = "word " * 50_000
    assert changes(f"{filler}yes {filler}", f"{filler}no {filler}") == (["yes"], ["no"])


@given(st.lists(st.tuples(st.sampled_from(["a", "b ", "\n", "c\n"]), st.integers(1, 2500)), max_size=5))
def test_pieces_are_short_and_lose_nothing(runs):
    text = "".join(unit * times for unit, times in runs)
    cut = list(pieces(Row(Style.CODE, text, spans=(SentenceSpan(0, len(text), 7),))))
    assert all(len(piece.text) <= ROW_CHARACTERS for piece in cut)
    assert "".join("".join(piece.text for piece in cut).split()) == "".join(text.split())
    assert all(piece.spans == (SentenceSpan(0, len(piece.text), 7),) for piece in cut)
