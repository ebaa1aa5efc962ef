"""What a message's card shows besides its sentences."""

from dataclasses import replace
from datetime import datetime

from mailbuilder import graph_of, mail
from selectionbuilder import conversation

from fqgview.graph.model import Aside, StruckText
from fqgview.present import wording
from fqgview.present.formatted.text import Ink
from fqgview.present.pages.thread import thread_cards
from fqgview.quoting.lines import Zone


def with_post(index, **changes):
    graph = conversation().graph
    return replace(graph, posts=tuple(replace(p, **changes) if p.index == index else p for p in graph.posts))


def shown(card):
    return "\n".join(" ".join(filter(None, (row.text, row.note, row.warning))) for row in card)


def marked(card, ink):
    return [row.text[inked.start : inked.end] for row in card for inked in row.inks if inked.ink is ink]


def test_a_subject_is_shown_only_where_it_changes():
    graph = graph_of(
        mail("Shall we meet?", subject="Meeting", id="a", date=1),
        mail("Yes, gladly.", subject="RE: Meeting", id="b", parent="a", date=2),
        mail("Who brings cake?", subject="Catering", id="c", parent="b", date=3),
        mail("I will bake one.", subject="Re: Catering", parent="c", date=4),
    )
    assert [marked(card, Ink.NAME) for card in thread_cards(graph)] == [[], [], ["Catering"], []]


def test_a_forward_names_who_passed_it_on_with_its_subject_and_recipients():
    ada = conversation().graph.posts[0].author
    graph = with_post(1, forwarded_by=(2,), subject="Keys", to=(ada,))
    _, forwarded, forwarding = map(shown, thread_cards(graph))
    assert "Keys\nKnown only as forwarded by Cy Friday · dated 10:00\nTo Ada Friday" in forwarded
    assert "forwarding Bo Friday" in forwarding and "replying" not in forwarding
    assert "forwarded by Cy Friday" in wording.circumstances(graph, graph.posts[1])


def test_answers_that_cannot_be_told_apart_are_warned_of_on_the_card_and_in_exports():
    graph = with_post(1, may_hold_answers_of=(2,))
    (warning,) = marked(thread_cards(graph)[1], Ink.CAUTION)
    assert warning.startswith("Cy Friday announced answers inside this text")
    assert "may include answers by Cy Friday" in wording.circumstances(graph, graph.posts[1])


def test_a_part_that_could_not_be_read_is_named():
    message = replace(conversation().graph.posts[0].message, flaws=("a part is cut off",))
    assert marked(thread_cards(with_post(0, message=message))[0], Ink.CAUTION) == ["A part is cut off"]


def test_struck_words_stand_where_they_were_written():
    graph = conversation().graph
    graph = with_post(0, blocks=(*graph.posts[0].blocks, Aside(Zone.STRUCK, "Bring cake.")))
    struck = replace(graph.sentences[1], struck=(StruckText(5, "not"), StruckText(8, "at all")))
    card = thread_cards(replace(graph, sentences=(graph.sentences[0], struck, *graph.sentences[2:])))[0]
    assert "When? Left not out at all.\nBring cake." in shown(card)
    assert sorted(marked(card, Ink.STRUCK)) == ["Bring cake.", "at all", "not"]


def test_a_date_with_no_hour_is_not_given_as_midnight():
    assert wording.date_text(datetime(2025, 3, 3)) == "2025-03-03"
