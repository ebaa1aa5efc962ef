from dataclasses import replace

import pytest
from sketch import prose_of, sketch

from fqgview.analysis.labels import label_topics
from fqgview.analysis.prose import Prose
from fqgview.analysis.subjects import bare_subjects
from fqgview.mail.message import Message, Person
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


def labels_of(*fragments, **settings):
    """Each fragment is a topic."""
    prose = prose_of(*fragments, **settings)
    return label_topics(prose, prose.post.tolist())


@pytest.mark.parametrize(
    ("sentence", "wrong", "right"),
    [
        ("We should order posters.", "order posters", "posters"),
        ("The linker drops the symbols.", "linker drops", "linker"),
        ("The printer charges extra postage.", "printer charges extra", "printer"),
    ],
)
def test_a_phrase_with_a_verb_is_less_certain(sentence, wrong, right):
    certainty = {phrase.text: phrase.certainty for phrase in noun_phrases(sentence, "en")}
    assert certainty.get(wrong, 0) < certainty[right]


def test_labels_are_the_phrases_that_tell_topics_apart():
    assert labels_of(
        "We need a release date. | Is the release date in spring?",
        "Who pays for the parking permits? | The parking permits are due before the release date.",
    ) == ["release date", "parking permits"]


def test_a_preposition_or_a_gerund_ties_a_label_together():
    assert labels_of(
        "I see a linker crash on ARM. | The linker crash on ARM is new.",
        "What about freezing the archive? | I am for freezing the archive.",
    ) == ["linker crash on ARM", "freezing the archive"]


def test_two_phrases_are_joined_and_a_generic_word_is_not():
    assert labels_of(
        "The release date hangs on a placeholder, in the code. | The placeholder, and the release date."
        " | Is it the code, or the placeholder?"
    ) == ["release date and placeholder"]


def test_no_two_labels_say_the_same():
    labels = labels_of(
        "The village hall is cold. | Who has the village hall?",
        "The village hall has a piano. | The village hall is big. | Is the piano in the village hall?",
    )
    assert labels == ["village hall", "piano"]


def with_subjects(graph, *subjects):
    posts = (replace(post, message=Message(one)) for post, one in zip(graph.posts, subjects, strict=True))
    return Prose(replace(graph, posts=tuple(posts)))


def test_a_topic_can_be_named_by_the_subject_that_it_brought():
    graph = sketch("Here they are.", "Shall we sell it, or is the piano worth it?", edges=[(1, 0)])
    prose = with_subjects(graph, "[PATCH 0/2] remove spare brackets", "Selling the piano (was: brackets)")
    assert [label.lower() for label in label_topics(prose, [0, 1])] == [
        "remove spare brackets",
        "selling the piano",
    ]


def test_subjects_lose_their_prefixes_and_tags():
    prose = with_subjects(sketch("a", "b", edges=[(1, 0)]), "RE: [club] AW:  Hall [was: Ferry]", "Re:")
    assert bare_subjects(prose) == ["Hall", "Hall"]


def test_a_word_is_spelled_as_the_thread_mostly_does():
    assert labels_of(
        "Parking permits? | I have the parking lot. | Is parking free? | No parking! | Parking permits!"
    ) == ["parking permits"]


@pytest.mark.parametrize(
    ("language", "text", "label"),
    [
        ("fr", "Je réserve la salle de réunion. | La salle de réunion est prise.", "salle de réunion"),
        ("de", "Wer kauft die Fahrkarten? | Die Fahrkarten kosten zu viel.", "Fahrkarten"),
        ("ru", "Кто купит билеты на поезд? | Билеты на поезд стоят дорого.", "билеты на поезд"),
    ],
)
def test_other_languages(language, text, label):
    assert labels_of(text, language=language) == [label]


def test_the_writers_names_are_no_labels():
    prose = prose_of("Ask Marisol Quint about the piano. | Marisol Quint knows.", authors=["Marisol Quint"])
    assert label_topics(prose, [0, 0]) == ["piano"]


def test_chinese_labels():
    prose = prose_of("我们的会议室在哪 | 会议室很小", "他的火车票呢 | 火车票很贵", language="zh")
    assert label_topics(prose, [0, 0, 1, 1]) == ["会议室", "火车票"]


def test_topics_without_phrases_are_numbered():
    assert label_topics(prose_of("So it is, is it not?", "Actually, I'd use it."), [0, 1]) == [
        "Topic 1",
        "Topic 2",
    ]


def test_neither_a_recipient_nor_a_scrap_of_another_language_is_a_label():
    graph = sketch("Jennifer has the piano. | Ask Jennifer. | Jennifer, de los, de los, de los.")
    first = graph.posts[0]
    message = replace(first.message, to=(Person("Jennifer Oak", "jo@example.org"),))
    prose = Prose(replace(graph, posts=(replace(first, message=message),)))
    assert label_topics(prose, [0, 0, 0]) == ["piano"]


def test_a_phrase_that_many_replies_repeat_does_not_crowd_out_the_label():
    review = " | ".join(["Looks good; you can add:"] * 20 + ["The page size is what matters here."])
    assert "page size" in labels_of("The ferry timetable is out of date.", review)[1]


def test_a_comma_inside_a_name_ends_no_label():
    prose = with_subjects(sketch("Here they are."), "[PATCH] introduce pump_{on,off} helpers")
    assert label_topics(prose, [0]) == ["introduce pump_{on,off} helpers"]
