"""Words belong to who wrote them: inline answers, citations, banners, digests, histories and forwards."""

import pytest
from mailbuilder import graph_of, mail, quoted, said

ADA, BO, CY = "Ada Renner", "Bo Ek", "Cy Ward"
HALL, PIANO = "Shall we hire the big hall this year?", "The old piano needs a tuner before May."
YES, KNOW = "Yes, it is worth the money.", "There is one in Mill Lane."
HTML = {"Content-Type": "text/html; charset=utf-8"}


def block(name=BO, hour=9, subject="Plans"):
    sender = f"{name} <{name[:2].lower()}@example.org>"
    return f"From: {sender}\nSent: 3 March 2025 {hour}:00\nTo: All\nSubject: {subject}\n"


def reply(body, **more):
    return mail(body, **{"subject": "Re: Plans", "parent": "gone@x", "date": 12, **more})


def html(opening, header, *paragraphs):
    header = header.replace("<", "&lt;").replace("\n", "<br>")
    return "".join(f"<p>{text}</p>" for text in (opening, header, *paragraphs))


def authors(graph):
    """Each sentence with its author's name."""
    return {s.text: (graph.post_of(s).author and graph.post_of(s).author.name) for s in graph.sentences}


def answers(graph, source, target):
    fragment = {s.text: s.fragment for s in graph.sentences}
    return fragment[target] in graph.parents[fragment[source]]


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
@pytest.mark.parametrize(
    "tag", ["[Ada]", "[AR]", "[Renner, Ada]", "AR:", "Ada:", "<Ada>", "(AR)", "AR>", "AR -", "Answer:"]
)
def test_tagged_answers_in_the_quote_of_an_absent_message(tag, gap, marked):
    text = f"{HALL}{gap}{tag} {YES}\n{PIANO}{gap}{tag} {KNOW}"
    quote = f"On 3 March 2025 09:00, {BO} wrote:\n{quoted(text)}" if marked else f"{block()}\n{text}"
    graph = graph_of(reply(f"My answers are inline.\n\n{quote}"))
    assert said(graph, hidden=True) == [HALL, PIANO]
    assert [text[-20:] for text in said(graph)[1:]] == [YES[-20:], KNOW[-20:]]
    assert graph.posts[0].may_hold_answers_of == ()


def test_a_bracketed_name_needs_no_announcement_and_its_answer_may_be_wrapped():
    answer = "[Ada] Yes, and we should ask the caretaker whether he will open the\nGallery for us too."
    graph = graph_of(reply(f"Voilà.\n\n{block()}\n{HALL}\n{answer}\n\n{PIANO}"))
    assert said(graph, hidden=True) == [HALL, PIANO]


@pytest.mark.parametrize(
    "line", ["Ada: can you ask the caretaker?", "Ada - please ask him.", "[Bo] I will ask him."]
)
def test_a_name_that_addresses_the_replier_is_no_tag(line):
    graph = graph_of(reply(f"{YES}\n\n{block()}\n{HALL}\n\n{line}"))
    assert said(graph) == [YES]


def test_answers_stay_their_writers_when_a_third_person_quotes_them():
    inner = f"See my answers inline.\n\n{block()}\n{HALL}\n[Cy] Yes.\n\n{PIANO}\n[Cy] {KNOW}"
    found = authors(graph_of(reply(f"Good.\n\n{block(CY, 10, 'RE: Plans')}\n{inner}")))
    assert [found[text] for text in (HALL, "[Cy] Yes.", PIANO, f"[Cy] {KNOW}")] == [BO, CY, BO, CY]


@pytest.mark.parametrize(
    ("opening", "style"),
    [
        ("My answers are below in red.", "<span style='color:#c00000'>{}</span>"),
        ("Antworten unten in Blau.", "<font color=blue>{}</font>"),
        ("See below.", "<span style='color:green'>{}</span>"),
        ("<font color=#1f497d>Lihat jawaban saya.</font>", "<font color=#1f497d>{}</font>"),
        ("My comments are in bold.", "<strong>{}</strong>"),
    ],
)
@pytest.mark.parametrize("on_one_line", [False, True])
def test_coloured_answers_in_the_quote_of_an_absent_message(opening, style, on_one_line):
    pairs = (HALL, style.format(YES)), (PIANO, style.format(KNOW))
    parts = [" ".join(pair) for pair in pairs] if on_one_line else [text for pair in pairs for text in pair]
    graph = graph_of(reply(html(opening, block(), *parts), headers=HTML))
    assert (said(graph, hidden=True), said(graph)[1:]) == ([HALL, PIANO], [YES, KNOW])
    assert answers(graph, KNOW, PIANO)


