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
        ("office", "The oﬃce"),
        ("office", "The ofﬁce"),
        ("staff", "All ﬅaﬀ"),
        ("データ", "ﾃﾞｰﾀを送ります"),
        ("ﾃﾞｰﾀ", "データを送ります"),
        ("سلام", "ﺳﻼﻡ"),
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


@pytest.mark.parametrize(
    ("query", "with_sign", "without"),
    [
        ("C++", "It is in c++17 now", "It is in C + Perl"),
        ('"C++"', "It is C++.", "It is C, not C#"),
        ("C#", "In C#, yes", "See C and #1"),
        ('"written in C++"', "It is written in C++ now", "It is written in C now"),
        ('"_exit"', "Call _exit(1)", "Call on_exit at the exit"),
        ('"--help"', "Try `ls --help`", "Please -help me--help"),
        ("--as-cran", "Use --as-cran", "Do as CRAN says"),
        ('"-Wall"', "Build with (-Wall)", "A brick-wall"),
        (".NET", "On ASP.NET", "Cast the net... Net gain"),
        ("$HOME", "In $HOME/bin", "At home"),
    ],
)
def test_a_sign_that_belongs_to_a_word_is_matched(tmp_path, query, with_sign, without):
    assert matchers(tmp_path / "a", query, with_sign) == (True, True)
    assert matchers(tmp_path / "b", query, without) == (False, False)


@pytest.mark.parametrize(("query", "text"), [("wall", "With -Wall"), ('"is very good"', "It is _very_ good")])
def test_a_word_without_a_sign_finds_it_with_one(tmp_path, query, text):
    assert matchers(tmp_path, query, text) == (True, True)
