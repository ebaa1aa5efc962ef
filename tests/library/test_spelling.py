"""The list, the highlights and Find agree on which spellings are one word."""

import pytest
from mailbuilder import mail, write

from fqgview.library.library import Library
from fqgview.library.search.patterns import literal_pattern, terms_pattern
from fqgview.library.search.query import parse


def matchers(folder, query, text):
    with Library([write(folder, {"a.eml": mail(text)})]) as library:
        library.refresh()
        is_listed = bool(library.search(f"{query} "))
    return is_listed, bool(terms_pattern(parse(f"{query} ").terms(""), "en").search(text))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("cafe", "Un CAFÉ noir"),
        ("café", "A cafe nearby"),
        ("συναντηση", "Η συνάντηση είναι αύριο"),
        ("İstanbul", "İstanbul yarın"),
        ("toplantisi", "Koro toplantısı"),
        ("strasse", "Die Straße"),
        ("Straße", "DIE STRASSE"),
        ("елке", "На Ёлке"),
        ("lodzi", "W Łodzi"),
        ("aero", "På Ærø"),
        ("abc123", "ＡＢＣ１２３です"),
        ("file", "The ﬁle"),
        ("שלום", "שָׁלוֹם לכולם"),
        ("المكتب", "في المَكتب"),
        ("किताब", "यह किताब है"),
        ("ประชุม", "การประชุมพรุ่งนี้"),
        ("회의", "내일 회의가 있습니다"),
        ("don't", "Don’t go"),
        ("done", "✔\ufe0fdone"),
    ],
)
def test_another_spelling_is_listed_marked_and_found(tmp_path, query, text):
    assert matchers(tmp_path, query, text) == (True, True)
    assert literal_pattern(query).search(text)


@pytest.mark.parametrize(
    ("query", "text"), [("किताब", "वह कातिब है"), ("कम", "कमी है"), ("мой", "мои книги"), ("caf", "café")]
)
def test_another_word_is_not(tmp_path, query, text):
    assert matchers(tmp_path, f'"{query}"', text) == (False, False)
