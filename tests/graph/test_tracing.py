"""What the rest of a conversation says about one message."""

import pytest
from mailbuilder import asides, graph_of, mail, quoted, said

from fqgview.graph.model import Alteration, Quote

BO, CY = "Bo Ek <bo@example.org>", "Cy Ward <cy@example.org>"
HALL = "The hall costs ninety pounds for the whole evening, with heating."
PIANO = "Somebody still has to find a tuner for the old piano."
FIRST = mail(f"{HALL} {PIANO}", id="1@x", date=9)
BY_ADA = "On 3 March 2025 09:00, Ada Renner wrote:"
BLOCK = "-----Original Message-----\nFrom: Ada Renner\nSent: 3 March 2025 09:00\nSubject: Plans\n"


def reply(body, sender=BO, parent="1@x", date=10, **more):
    return mail(body, sender=sender, subject="Re: Plans", parent=parent, date=date, **more)


def edges(graph):
    return [(edge.source, edge.target, edge.basis, edge.weak) for edge in graph.edges]


def answered(graph):
    """What the last fragment has edges to."""
    return [graph.text_of(graph.fragments[number]) for number in graph.parents[-1]]


def alterations(graph):
    return [a for post in graph.posts for b in post.blocks if isinstance(b, Quote) for a in b.alterations]


def test_edges_go_to_the_quotes_above_and_below():
    graph = graph_of(FIRST, reply(f"> {HALL}\n\nThat is fair.\n\n> {PIANO}\n\nI know one."))
    assert edges(graph) == [(2, 0, "above", False), (2, 1, "below", True), (3, 1, "above", False)]


def test_a_reply_that_quotes_nothing_answers_its_parent():
    assert edges(graph_of(FIRST, reply("Agreed on both points."))) == [(1, 0, "header", False)]


def test_quoting_part_of_a_sentence_quotes_the_sentence():
    graph = graph_of(FIRST, reply("> find a tuner\n\nI know one."))
    assert [graph.text_of(fragment) for fragment in graph.fragments] == [HALL, PIANO, "I know one."]


def test_an_answer_typed_inside_an_outlook_quote_is_the_repliers():
    graph = graph_of(FIRST, reply(f"See below.\n\n{BLOCK}\n{HALL}\n\nWe can afford that easily.\n\n{PIANO}"))
    assert {s.text: graph.post_of(s).author.name for s in graph.sentences}[
        "We can afford that easily."
    ] == "Bo Ek"
    assert said(graph, hidden=True) == []


def test_the_orphans_of_a_rewrapped_quote_are_not_new():
    body = "> The hall costs ninety pounds for the whole evening, with\nheating.\n\nThat is fair."
    assert said(graph_of(FIRST, reply(body))) == [HALL, PIANO, "That is fair."]


def test_quoted_code_is_no_console():
    code = 'printf("%d", seats);'
    graph = graph_of(mail(f"Is this right?\n\n{code}", id="1@x", date=9), reply(f"> {code}\n\nIt is right."))
    assert said(graph) == ["Is this right?", code, "It is right."]


def test_a_closing_that_a_sender_repeats_is_a_signature():
    motto = "A choir that eats together sings together."
    graph = graph_of(mail(f"{HALL}\n\n{motto}", date=9), mail(f"{PIANO}\n\n{motto}", date=10))
    assert (said(graph), asides(graph)) == ([HALL, PIANO], [("signature", motto)] * 2)


def test_a_long_signature_is_known_by_its_repetition():
    story = "\n\n".join(
        f"In year {n} we toured the coast, and you can read all about it here:" for n in range(6)
    )
    graph = graph_of(*(mail(f"{text}\n\n-- \nAda\n\n{story}") for text in (HALL, PIANO)))
    assert said(graph) == [HALL, PIANO]


def test_a_changed_quote_is_marked():
    changed = HALL.replace("ninety", "nineteen")
    graph = graph_of(FIRST, reply(f"> {changed}\n\nThat is cheap."))
    assert (alterations(graph), said(graph, hidden=True)) == ([Alteration(HALL, changed)], [])


@pytest.mark.parametrize(
    "quote",
    [
        "The hall costs\nninety pounds for the whole\nevening, with heating.",
        "The hall costs ninety pounds [...] with heating.",
        f"{HALL}\n<snip>",
        "... for the whole evening, with heating.",
    ],
)
def test_snips_and_rewrapping_are_no_change(quote):
    graph = graph_of(FIRST, reply(f"{quoted(quote)}\n\nThat is fair."))
    assert (alterations(graph), said(graph, hidden=True), edges(graph)[0][:2]) == ([], [], (2, 0))


def test_what_several_replies_quote_of_an_absent_message_stands_once():
    graph = graph_of(
        reply(f"{BY_ADA}\n> {HALL}\n\nThat is fair."),
        reply(f"I know one.\n\n{BLOCK}\n{HALL} {PIANO}", sender=CY, date=11),
    )
    assert said(graph, hidden=True) == [HALL, PIANO]
    assert [(post.recovered, post.parent, post.quoted_by) for post in graph.posts] == [
        (True, None, (1, 2)),
        (False, 0, ()),
        (False, 0, ()),
    ]