@pytest.mark.parametrize(
    ("opening", "parts"),
    [
        ("Agreed.", [PIANO, f"<font color=red>{KNOW}</font>"]),
        ("Comments inline.", ["The piano needs a tuner <font color=red>before May</font> at the latest."]),
        ("Comments inline.", [f"<font color=navy>{HALL}</font>", f"<font color=navy>{PIANO}</font>"]),
        ("Comments inline.", [HALL, f"<font color=gray>{PIANO}</font>"]),
    ],
)
def test_the_quoted_writers_own_colours_are_no_answers(opening, parts):
    assert said(graph_of(reply(html(opening, block(), *parts), headers=HTML))) == [opening]


def test_answers_in_capitals_if_announced():
    graph = graph_of(reply(f"My answers are in caps.\n\n{block()}\n{HALL} {YES.upper()}\n\n{PIANO}"))
    assert said(graph, hidden=True) == [HALL, PIANO]


@pytest.mark.parametrize(
    ("opening", "flagged"), [("My answers are inline.", (1,)), ("See the question below.", ())]
)
def test_announced_answers_that_cannot_be_told_apart_are_flagged(opening, flagged):
    graph = graph_of(reply(f"{opening}\n\n{block()}\n{HALL}\n\n{YES}"))
    assert graph.posts[0].may_hold_answers_of == flagged


@pytest.mark.parametrize(
    "text",
    [
        "Please pack these:\n\n> a sleeping bag\n> two pairs of boots\n\nThe coach leaves at nine.",
        "New this month\n\n> Cheaper tickets for children.\n> A longer interval.",
        "Bitte mitbringen:\n  >Noten\n  >Bleistift\n  >gute Laune",
        "The manual says:\n\n> Tune the piano twice a year, and keep it away from the heating.",
        "I get this when I try it:\n\n> [ERROR] the hall was not found\n> [INFO] giving up",
    ],
)
def test_bullets_and_citations_are_no_recovered_message(text):
    graph = graph_of(mail(text))
    assert len(graph.posts) == 1
    assert " ".join(said(graph)).replace(">", "").split() == text.replace(">", "").split()


def test_a_citation_in_a_reply_stands_once_however_often_it_is_quoted():
    cited = (
        f"> {HALL}\n\nThe rules have this:\n\n> No hall may be hired on Sundays.\n\nSo try:\n\n> 2*x\n[1] 4"
    )
    graph = graph_of(
        mail(HALL, id="1@x", date=9),
        reply(cited, sender=f"{BO} <bo@x.org>", id="2@x", parent="1@x", date=10),
        reply(f"{YES}\n\n{quoted(cited)}", parent="2@x"),
    )
    assert (len(graph.posts), authors(graph)["No hall may be hired on Sundays."]) == (3, BO)


@pytest.mark.parametrize("marked", [False, True])
def test_whatever_a_gateway_put_above_the_original_is_nobodys(marked):
    text = f"Pesan ini datang dari luar kantor, harap berhati-hati.\n\n{HALL}"
    quote = quoted(text) if marked else f"{block()}\n{text}"
    graph = graph_of(
        mail(HALL, sender=f"{BO} <bo@example.org>", id="1@x", date=9),
        reply(f"{YES}\n\n{quote}", parent="1@x"),
    )
    assert authors(graph) == {HALL: BO, YES: ADA}


def digest(numbered, *posts):
    entries = [
        f"{numbered.format(number)}Date: Mon, 3 Mar 2025 0{number}:00:00 +0000\n"
        f"From: {name} <x{number}@example.org>\n"
        f"Subject: {subject}\nMessage-ID: <{number}@x>\n\n{text}\n"
        for number, (name, subject, text) in enumerate(posts, 1)
    ]
    contents = "Today's Topics:\n\n   1. Plans (Bo Ek)\n"
    body = f"\n{'-' * 30}\n\n".join(
        [f"{contents}\n{'-' * 70}\n\n{entries[0]}", *entries[1:], f"End of Choir Digest\n{'*' * 19}"]
    )
    return mail(body, sender="choir-request@example.org", subject="Choir Digest", date=12)


