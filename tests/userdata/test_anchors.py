from dataclasses import replace
from hashlib import blake2b

import pytest
from mailbuilder import graph_of, mail

from fqgview.userdata import store
from fqgview.userdata.anchors import AnchorFinder, anchors_with_ends, find_anchors, sentence_anchors
from fqgview.userdata.model import Change, MarkKind, UserMark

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


AGREE = "I agree to the terms."
CLEO = "Cleo Marsh <cleo@example.org>"


@pytest.mark.parametrize("attribution", ["On 3 Mar 2025 at 09:00, Ada Renner wrote:", "Ada Renner wrote:"])
def test_an_anchor_in_a_quote_goes_to_the_original_and_not_to_the_same_words_of_another(attribution):
    quoting = mail(
        f"{attribution}\n> {AGREE}\n\nGood.", sender="Bo <bo@x.org>", id="2@x", parent="1@x", date=10
    )
    original = mail(f"We have read all of it now. {AGREE}", id="1@x", date=9)
    other = mail(AGREE, sender=CLEO, id="3@x", parent="2@x", date=11)
    before, after = graph_of(quoting, other), graph_of(quoting, other, original)
    ((sentence,),) = find_anchors(after, [anchor_of(before, AGREE)]).values()
    assert after.post_of(after.sentences[sentence]).author.name == "Ada Renner"
    assert find_anchors(graph_of(other), [anchor_of(before, AGREE)]) == {}


def test_an_anchor_does_not_move_to_what_its_writer_said_on_another_day():
    later = mail(f"On 7 Mar 2025 at 09:00, Ada Renner wrote:\n> {AGREE}\n\nGood.", sender=CLEO)
    anchor = anchor_of(graph_of(mail("Hello."), mail(AGREE, date=9)), AGREE)
    assert AnchorFinder(graph_of(later)).find([anchor], ()) == []


def test_a_long_sentence_is_found_in_a_quote_that_has_only_its_end():
    start, end = (
        "Whatever the committee may have said in spring,",
        "the hall will cost us ninety pounds a night.",
    )
    before = graph_of(mail("Hello."), mail(f"{start} {end}", id="1@x", date=9))
    after = graph_of(mail(f"Ada Renner wrote:\n> {end}\n\nToo much.", sender=CLEO))
    number = [sentence.text for sentence in before.sentences].index(f"{start} {end}")
    (found,) = AnchorFinder(after).find(anchors_with_ends(before, number), ())
    assert after.sentences[found].text == end


def test_the_text_of_an_anchor_does_not_change():
    assert (
        anchor_of(graph_of(FIRST), HALL)
        == "000000/3/8/e682a005f2f700c437/1cbc.8768.bbe1/2025-03-03T09:00+00:00"
    )


@pytest.mark.parametrize(
    ("then", "now", "found"),
    [
        ("Ask Dr. Ek.", ["Ask Dr.", "Ek."], [0, 1]),
        ("Ask Dr.", ["Fine.", "Ask Dr. Ek."], [1]),
        ("Fan: off", ["Kiln: 2\n  Fan: off"], [0]),
    ],
)
def test_an_anchor_of_format_1_is_migrated_under_another_splitter(then, now, found):
    graph = split_as(graph_of(FIRST), *now)
    anchor = blake2b(f"1\n{graph.posts[0].key}\n{then}".encode(), digest_size=8).hexdigest()
    store.apply(Change((UserMark.new(MarkKind.TOPIC_NAME, ["closed"], (), "Kiln", [anchor]),)))
    (mark,) = store.marks_in(graph, MarkKind.TOPIC_NAME)
    assert set(mark.anchors) == {sentence_anchors(graph)[index] for index in found}
