import pytest

from fqgview.text.phrases import noun_phrases
from fqgview.text.terms import terms


def stems(text, language="en"):
    return [stem for _, stem in terms(text, language)]


def test_keeps_the_spelling_beside_the_stem():
    assert terms("We've Discussed the settlements.", "en") == [
        ("Discussed", "discuss"),
        ("settlements", "settlement"),
    ]


def test_links_and_addresses_are_not_words():
    assert stems("Ask ann.lee@example.org about https://example.org/maps?x=1 or www.example.org") == ["ask"]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("de", "die Häuser", "dem Haus"),
        ("fr", "les réunions", "la réunion"),
        ("es", "las reuniones", "la reunión"),
        ("pt", "os livros", "um livro"),
        ("it", "le riunioni", "la riunione"),
        ("nl", "de boeken", "het boek"),
        ("sv", "och bilarna", "en bil"),
        ("da", "og bilerne", "en bil"),
        ("fi", "ja talossa", "on talo"),
        ("hu", "a házban", "egy ház"),
        ("no", "og bilene", "en bil"),
        ("ro", "și copacilor", "un copac"),
        ("ar", "في المدرسة", "مدرسة"),
        ("pl", "ze spotkaniami", "na spotkanie"),
        ("ru", "на встречах", "эта встреча"),
    ],
)
def test_stems_and_stop_words_follow_the_language(language, one, other):
    assert len(stems(one, language)) == 1
    assert stems(one, language) == stems(other, language)


def test_chinese_is_split_into_pairs_between_stop_words():
    assert stems("我们的会议室在三楼", "zh") == ["会议", "议室", "三楼"]


def test_japanese_keeps_katakana_whole_and_drops_grammar():
    assert stems("サーバーの更新はLinuxで行います", "ja") == ["サーバー", "更新", "linux", "行"]


def test_character_entities_are_no_words():
    assert terms("&gt; salt &amp; vinegar&#33;", "en") == [("salt", "salt"), ("vinegar", "vinegar")]


def test_words_of_indic_scripts_stay_whole():
    assert stems("किताब पुस्तकालय", "hi") == ["किताब", "पुस्तकालय"]
    assert [phrase.text for phrase in noun_phrases("पुस्तकालय", "hi")] == ["पुस्तकालय"]
