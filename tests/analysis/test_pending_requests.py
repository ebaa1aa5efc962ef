from datetime import date

import pytest
from mailbuilder import graph_of, mail

from fqgview.analysis.analyse import analyse
from fqgview.analysis.pending_requests import in_context, pending_requests
from fqgview.analysis.request_wording import expects_answer

ADA, BEN, CLEO = (
    "Ada Renner <ada@example.org>",
    "Ben Okafor <ben@example.org>",
    "Cleo Marsh <cleo@example.org>",
)
LIST = {"To": "kilns@lists.example.org", "List-Id": "<kilns.lists.example.org>"}
ASK = "Could you please send me the firing log?"


def first(body=ASK, **headers):
    return mail(body, id="1@x.org", date=9, headers={"To": BEN, **headers})


def reply(body, sender, number=2, parent=1, **headers):
    fields = {"id": f"{number}@x.org", "parent": f"{parent}@x.org", "date": 8 + number}
    return mail(body, sender=sender, subject="Re: Plans", headers=headers, **fields)


def pending(*mails):
    """Who is asked, and who waits."""
    found = pending_requests(analyse(graph_of(*mails)))
    return tuple({r.person.partition("@")[0] for r in found if r.is_own == own} for own in (False, True))


def test_a_request_is_to_those_in_to_and_not_those_in_cc():
    assert pending(first(Cc=CLEO)) == ({"ben"}, {"ada"})


def test_a_name_in_the_greeting_or_the_sentence_says_who_is_meant():
    assert pending(first(f"Hi Cleo,\n\n{ASK}", Cc=CLEO))[0] == {"cleo"}
    assert pending(first("Cleo, could you please send the log?", To=f"{BEN}, {CLEO}"))[0] == {"cleo"}


def test_only_ones_own_reply_answers_but_any_reply_ends_the_wait():
    assert pending(first(To=f"{BEN}, {CLEO}"), reply("The log is on the shelf.", BEN)) == ({"cleo"}, set())


def test_a_reply_that_is_known_only_from_a_quote_answers():
    quote = f"On 3 March 2025 at 10:00, {BEN} wrote:\n> The log is on the shelf.\n>\n> > {ASK}"
    assert (
        pending(
            first(), reply(f"That is good to know.\n\n{quote}", CLEO, 3, 2, References="<1@x.org> <2@x.org>")
        )[0]
        == set()
    )


def test_neither_an_absence_notice_nor_a_reminder_answers():
    away = reply("I am away until June.", BEN, **{"Auto-Submitted": "auto-replied"})
    assert pending(first(), away, reply("The kiln is cold now.", ADA, 3)) == ({"ben"}, {"ada"})


def test_on_a_list_a_request_is_to_whoever_it_replies_to():
    report = first("The kiln stops at 600 degrees.", **LIST)
    asked, waiting = pending(report, reply(ASK, BEN, **LIST))
    assert ("ada" in asked, "ben" in asked, waiting) == (True, False, {"ben"})


def test_courtesies_newsletters_and_announcements_ask_nothing():
    crowd = ", ".join(f"p{n}@example.org" for n in range(30))
    assert pending(first("The log is attached. Please let me know if you have any questions.")) == (
        set(),
        set(),
    )
    assert pending(first(Precedence="bulk")) == (set(), set())
    assert pending(first("Is the kiln cold yet?", To=crowd))[0] == set()
    assert pending(first("If you are new here, please read the rules.", To=crowd))[0] == set()
    assert len(pending(first("Please send me your log.", To=crowd))[0]) == 30


def test_each_message_has_its_own_request_and_the_deadline_may_follow_it():
    later = reply("Could you also bring the gloves?", ADA, To=BEN)
    analysis = analyse(graph_of(first(f"Is the kiln cold? {ASK} I need it by Friday."), later))
    log, gloves = (r for r in pending_requests(analysis) if not r.is_own)
    assert (analysis.graph.sentences[log.sentence].text, log.deadline.day) == (ASK, date(2025, 3, 7))
    assert "gloves" in analysis.graph.sentences[gloves.sentence].text


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("We could fire on Monday. Let me know. The glaze is dry.", "We could fire on Monday. Let me know."),
        ("Please advise. The kiln stops at 600 degrees.", "Please advise. The kiln stops at 600 degrees."),
        (f"The glaze is dry. {ASK} Let me know.", ASK),
    ],
)
def test_a_request_is_shown_with_what_it_is_about(body, shown):
    analysis = analyse(graph := graph_of(first(body)))
    (request,) = (r for r in pending_requests(analysis) if not r.is_own)
    assert " ".join(graph.sentences[i].text for i in in_context(graph, request.sentence)) == shown


