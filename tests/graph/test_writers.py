"""Who is credited with text where no prefix says so."""

import pytest
from mailbuilder import graph_of, mail, said

ADA, BO, TRACKER = "Ada Renner <ada@example.org>", "Bo Ek <bo@example.org>", "daemon@example.org"
POINT = "The hall is free on the second Saturday in May."
ANSWER = "Then we should book it before somebody else does."


def writers(*messages):
    graph = graph_of(*messages)
    posts = {sentence.text: graph.post_of(sentence) for sentence in graph.sentences}
    return {text: (post.author and post.author.name, post.recovered) for text, post in posts.items()}


@pytest.mark.parametrize(
    "elision", ["[...]", "…", "(. . .)", "<snip>", "[viel gekürzt]", "\n[...]\n", "--8<--"]
)
@pytest.mark.parametrize("attribution", [f"Am 03.03.2025 um 09:00 schrieb {BO}:", "Bo Ek wrote:"])
def test_an_elision_under_an_attribution_is_no_unprefixed_quote(attribution, elision):
    found = writers(mail(f"Hello again.\n\n{attribution}\n{elision}\n> {POINT}\n\n{ANSWER}", sender=ADA))
    assert (found[POINT], found[ANSWER]) == (("Bo Ek", True), ("Ada Renner", False))


def test_an_elision_may_be_all_that_is_left_of_the_quote():
    found = writers(
        mail(f"Hello again.\n\nOn 3 March 2025 09:00, {BO} wrote:\n[...]\n\n{ANSWER}", sender=ADA)
    )
    assert found[ANSWER] == ("Ada Renner", False)


@pytest.mark.parametrize("bare", ['"Moss, Cy T." wrote:', "Cy Moss schrieb:", "Cy Moss a écrit :"])
@pytest.mark.parametrize(
    "introduction",
    [
        f"From: {BO}\nSent: 3 March 2025 09:00\nTo: Ada\nSubject: Re: Hall",
        f"On 3 March 2025 09:00, {BO} wrote:",
    ],
)
def test_a_bare_attribution_among_older_messages(introduction, bare):
    found = writers(mail(f"Please see below.\n\n{introduction}\n\n{ANSWER}\n\n{bare}\n\n{POINT}", sender=ADA))
    assert found[ANSWER] == ("Bo Ek", True)
    assert "Moss" in found[POINT][0]


@pytest.mark.parametrize(
    "head",
    [
        f"--- Comment #2 from {BO} ---",
        f"--- Kommentar #2 von {BO} 2025-03-03 09:00:00 CET ---",
        "Issue #4 has been updated by Bo Ek.",
        "Bo Ek commented on HALL-4:",
        "bek <https://forum.example.org/u/bek> Bo Ek <https://forum.example.org/u/bek>\n3. März",
    ],
)
def test_a_tracker_names_the_writer(head):
    assert writers(mail(f"{head}\n\n{POINT}", sender=TRACKER)) == {POINT: ("Bo Ek", False)}


def test_a_second_comment_in_one_mail_is_its_own_writers():
    text = f"--- Comment #2 from {BO} ---\n{POINT}\n\n--- Comment #3 from {ADA} ---\n{ANSWER}"
    assert writers(mail(text, sender=TRACKER)) == {POINT: ("Bo Ek", False), ANSWER: ("Ada Renner", True)}


def test_a_comment_that_somebody_cites_does_not_take_their_message():
    found = writers(mail(f"{ANSWER}\n\n--- Comment #2 from {BO} ---\n{POINT}", sender=ADA))
    assert found[ANSWER] == ("Ada Renner", False)


@pytest.mark.parametrize(
    "heading", [">> What is new?", ">>> TOP STORY <<<", "> Dates For You", ">>> Our hall"]
)
def test_a_newsletters_headings_are_no_messages(heading):
    assert len(graph_of(mail(f"{heading}\n\n{POINT}\n\n{heading}\n\n{ANSWER}", subject="News")).posts) == 1


def test_a_quote_that_was_wrapped_narrowly_is_one_message():
    text = (
        "> > The hall is free on the second Saturday in May and\n> on most of the Sundays\n"
        "> > after it, as far as the caretaker can tell from his\n> old diary for this year."
    )
    assert len(said(graph_of(mail(f"{ANSWER}\n\n{text}", subject="Fwd: Hall")), hidden=True)) == 1


def test_notes_leaves_out_the_sender_of_the_forwarders_own_mail():
    title = f"{'-' * 20} Forwarded by Bo Ek/HQ/Club on 03/03/2025 09:00 AM {'-' * 20}"
    found = writers(
        mail(f"{ANSWER}\n\n{title}\n\nTo: cy@example.org\ncc:\nSubject: Hall\n\n{POINT}", sender=BO)
    )
    assert found[POINT] == ("Bo Ek", True)


@pytest.mark.parametrize(
    ("quoted", "differs"),
    [("1. " + POINT, False), ("a) " + POINT, False), ("3. " + POINT.replace("second", "third"), True)],
)
def test_a_renumbered_list_is_no_change_of_wording(quoted, differs):
    first = mail(f"3. {POINT}", id="1@x", date=9, sender=BO)
    reply = mail(f"> {quoted}\n\n{ANSWER}", parent="1@x", date=10, sender=ADA)
    assert bool(graph_of(first, reply).posts[1].blocks[0].alterations) == differs


def test_a_paragraph_that_siblings_share_is_quoted_from_the_parent():
    shared = "Signed-off-by: Bo Ek <bo@example.org>"
    patches = [
        mail(f"{POINT}\n\n{shared}", id="1@x", date=8, sender=BO),
        mail(f"The piano is tuned on Fridays.\n\n{shared}\nAcked-by: {ADA}", id="2@x", date=9, sender=BO),
    ]
    graph = graph_of(
        *patches, mail(f"> {POINT}\n\nYes.\n\n> {shared}\n\nAcked-by: {ADA}", parent="1@x", date=10)
    )
    assert graph.posts[2].parent == 0
    assert {graph.fragments[edge.target].post for edge in graph.edges if edge.basis != "header"} == {0}


def test_a_paragraph_stays_with_its_neighbours_though_the_parent_repeats_its_words():
    older = "The key is kept in the box that is marked\n\nspare hall keys\n\nand it opens the side door too."
    reply = "I looked for the spare hall keys on Monday and on Tuesday, but the whole shelf there was bare."
    flattened = "".join(f"> {line}\n" for line in f"{reply} {POINT}\n\n{older}".split("\n"))
    graph = graph_of(
        mail(older, id="1@x", date=8, sender=ADA),
        mail(f"{reply} {POINT}", id="2@x", parent="1@x", date=9, sender=BO),
        mail(f"{ANSWER}\n\n{flattened}", parent="2@x", date=10),
    )
    assert [len(post.fragments) for post in graph.posts] == [1, 1, 1]
