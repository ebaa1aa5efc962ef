"""Less common clients, gateways and archives: each variant gives the same words to the same people."""

import pytest
from mailbuilder import graph_of, mail, multipart, quoted, said

ADA, BO = "Ada Renner", "Bo Ek"
BO_FULL = f"{BO} <bo@example.org>"
ROOF, LADDER = "The roof has to be mended before the winter.", "I can bring the ladder on Saturday."
ASKED, CHAIRS, MOVED = "How many chairs do we need?", "Forty will be enough.", "The caretaker does that."
BLOCK = f"From: {BO_FULL}\nSent: 3 March 2025 09:00\nTo: {ADA}\nSubject: Plans\n"
RULE = "_" * 80


def reply(body, subject="Re: Plans", **more):
    return mail(body, subject=subject, parent="gone@x", date=12, **more)


def authors(*mails):
    graph = graph_of(*mails)
    return {s.text: (graph.post_of(s).author and graph.post_of(s).author.name) for s in graph.sentences}


@pytest.mark.parametrize("mark", [": ", "| ", "} ", "» ", "% ", "│ ", "＞ ", "B>", "B.E.> "])
def test_rare_quote_marks(mark):
    assert authors(reply(f"{BO} wrote:\n{mark}{ROOF}\n\n{LADDER}")) == {ROOF: BO, LADDER: ADA}


@pytest.mark.parametrize("lines", [f"» {ROOF}\n» {LADDER}", f"| {ROOF} |\n| {LADDER} |", f"# {ROOF}"])
def test_bullets_boxes_and_comments_are_no_quotes(lines):
    assert len(graph_of(reply(f"Two things.\n\n{lines}")).posts) == 1


@pytest.mark.parametrize(
    "introduction",
    [
        "On Mon, Mar 3, 2025 at 9:00 AM Bo Ek <\nbo@example.org\n> wrote:\n\n> ",
        f"{BO_FULL} del dia dl., 3 de\nmarç 2025 a les 9:00:\n\n> ",
        "---- Bo Ek wrote ----\n\n",
        f"Od: {BO_FULL}\nPoslano: 3. marec 2025 09:00\nZa: {ADA}\nZadeva: Plans\n\n",
        f"---- Replied Message ----\n| From | {BO_FULL} |\n| Date | 3/3/2025 09:00 |\n| Subject | Plans |\n",
    ],
)
def test_rare_introductions(introduction):
    assert authors(reply(f"{LADDER}\n\n{introduction}{ROOF}")) == {ROOF: BO, LADDER: ADA}


@pytest.mark.parametrize(
    "line",
    ["On Monday you said:", "Du hast geschrieben:", "El 3/3/2025 a las 9:00, escribiste:", "Hai scritto:"],
)
def test_the_second_person_names_the_recipient(line):
    assert authors(reply(f"{line}\n> {ROOF}\n\n{LADDER}", headers={"To": BO_FULL})) == {ROOF: BO, LADDER: ADA}


@pytest.mark.parametrize(("subject", "writer"), [("FW: Plans", BO), ("Re: Plans", ADA)])
def test_unmarked_text_below_a_bare_attribution_is_quoted_only_in_a_forward(subject, writer):
    body = f'On 03/03/2025, 09:00, "{BO}" <bo@example.org> wrote:\n\n{ROOF}'
    assert authors(reply(body, subject)) == {ROOF: writer}


@pytest.mark.parametrize(
    ("below", "is_spilt"),
    [
        ("hall that the school has offered us for the whole of the winter.", True),
        ("Market Street hall that the school has offered us for the winter.", True),
        ("Yes, and the school has offered us theirs for the whole winter.", False),
        ("The school has offered us theirs for the whole of the winter.", False),
    ],
)
def test_an_unmarked_line_that_finishes_a_quoted_sentence_is_part_of_it(below, is_spilt):
    above = "We asked three people about a room, and the cheapest by a long way was the"
    graph = graph_of(reply(f"{LADDER}\n\n{BO} wrote:\n> {above}\n{below}"))
    assert said(graph, hidden=True) == [f"{above} {below}" if is_spilt else above]


@pytest.mark.parametrize(("opening", "posts"), [("What I need from you:", 1), ("I got this mail:", 2)])
def test_bullets_may_ask_and_speak_in_the_first_person(opening, posts):
    assert len(graph_of(mail(f"{opening}\n\n> {ASKED}\n> I also need my keys back.")).posts) == posts