def test_the_text_of_a_scrubbed_message_is_recovered_right_below_it():
    graph = graph_of(
        mail(
            "An embedded and charset-unspecified text was scrubbed...\nName: not available", id="1@x", date=9
        ),
        reply(f"{BY_ADA}\n> {HALL}\n\nThat is fair."),
        reply(f"{BY_ADA}\n> {PIANO}\n\nI know one.", sender=CY, date=11),
    )
    stub, recovered, *replies = graph.posts
    assert (recovered.recovered, recovered.parent, recovered.date, len(replies)) == (True, 0, stub.date, 2)
    assert said(graph, hidden=True) == [HALL, PIANO]


def test_a_footer_that_only_quotes_carry_is_not_recovered():
    footer = f"{'_' * 40}\nchoir at example.org mailing list\nhttps://example.org/mailman/listinfo/choir"
    once = f"That is fair.\n\n{BY_ADA}\n" + quoted(f"{HALL} {PIANO}\n\n{footer}")
    twice = reply("So it is.\n\n" + quoted(f"{once}\n\n{footer}"), sender=CY, parent="2@x", date=11)
    graph = graph_of(FIRST, reply(once, id="2@x"), twice)
    assert [s.text for s in graph.sentences] == [HALL, PIANO, "That is fair.", "So it is."]


def test_a_reply_with_a_slow_clock_still_follows_what_it_quotes():
    graph = graph_of(FIRST, reply(f"> {HALL} {PIANO}\n\nThat is fair.", parent=None, date=2))
    assert (said(graph), edges(graph)) == ([HALL, PIANO, "That is fair."], [(1, 0, "above", False)])


def test_somebody_elses_paragraph_is_a_quote_even_without_marks():
    graph = graph_of(FIRST, reply(f"{HALL}\n\nThat is fair."))
    assert (said(graph), edges(graph)) == ([HALL, PIANO, "That is fair."], [(2, 0, "above", False)])


def test_a_writer_may_repeat_their_own_paragraph():
    graph = graph_of(FIRST, reply(f"{HALL}\n\nI hope that is fair.", sender="Ada Renner <ada@example.org>"))
    assert said(graph).count(HALL) == 2


def test_a_copy_of_a_known_footer_is_a_footer():
    words = "Archives and subscription options for all of our singers are at https://example.org/choir"
    graph = graph_of(
        mail(f"{HALL}\n\n{'_' * 40}\n{words}", id="1@x", date=9), reply(f"{words}\n\nIt is fair.")
    )
    assert (said(graph), asides(graph)[-1]) == ([HALL, "It is fair."], ("footer", words))


@pytest.mark.parametrize(
    "part", ["The hall costs ninety pounds for the whole", "pounds for the whole evening, with heating."]
)
def test_a_recovered_sentence_grows_when_a_later_reply_quotes_more_of_it(part):
    graph = graph_of(
        reply(f"{BY_ADA}\n> {part}\n\nThat is fair."),
        reply(f"{BY_ADA}\n> {HALL}\n\nThat is dear.", sender=CY, date=11),
    )
    assert said(graph, hidden=True) == [HALL]


def test_an_answer_inside_a_forwarding_note_goes_to_the_passage_above_it():
    note = reply(f"Adding Cy.\n\n{BY_ADA}\n> {HALL} {PIANO}", id="2@x")
    inside = reply(f"> Adding Cy.\n>\n> > {HALL}\n\nThat is too dear.", CY, "2@x", 11)
    below = reply(f"> Adding Cy.\n>\n> > {HALL} {PIANO}\n\nThank you for adding me.", CY, "2@x", 11)
    assert answered(graph_of(FIRST, note, inside)) == [HALL]
    assert answered(graph_of(FIRST, note, below)) == ["Adding Cy."]


def test_the_quote_below_does_not_take_the_place_of_the_one_above():
    answer = reply(f"> {HALL}\n\nThat is fair enough for me.", id="2@x")
    between = reply(f"> > {HALL}\n\nIt was eighty last year.\n\n> That is fair enough for me.", CY, "2@x", 11)
    assert answered(graph_of(FIRST, answer, between)) == [HALL]


def test_two_absent_messages_of_one_minute_stay_apart_where_the_headers_tell_them_apart():
    ending = "Signed-off-by: Ada Renner <ada@example.org>"
    graph = graph_of(
        reply(f"{BY_ADA}\n> {HALL}\n>\n> {ending}\n\nThat is fair.", parent="a@x"),
        reply(f"{BY_ADA}\n> {PIANO}\n>\n> {ending}\n\nI know one.", parent="b@x", date=11),
    )
    texts = [[graph.sentences[i].text for i in graph.sentences_of(p)] for p in graph.posts if p.recovered]
    assert texts == [[HALL, ending], [PIANO, ending]]


def test_an_order_that_reuses_last_months_words_is_recovered_with_its_own_figures():
    order = "As we agreed on the phone, please send {} bags of the white clay to the studio door."
    earlier = BLOCK.replace("3 March", "3 February")
    graph = graph_of(reply(f"Neither came.\n\n{BLOCK}\n{order.format(12)}\n\n{earlier}\n{order.format(15)}"))
    assert said(graph, hidden=True) == [order.format(15), order.format(12)]


def test_a_line_that_a_log_marks_with_two_angles_is_the_writers_own():
    error = ">> kiln/fire.c:12:3: error: unknown type name 'cone'"
    listing = "    11\tint heat;\n  > 12\tcone limit;\n    13\tint hours;"
    graph = graph_of(FIRST, reply(f"The build fails:\n\n{error}\n\nvim +12 kiln/fire.c\n\n{listing}"))
    assert "unknown type name" in " ".join(said(graph))
