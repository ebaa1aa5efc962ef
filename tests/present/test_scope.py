from dataclasses import replace
from datetime import date

from mailbuilder import graph_of, mail
from springfair import BEN, FAIR

from fqgview.analysis.model import Analysis, Topic
from fqgview.present.focus import new_posts, resolve
from fqgview.userdata.anchors import sentence_anchors
from fqgview.userdata.topic_edits import TopicEdits, apply_edits, carry_names, name_topics


def with_topics(topic_of, graph=None):
    topics = tuple(Topic(i, f"found {i}") for i in sorted(set(topic_of)))
    return Analysis(graph, (), topics, tuple(topic_of), (), ())


def labels(analysis):
    return [analysis.topics[topic].label for topic in analysis.topic_of]


def test_a_recovered_message_is_new_only_if_unread_mail_brought_it():
    graph = graph_of(*FAIR)
    names = [
        sorted(graph.posts[p].author.name for p in new_posts(graph, {key})) for key in ("000001", "000002")
    ]
    assert names == [["Ben Okafor"], ["Cleo Marsh", "Dev Patel"]]


def test_an_undated_reply_to_recent_mail_is_recent():
    graph = graph_of(mail("First words.", id="a", date=12), mail("An answer.", sender=BEN, parent="a"))
    analysis = with_topics([0, 0], graph)
    assert resolve(date(2025, 3, 1), analysis, (), frozenset()).posts == {0, 1}
    assert resolve(date(2025, 3, 9), analysis, (), frozenset()).posts == set()


def test_anchors_outlive_new_mail_and_tell_repeats_apart():
    first = mail("We agree on that. Then we wait. We agree on that.", id="a", date=1)
    before = sentence_anchors(graph_of(first))
    assert len(set(before)) == 3
    assert sentence_anchors(graph_of(first, mail("So do I.", parent="a", date=2)))[:3] == before


def test_a_merged_topic_keeps_its_sentences_and_gains_like_ones():
    edits = name_topics(TopicEdits(), with_topics([0, 0, 1, 2]), "abcd", {0, 1}, "mine")
    later = with_topics([0, 1, 1, 2, 1, 2, 3])
    assert labels(apply_edits(later, "abcdefg", edits)) == [
        *["mine"] * 3,
        "found 2",
        "mine",
        "found 2",
        "found 3",
    ]


def test_a_name_survives_when_the_segmenter_joins_its_topic_to_another():
    edits = name_topics(TopicEdits(), with_topics([0, 1, 1]), "abc", {0}, "mine")
    assert labels(apply_edits(with_topics([0, 0, 0]), "abc", edits)) == ["mine", "found 0", "found 0"]


def test_asking_for_more_topics_can_split_a_named_one():
    edits = name_topics(TopicEdits(), with_topics([0, 0, 0]), "abc", {0}, "mine")
    split = with_topics([0, 1, 1])
    carried = carry_names(replace(edits, count=2), split, "abc")
    assert labels(apply_edits(split, "abc", carried)) == ["found 0", "mine", "mine"]


def test_a_new_name_also_holds_for_the_sentences_that_are_not_open():
    edits = name_topics(TopicEdits(), with_topics([0, 0, 1]), "abc", {0}, "mine")
    graph = graph_of(mail("We agree. Then we wait."))
    edits = name_topics(edits, with_topics([0, 1], graph), "bc", {0}, "ours")
    assert labels(apply_edits(with_topics([0, 1, 2]), "abc", edits)) == ["ours", "ours", "found 2"]


def test_a_sentence_that_was_seen_outside_a_named_topic_stays_outside():
    graph = graph_of(mail("Cars block the lane. Park by the barn. Who has a bus? The bus is old. Bring tea."))
    anchors = sentence_anchors(graph)
    edits = name_topics(TopicEdits(), with_topics([0, 0, 1, 1, 2], graph), anchors, {0}, "mine")
    shown = apply_edits(with_topics([0, 0, 0, 1, 2], graph), anchors, edits)
    assert labels(shown) == ["mine", "mine", "found 1", "found 1", "found 2"]