@pytest.mark.parametrize(
    ("opening", "tag"),
    [
        ("Thanks.", "AR:"),
        ("See below.", "[Ada Renner - 3 March]"),
        ("My answers are marked with ***.", "***"),
    ],
)
def test_a_tag_marks_every_answer_that_has_it(opening, tag):
    graph = graph_of(reply(f"{opening}\n\n{BLOCK}\n{ROOF}\n{tag} {MOVED}\n\n{ASKED}\n{tag} {CHAIRS}"))
    assert said(graph, hidden=True) == [ROOF, ASKED]


@pytest.mark.parametrize(
    ("opening", "style"), [("Good.", "<font color=red>{}</font>"), ("Comments in italics.", "<i>{}</i>")]
)
def test_formatted_answers_that_take_turns_with_the_quote(opening, style):
    block = BLOCK.replace("<", "&lt;").replace("\n", "<br>")
    parts = opening, block, ASKED, style.format(CHAIRS), ROOF, style.format(MOVED)
    graph = graph_of(reply("<p>".join(parts), headers={"Content-Type": "text/html"}))
    assert said(graph, hidden=True) == [ASKED, ROOF]


@pytest.mark.parametrize(
    "text",
    [
        f"[EXTERN] Erst denken, dann klicken.\n\n{ROOF}",
        f"WARNING: We could not verify the sender. Be careful with links.\n\n{ROOF}",
        f"{ROOF}\nAbcdefghBannerStart\nMind this one.\nAbcdefghBannerEnd\n\n{ROOF}",
        f"{ROOF}\n\nThis email has come from outside the college. Think before you click.",
    ],
)
def test_banners_in_the_quote_of_an_absent_message(text):
    assert authors(reply(f"{LADDER}\n\n{BLOCK}\n{text}")) == {ROOF: BO, LADDER: ADA}


@pytest.mark.parametrize(
    "body",
    [
        f"{LADDER}\n\n{RULE}\nMicrosoft Teams -kokous\nLiity tästä<https://example.org/1>\n{RULE}",
        f"{LADDER}\n\nZoom-Meeting beitreten\nhttps://example.org/1\n\nMeeting-ID: 881 234 567\nKenncode: 12",
        f"{LADDER}\n\n-- Do not delete or change any of this text. --\n\nJoin your Webex meeting here.\n"
        "Access code: 123",
        f"@ada approved this pull request.\n\n{LADDER}\n\nMessage ID: <choir/pull/5@example.org>",
        f"Ada Renner commented: https://example.org/issues/5\n\n{LADDER}",
        f"{LADDER}\n\n---\n[Visit Topic](https://example.org/t/5) or reply to this email to respond.",
    ],
)
def test_the_words_of_meeting_services_and_trackers(body):
    assert said(graph_of(mail(body))) == [LADDER]


@pytest.mark.parametrize(
    "notice",
    ["Ada Renner hat auf Ihre Nachricht reagiert:", "[https://example.org/like.png] Ada a réagi à ceci :"],
)
def test_reactions(notice):
    assert authors(reply(f"{notice}\n{'_' * 32}\n{BLOCK}\n{ROOF}")) == {ROOF: BO}


def test_the_masthead_of_a_digest_in_mime():
    masthead = (
        "\nSend Choir mailing list submissions to\n\tchoir@example.org\n\nTopics:\n\n   1. Plans (Bo Ek)"
    )
    post = f"Content-Type: message/rfc822\n\n{mail(ROOF, sender=BO_FULL, date=9).decode()}"
    assert authors(multipart("mixed", masthead, post)) == {ROOF: BO}


def test_a_history_whose_entries_have_a_verb_and_no_year():
    body = f"{ADA} replied\nMar 3, 12:00\n\n{LADDER}\n\n{BO} replied\nMar 3, 09:00\n\n{ROOF}"
    assert authors(mail(body)) == {ROOF: BO, LADDER: ADA}


@pytest.mark.parametrize(
    "log",
    [
        'Loading: "/srv/choir/rota.xml"\n>>> Converting from XML\n/srv/choir/rota.py:12: warning',
        "ada@hall:~$ ring\nThere is no rope on the bell of that name\nada@hall:~$ exit",
        "[INFO] [BELL] Starting\nUsing rope 0, wheel 1\nSetting speed: 20 rpm...\nRope found",
    ],
)
def test_a_log_is_one_block_of_the_writers(log):
    graph = graph_of(reply(f"{LADDER}\n\n{log}"))
    assert [(s.kind, s.text) for s in graph.sentences] == [("prose", LADDER), ("code", log)]


