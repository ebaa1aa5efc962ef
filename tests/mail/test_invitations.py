"""Events in calendar parts: how they are read, worded and threaded."""

import time
from datetime import UTC, datetime

import pytest
from htmlbuilder import invitation
from mailbuilder import graph_of, write

from fqgview import api
from fqgview.mail.decode.mime import decode
from fqgview.present.formatted.invitations import invitation_table

BO = "Bo Ek <bo@example.org>"
START = "DTSTART:20250710T170000Z"


def zone(offset, rule="FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3"):
    def observance(kind, before, after, rule):
        lines = f"DTSTART:16010101T020000\nTZOFFSETFROM:{before}\nTZOFFSETTO:{after}\nRRULE:{rule}"
        return f"BEGIN:{kind}\n{lines}\nEND:{kind}\n"

    winter = observance("STANDARD", offset, "+0100", "FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10")
    return (
        f"BEGIN:VTIMEZONE\nTZID:Ours\n{winter}{observance('DAYLIGHT', '+0100', offset, rule)}END:VTIMEZONE\n"
    )


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


def shown(*mails, post=0):
    graph = graph_of(*mails)
    title, *cells = (cell.text.text for cell in invitation_table(graph, graph.posts[post]).cells)
    return {"": title, **dict(zip(cells[::2], cells[1::2], strict=True))}


@pytest.mark.parametrize(
    ("start", "definition"),
    [
        (START, ""),
        ("dtstart;tzid=europe/oslo:20250710t190000", ""),
        ('DTSTART;TZID="W. Europe Standard Time":20250710T190000', ""),
        ("DTSTART;TZID=/vendor.example/1/America/Argentina/Salta:20250710T140000", ""),
        ("DTSTART;TZID=Ours:20250710T190000", zone("+0200")),
        ("DTSTART;TZID=Ours:20250710T200000", zone("+0300")),  # The last mail's definition is not kept.
    ],
)
def test_each_way_to_name_a_time_zone(start, definition):
    event = decode(invitation(start, "a bad line", zone=definition)).invitation
    assert event.start == datetime(2025, 7, 10, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "definition"), [("../../etc/localtime", ""), ("Ours", zone("+0200", "FREQ=SECONDLY"))]
)
def test_a_time_in_a_zone_that_cannot_be_worked_out_says_so(name, definition):
    when = shown(invitation(f"DTSTART;TZID={name}:20250710T190000", zone=definition))["When"]
    assert when == f"Thu 10 Jul 2025, 19:00 in the time zone “{name}”"


def test_what_when_where_and_who(in_tokyo):
    lines = [
        START,
        "DURATION:PT90M",
        "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TH;COUNT=4",
        "LOCATION:The hall\\, upstairs",
        "ORGANIZER;CN=Ada Renner:MAILTO:ada@example.org",
        'ATTENDEE;CN="Ek, Bo";PARTSTAT=declined:mailto:bo@example.org',
        "ATTENDEE:mailto:cy@example.org",
        "ATTENDEE;PARTSTAT=ACCEPTED;CN='Dee Ash':mailto:dee@example.org",
    ]
    assert shown(invitation(*lines).replace(b"\n", b"\r\n")) == {
        "": "Invitation: Choir practice",
        "When": "Fri 11 Jul 2025, 02:00–03:30 your time",
        "Repeats": "every 2 weeks on Friday, 4 times",
        "Where": "The hall, upstairs",
        "Organiser": "Ada Renner",
        "Accepted": "Dee Ash",
        "Declined": "Ek, Bo",
        "Invited": "cy@example.org",
    }


@pytest.mark.parametrize(
    ("end", "when"), [("11", "Thu 10 Jul 2025, all day"), ("13", "Thu 10 Jul 2025 – Sat 12 Jul 2025")]
)
def test_whole_days_are_the_same_in_every_zone(in_tokyo, end, when):
    assert shown(invitation("DTSTART;VALUE=DATE:20250710", f"DTEND;VALUE=DATE:202507{end}"))["When"] == when


@pytest.mark.parametrize(
    "line",
    [
        "DTSTART:soon",
        "DTSTART:99991231T235959Z",
        "DTSTART:PT1H",
        "RRULE:FREQ=;COUNT=x",
        "RRULE:;;=",
        "DURATION:P9999999999D",
    ],
)
def test_a_bad_value_costs_only_itself(in_tokyo, line):
    assert shown(invitation(line, START, "LOCATION:The hall"))["Where"] == "The hall"


def test_an_update_shows_what_changed_and_the_old_invitation_warns(in_tokyo):
    mails = invitation(START, date=9), invitation("DTSTART:20250710T180000Z", date=10)
    assert shown(*mails)[""] == "Invitation: Choir practice  changed later"
    assert shown(*mails, post=1) == {
        "": "Updated invitation: Choir practice",
        "When": "Fri 11 Jul 2025, 03:00 your time\nFri 11 Jul 2025, 02:00 your time",
    }


def test_only_its_sender_can_call_an_invitation_off():
    first = invitation(START, date=9)
    assert shown(first, invitation(START, method="CANCEL", date=10))[""].endswith("cancelled later")
    assert shown(first, invitation(START, method="CANCEL", date=10, sender=BO))[""].endswith("practice")


def test_all_mail_about_one_event_is_one_conversation(tmp_path):
    answer = "ATTENDEE;PARTSTAT=ACCEPTED:mailto:bo@example.org"
    mails = {
        "1.eml": invitation(START, subject="Choir practice", date=9),
        "2.eml": invitation(answer, method="REPLY", subject="Zugesagt", sender=BO, date=10),
        "3.eml": invitation(method="CANCEL", subject="No singing", date="Mon, 07 Jul 2025 09:00:00 +0000"),
        "4.eml": invitation(START, uid="another-choir@example.org", subject="Tenors", date=11),
    }
    with api.open_mail(write(tmp_path / "mail", mails)) as opened:
        found = [[message.subject for message in each.messages] for each in opened.conversations()]
    assert found == [["Tenors"], ["Choir practice", "Zugesagt", "No singing"]]
