from dataclasses import replace
from hashlib import blake2b

import pytest
from mailbuilder import graph_of, mail

from fqgview.userdata.anchors import find_anchors, sentence_anchors

HALL = "The hall costs ninety pounds for the evening."
FIRST = mail(f"We must decide. {HALL} We must decide.", id="1@x", date=9)
REPLY = mail(
    f"Ada Renner wrote:\n> {HALL}\n\nThat is too much.", sender="Bo <bo@x.org>", parent="1@x", date=10
)


def split_as(graph, *texts):
    """The graph of one message, as another sentence splitter would have made it."""
    sentences = tuple(replace(graph.sentences[0], index=i, text=text) for i, text in enumerate(texts))
    return replace(
        graph, sentences=sentences, fragments=(replace(graph.fragments[0], sentences=range(len(texts))),)
    )


def anchor_of(graph, text):
    return sentence_anchors(graph)[[sentence.text for sentence in graph.sentences].index(text)]


@pytest.mark.parametrize("step", [1, -1], ids=["the original arrives", "the original goes"])
def test_an_anchor_follows_its_words_between_a_quote_and_the_original(step):
    whole = graph_of(FIRST, REPLY)
    whole = replace(whole, posts=(replace(whole.posts[0], key="original"), *whole.posts[1:]))
    before, after = (graph_of(REPLY), whole)[::step]
    ((sentence,),) = find_anchors(after, [anchor_of(before, HALL)]).values()
    assert after.sentences[sentence].text == HALL


def test_an_anchor_outlives_another_splitter_and_keeps_repeats_apart():
    graph = graph_of(FIRST)
    resplit = split_as(graph, "Hello. We must decide. The hall costs", "ninety pounds for the evening.",
                       "We must decide.")  # fmt: skip
    assert list(find_anchors(resplit, sentence_anchors(graph)).values()) == [[0], [0, 1], [2]]


def test_an_anchor_does_not_move_to_the_same_words_of_somebody_else():
    other = graph_of(mail(HALL))
    other = replace(other, posts=(replace(other.posts[0], key="other"),))
    assert find_anchors(other, [anchor_of(graph_of(FIRST), HALL)]) == {}


@pytest.mark.parametrize(
    ("then", "now", "found"),
    [
        ("Ask Dr. Ek.", ["Ask Dr.", "Ek."], [0, 1]),
        ("Ask Dr.", ["Fine.", "Ask Dr. Ek."], [1]),
        ("Fan: off", ["Kiln: 2\n  Fan: off"], [0]),
    ],
)
def test_an_anchor_of_format_1_outlives_another_splitter(then, now, found):
    graph = split_as(graph_of(FIRST), *now)
    anchor = blake2b(f"1\n{graph.posts[0].key}\n{then}".encode(), digest_size=8).hexdigest()
    assert find_anchors(graph, [anchor]) == {anchor: found}