def test_the_last_paragraph_of_a_message_that_was_sent_again_is_no_signature():
    ending = f"\n\n{ROOF}\n\nRegards,\nAda"
    graph = graph_of(mail(LADDER + ending, date=9), mail(f"Once more, since it bounced.{ending}", date=10))
    assert ROOF in said(graph)


@pytest.mark.parametrize("named", ["bo.lund at example.org", "bo.lund--- via Choir"])
def test_an_attribution_names_a_sender_whom_the_archive_garbled(named):
    garbled = "bo@iu@d m@iii@g oii ex@mpie@org"
    first = mail(ROOF, sender=f"{garbled} ({garbled})", id="gone@x", date=9)
    answer = reply(f"{LADDER}\n\nOn 03/03/2025 09:00, {named} wrote:\n{quoted(ROOF)}")
    assert (authors(first), authors(first, answer)) == ({ROOF: "bo@iu@d"}, {ROOF: "bo.lund", LADDER: ADA})


def test_a_gateways_tag_before_the_reply_prefix_hides_no_parent():
    graph = graph_of(mail(ROOF, sender=BO_FULL, date=9), mail(LADDER, subject="EXTERNAL: RE: Plans", date=10))
    assert graph.posts[1].parent == 0


def test_lines_from_a_page_that_the_writer_links_to_are_no_recovered_message():
    cited = ">> New entry in the list\n\nGood.\n\n> Unknown fields in the form: ?Pets? ?Boats?\n\nDrop them."
    body = f"{BO} wrote:\n> {ROOF}\n\nHere is the report:\n\nhttps://example.org/report\n\n{cited}"
    assert len(graph_of(mail(ROOF, sender=BO_FULL, id="gone@x", date=9), reply(body)).posts) == 2


@pytest.mark.parametrize(
    "rest",
    [
        f"    On Monday, March 3, 2025, 09:00:10 AM GMT+1, {BO_FULL} wrote:  \n \n {ROOF}",
        f"On 3 Mar 2025 09:00, {BO_FULL} wrote:\n> {ROOF}",
        f"-------- Original message --------From: {BO_FULL} Date: 03/03/2025 09:00 Subject: Plans {ROOF}",
        f"\n\n----- Forwarded Message ----- From: {BO_FULL}To:\n Ada RennerSent: 3 March 2025,\n"
        f" 09:00Subject: Plans\n {ROOF}",
        f"\n\n=== Forwarded message ===\n{BLOCK}=== Forwarded message ===\n\n{ROOF}",
    ],
)
def test_text_that_runs_into_an_introduction_is_not_folded_with_it(rest):
    graph = graph_of(reply(LADDER + rest))
    found = [
        (graph.post_of(s).author.name, graph.posts[1].message.body[s.source.start : s.source.end])
        for s in graph.sentences
    ]
    assert found == [(BO, ROOF), (ADA, LADDER)]


def test_an_indented_list_with_no_bullets_keeps_its_items():
    steps = (
        "  Bo opens up\n  The choir comes in, and those who\n    are late wait\n  Ada locks\n  keys go home"
    )
    assert said(graph_of(mail(f"It goes so:\n{steps}")))[1:] == [
        "Bo opens up",
        "The choir comes in, and those who are late wait",
        "Ada locks",
        "keys go home",
    ]


def test_settings_in_yaml_are_code():
    settings = "big_hall:\n  seats: 120  # With the gallery\n  doors:\n  - { side: north, wide: yes }"
    assert [s.kind for s in graph_of(mail(f"{LADDER}\n\n{settings}")).sentences] == ["prose", "code"]


def test_a_name_that_lost_its_accents_in_an_archive_is_the_same_person():
    first = reply(f"Ren?e L?vy wrote:\n> {ROOF}\n\n{LADDER}")
    second = mail(f"Renée Lévy wrote:\n> {ASKED}\n\n{CHAIRS}", parent="other@x", date=13)
    found = authors(first, second)
    assert found[ROOF] == found[ASKED] == "Renée Lévy"