def test_a_reply_to_all_asks_whoever_it_answers_unless_it_turns_to_everybody():
    opening, both = first("The kiln is cold.", To=f"{BEN}, {CLEO}"), f"{ADA}, {CLEO}"
    assert pending(opening, reply(ASK, BEN, To=both))[0] == {"ada"}
    assert pending(opening, reply("Could anyone send me the log?", BEN, To=both))[0] == {"ada", "cleo"}


def test_an_answer_from_another_address_of_the_one_who_was_asked_answers():
    answer = reply("The log is on the shelf.", "Ben Okafor <ben@home.example>")
    assert pending(first(To="b.okafor@example.org"), answer)[0] == set()
    assert pending(first(To="c.marsh@example.org"), answer)[0] == {"c.marsh"}


def test_a_question_deep_in_a_long_text_asks_only_if_it_turns_to_the_reader():
    story = "The clay was dug in spring. " * 10
    assert pending(first(f"{story}How can we afford more clay? {story}"))[0] == set()
    assert pending(first(f"{story}Can you afford more clay? {story}"))[0] == {"ben"}


def test_a_nickname_at_the_start_of_a_message_says_who_is_meant():
    both = f"{BEN}, Robert Hale <hale@example.org>"
    assert pending(first(f"Bob - the kiln is cold now. {ASK}", To=both))[0] == {"hale"}


def test_an_address_with_a_tag_is_the_same_mailbox():
    request = first(To="ben+kilns@example.org")
    assert pending(request)[0] == {"ben"}
    assert pending(request, reply("The log is on the shelf.", "ben@example.org"))[0] == set()


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        ("no-reply@clay.example", ASK),
        ("Build robot <builds@clay.example>", ASK),
        ("orders@clay.example", "Two orders await approval. Please review them."),
        ("Clay Depot <hello@clay.example>", "Could you use a new kiln? Click here to see ours."),
        (CLEO, f"{ASK}\n\nThis is an automated message."),
    ],
)
def test_robots_and_advertisements_ask_nothing_though_no_header_says_what_they_are(sender, body):
    assert pending(mail(body, sender=sender, headers={"To": BEN})) == (set(), set())


def test_a_person_who_writes_from_a_shops_mailbox_asks():
    body = "I have your clay here. Could you please tell me when you will fetch it?"
    assert pending(mail(body, sender="orders@clay.example", headers={"To": BEN}))[0] == {"ben"}


@pytest.mark.parametrize(
    ("text", "in_person", "on_a_list"),
    [
        ("Are you able to reach the kiln?", True, True),
        ("I would appreciate your comments.", True, True),
        ("Please do not send it later than by Friday.", True, True),
        ("Check both sensors again.", True, False),
        ("You might look at the manual.", False, False),
        ("Try a slower ramp.", False, False),
        ("We have you down to speak on Monday.", False, False),
        ("We appreciate your support.", False, False),
        ("Let me know if you want any help.", False, False),
        ("Per your request.", False, False),
        ("Where: Studio 2?", False, False),
        ("Please treat links in this mail with caution.", False, False),
        ("How was your weekend?", False, False),
        ('She kept asking "Where is the clay?" all day.', False, False),
        ("Give me a call if the kiln gives you trouble.", False, False),
        ("Please check the log and tell me if there is a problem.", True, True),
        ("Let me know if you are coming.", True, True),
        ("Please sign the log, and call me with any questions.", True, True),
        ("If you have any questions, stop by and let me know.", False, False),
        ("Let me know if this meets your needs.", True, True),
        ("Let me know if this doesn't suit you.", False, False),
        ("I need you to fire it again if the glaze is still dull.", True, True),
        ("I was hoping you could lend me a shelf.", True, True),
        ("I wanted to follow up on the status of the order.", True, True),
        ("Thank you for your RSVP.", False, False),
        ("I would like to warmly thank you all.", False, False),
        ("In my absence, please write to the office.", False, False),
        ("If you wish to join, please contact the office.", False, False),
    ],
)
def test_statements_and_advice_expect_no_answer(text, in_person, on_a_list):
    assert [expects_answer(text, is_likely=True, gives_orders=orders) for orders in (True, False)] == [
        in_person,
        on_a_list,
    ]


def test_an_offer_to_unsubscribe_marks_an_advertisement_but_not_the_mail_of_a_list():
    body = f"{ASK}\n\nTo unsubscribe, write to us."
    assert pending(first(body)) == (set(), set())
    assert pending(first(body, **LIST))[1] == {"ada"}
