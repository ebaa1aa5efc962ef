import pytest
from sketch import prose_of

from fqgview.analysis.labels import label_topics
from fqgview.text.phrases import noun_phrases


@pytest.mark.parametrize(
    ("sentence", "whole"),
    [
        ("The release date quickly becomes a headache.", ["release date", "headache"]),
        (
            "Is the read.csv manual at https://example.org/a, or with the C compiler?",
            ["read.csv manual", "C compiler"],
        ),
        ("Of the broken, nothing remains.", []),
    ],
)
def test_whole_noun_phrases(sentence, whole):
    assert [phrase.text for phrase in noun_phrases(sentence, "en") if phrase.certainty == 1] == whole


def test_labels_are_the_phrases_that_tell_topics_apart():
    prose = prose_of(
        "The festival needs a release date. | Is the release date before the festival?",
        "The festival has parking permits. | Who pays for the parking permits at the festival?",
    )
    assert label_topics(prose, [0, 0, 1, 1]) == ["release date", "parking permits"]


def test_a_key_word_follows_the_phrase_and_a_generic_one_does_not():
    prose = prose_of(
        "The release date hangs on a placeholder in the code.",
        "The placeholder in the code moves the release date.",
        "Drop the placeholder from the code.",
    )
    assert label_topics(prose, [0, 0, 0]) == ["release date, placeholder"]


def test_the_writers_names_are_no_labels():
    prose = prose_of("Ask Marisol Quint about the piano. | Marisol Quint knows.", authors=["Marisol Quint"])
    assert label_topics(prose, [0, 0]) == ["piano"]


def test_chinese_labels():
    prose = prose_of("我们的会议室在哪 | 会议室很小", "他的火车票呢 | 火车票很贵", language="zh")
    assert label_topics(prose, [0, 0, 1, 1]) == ["会议室", "火车票"]


def test_topics_without_phrases_get_their_first_words_and_still_differ():
    assert label_topics(prose_of("So it is, is it not?", "So it is, is it?"), [0, 1]) == [
        "So it is, is",
        "So it is, is (2)",
    ]
