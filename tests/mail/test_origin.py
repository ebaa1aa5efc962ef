import pytest
from mailbuilder import mail, multipart

from fqgview.mail.decode.mime import decode
from fqgview.mail.message import Person
from fqgview.mail.people import parse_people

ADA = "Ada Renner <ada@example.org>"
LIST = {"List-Post": "<mailto:choir@lists.example.org>", "List-Id": "The Choir <Choir.lists.example.org>"}


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        ("\"'Ada Renner' via Choir\" <choir@lists.example.org>", {"X-Original-From": ADA}),
        ("\"'Ada Renner' via Choir\" <choir@lists.example.org>", {"X-Original-Sender": "ada@example.org"}),
        ("Ada Renner via Choir <choir@lists.example.org>", {"Reply-To": "ada@example.org"}),
        (
            "Ada Renner über Chor <choir@lists.example.org>",
            {"Reply-To": "choir@lists.example.org", "Cc": f"b@x.org, {ADA}"},
        ),
        ('"Ada Renner" (via choir Mailing List) <choir@lists.example.org>', {"Reply-To": ADA}),
        ("Ada Renner <choir@lists.example.org>", {"Reply-To": ADA}),
        ('"Ada Renner via groups.io" <ada=example.org@groups.io>', {}),
        ("Ada Renner <ada=40example.org@dmarc.example.net>", {}),
        ("Ada Renner <0000-dmarc-request@lists.example.org>", {"Reply-To": ADA}),
        (ADA, {"Reply-To": "Bo <bo@example.org>"}),
    ],
)
def test_a_list_that_rewrites_from_shows_the_writer(sender, headers):
    assert str(decode(mail("", sender=sender, headers=LIST | headers)).sender) == ADA


def test_somebody_who_is_only_copied_is_not_taken_for_the_writer():
    data = mail("", sender="Ada via Choir <choir@lists.example.org>", headers=LIST | {"Cc": "bo@example.org"})
    assert decode(data).sender == Person("Ada", "choir@lists.example.org")


@pytest.mark.parametrize(
    "name",
    [
        "CI/CD Team",
        "Varga, Ines (HR/Payroll)",
        "Brandt; Otto",
        "Hotel via Roma",
        "Ada @ Home",
        "A <B>",
        "Sales EU/US",
    ],
)
def test_a_quoted_name_stays_whole(name):
    field = f'"{name}" <a@example.org>'
    message = decode(mail("", sender=field, headers={"To": f"Crew: {field}, b@x.org;", "Bcc": field}))
    assert (message.sender.name, message.to[0].name, message.bcc[0].name, len(message.to)) == (
        name,
        name,
        name,
        2,
    )


def test_names_in_a_quoted_header_stay_whole_but_for_notes_paths():
    people = parse_people('"Brandt; Otto" <o@x.org>; CI/CD Team <c@x.org>; Ada Renner/HOU/ECT@ECT')
    assert [person.name for person in people] == ["Brandt; Otto", "CI/CD Team", "Ada Renner"]


def test_an_empty_group_is_nobody():
    assert decode(mail("", headers={"To": "undisclosed-recipients:;"})).to == ()


@pytest.mark.parametrize(
    ("subject", "headers", "automatic", "bulk"),
    [
        ("Re: Plans", {"Auto-Submitted": "Auto-Replied (vacation)"}, True, True),
        ("Automatische Antwort: Plans", {}, True, False),
        ("[choir] Out of Office: Plans", {}, True, False),
        ("Re: Automatic reply: Plans", {"Auto-Submitted": "no"}, False, False),
        ("[Bug 7] Crash", {"Auto-Submitted": "auto-generated"}, False, True),
        ("News", {"List-Unsubscribe": "<https://example.org>", "List-Post": "NO"}, False, True),
        ("Plans", LIST | {"Precedence": "bulk"}, False, False),
    ],
)
def test_automatic_and_bulk_mail(subject, headers, automatic, bulk):
    message = decode(mail("", subject=subject, headers=headers))
    assert (message.automatic, message.bulk) == (automatic, bulk)


def test_a_list_is_named_by_its_id():
    assert decode(mail("", headers=LIST)).list_id == "choir.lists.example.org"


@pytest.mark.parametrize(
    "returned",
    [
        "text/rfc822-headers\n\nMessage-ID: <1@x>",
        "message/rfc822\n\nMessage-ID: <1@x>\n\nHello.",
        "message/disposition-notification\n\nOriginal-Message-ID: <1@x>",
    ],
)
def test_a_report_answers_the_message_that_it_is_about(returned):
    message = decode(multipart("report", "\nIt failed.", f"Content-Type: {returned}"))
    assert (message.references, message.automatic, "<1@x>" in message.body) == (("1@x",), True, False)


def test_a_forward_does_not_answer_the_message_that_it_holds():
    attached = "Content-Type: message/rfc822\n\nMessage-ID: <1@x>\n\nHello."
    assert decode(multipart("mixed", "\nSee this.", attached)).references == ()