@pytest.mark.parametrize("numbered", ["Message: {}\n", "Nachricht: {}\n", ""])
def test_the_posts_of_a_digest_stand_side_by_side(numbered):
    posts = (
        (BO, "Hall", HALL),
        (CY, "Piano", PIANO),
        (ADA, "Re: Hall", f"> {HALL}\n\n{YES}"),
        (BO, "Re: Piano", KNOW),
    )
    graph = graph_of(digest(numbered, *posts))
    assert authors(graph) == {HALL: BO, PIANO: CY, YES: ADA, KNOW: BO}
    assert (answers(graph, YES, HALL), answers(graph, KNOW, PIANO), len(graph.edges)) == (True, True, 2)


def test_a_digest_adds_nothing_to_posts_that_are_present():
    first = mail(HALL, sender=f"{BO} <x1@example.org>", date=1)
    graph = graph_of(first, digest("Message: {}\n", (BO, "Plans", HALL), (CY, "Re: Plans", YES)))
    assert (said(graph), said(graph, hidden=True), answers(graph, YES, HALL)) == ([HALL], [YES], True)


def test_attached_messages_keep_their_writers_in_any_order():
    parts = [
        mail(f"> {HALL}\n\n{YES}", sender=f"{CY} <cy@x.org>", subject="Re: Plans", date=10),
        mail(HALL, sender=f"{BO} <bo@x.org>", date=9),
    ]
    attached = "".join(f"--b\nContent-Type: message/rfc822\n\n{part.decode()}\n" for part in parts)
    graph = graph_of(
        mail(
            f"--b\n\n{KNOW}\n{attached}--b--",
            date=12,
            headers={"Content-Type": "multipart/mixed; boundary=b"},
        )
    )
    assert (authors(graph), answers(graph, YES, HALL)) == ({HALL: BO, YES: CY, KNOW: ADA}, True)
    assert [post.forwarded_by for post in graph.posts] == [(2,), (2,), ()]


@pytest.mark.parametrize(
    "head",
    [
        "-" * 46 + "\n\n{name}, Mar 3, 2025, {hour}:00 UTC\n",
        "-" * 46 + "\n\n{name}, 3. März 2025, {hour}:00 MEZ\n",
        "_" * 20 + "\n{name} (Harbour Choir)\n\n3 mars 2025, {hour}:00 UTC+1\n",
        "{name} - 03.03.2025 {hour}:00",
    ],
)
def test_a_helpdesks_history_keeps_each_writer(head):
    entries = (ADA, 12, YES), (CY, 11, KNOW), (BO, 10, HALL)
    body = "\n\n".join(f"{head.format(name=name, hour=hour)}\n{text}" for name, hour, text in entries)
    graph = graph_of(mail(body, date=12))
    assert (authors(graph), said(graph)) == ({HALL: BO, KNOW: CY, YES: ADA}, [YES])
    assert answers(graph, KNOW, HALL)


def test_a_timetable_is_no_history():
    body = "Main Hall, 3 May 2025, 19:30\nThe spring concert.\n\nOld Barn, 4 May 2025, 15:00\nThe same again."
    assert len(graph_of(mail(body)).posts) == 1


def test_a_forward_says_who_passed_it_on_and_a_hop_with_no_text_remains():
    body = f"{YES}\n\n{block(CY, 10, 'FW: Plans')}\n{block()}\n{HALL}"
    graph = graph_of(
        mail(body, subject="RE: Plans", date=11), mail(body.replace(YES, KNOW), subject="FW: Plans", date=12)
    )
    assert [(post.author.name, post.parent, post.forwarded_by) for post in graph.posts] == [
        (BO, None, (1,)),
        (CY, 0, (3,)),
        (ADA, 1, ()),
        (ADA, 1, ()),
    ]
    assert (len(graph.posts[1].fragments), graph.posts[1].quoted_by, answers(graph, YES, HALL)) == (
        0,
        (2, 3),
        True,
    )


def test_two_messages_that_one_person_sent_an_hour_apart_stay_two():
    graph = graph_of(reply(f"{YES}\n\n{block(BO, 10)}\n{PIANO}\n\n{block(BO, 9)}\n{HALL}"))
    assert [(post.date.hour, len(post.fragments)) for post in graph.posts] == [(9, 1), (10, 1), (12, 1)]
