"""The zones of a body's lines, with no conversation to correct them."""

from datetime import datetime

import pytest
from zoned import prose_by_author, zoned, zones

POINT = "The hall is free on the second Saturday in May."
RULE = "-" * 40


def test_a_letter_from_top_to_bottom():
    text = f"Dear all,\n\n{POINT}\n\nbook(hall);\n\nBest,\nAda\n\nOn 3 March 2025, Bo Ek wrote:\n> When?"
    assert zones(text) == ["greeting", "prose", "code", "sign-off", "sign-off", "attribution", "prose"]


@pytest.mark.parametrize(
    ("below", "zone"),
    [
        ("Ada Renner", "signature"),
        ("Tel. +44 1632 960 001", "signature"),
        ("Harbour Choir Ltd", "signature"),
        (RULE, "signature"),
        ("I forgot to say that the piano is being tuned that day.", "prose"),
        ("The keys are here:", "prose"),
        ("PS: Harbour Choir Ltd", "prose"),
    ],
)
def test_the_paragraph_below_a_sign_off(below, zone):
    assert zones(f"{POINT}\n\nKind regards,\n\n{below}") == ["prose", "sign-off", zone]


@pytest.mark.parametrize(
    ("below", "zone"),
    [
        ("A choir that eats together sings together.", "signature"),
        ('"I sing because I can." -- Somebody', "signature"),
        ("Please tell me if you cannot come.", "prose"),
    ],
)
def test_a_motto_belongs_to_a_delimited_signature(below, zone):
    assert zones(f"{POINT}\n\n-- \nAda Renner\n\n{below}")[-1] == zone


@pytest.mark.parametrize(
    "section",
    [
        "Archives and subscription options are at https://example.org/choir",
        "Cheap sheet music, delivered overnight!\nhttps://example.com/offers",
    ],
)
def test_a_ruled_off_section_about_the_list_or_a_product_is_a_footer(section):
    assert set(zones(f"{POINT}\n\n{RULE}\n{section}")[1:]) == {"footer"}


@pytest.mark.parametrize(
    "text",
    [
        f"{POINT}\n\n{RULE}\nI put the seating plan at https://example.org/plan",
        f"{POINT}\n\n{RULE}\n[1] The plan is at https://example.org/plan",
        f"The caretaker answered:\n{RULE}\nBookings are made at https://example.org/hall",
        f"{POINT}\n\n{RULE}\nThe piano is tuned on Fridays.",
        f"{POINT}\n\nWhere to book the hall\n{'-' * 22}\nUse the form at https://example.org/hall",
    ],
)
def test_other_ruled_off_sections_are_prose(text):
    assert set(zones(text)) == {"prose"}


def test_a_notes_header_in_two_columns():
    rows = [
        ("Bo Ek", ""),
        ("<bo.ek@examp", "To:     Ada Renner/HQ/Club@Club"),
        ("le.org>", "cc:"),
        ("Sent by: Cy", "Subject:     Plans"),
        ("03/13/2025", ""),
        ("02:05 PM", ""),
    ]
    block = "\n".join(f"{' ' * 20}{left:20}{right}".rstrip() for left, right in rows)
    text = f"Yes, we should.\n\n{block}\n\n{POINT}"
    origin = zoned(text).voices[1].origin
    assert (str(origin.author), origin.dates) == (
        "Bo Ek <bo.ek@example.org>",
        (datetime(2025, 3, 13, 14, 5),),
    )
    assert prose_by_author(text) == [("own", "Yes, we should."), ("Bo Ek", POINT)]


def test_a_table_with_to_in_its_second_column_is_no_header():
    assert len(zoned(f"{POINT}\n\nFrom      To\nLeeds     York").voices) == 1


@pytest.mark.parametrize(
    "banner",
    [
        "External Email Alert",
        "[EXTERNAL EMAIL] Think before you click.",
        "CAUTION: This email originated from outside of the organization. "
        "Do not click links or\nopen attachments.",
        "ACHTUNG: Diese Nachricht stammt von einem externen Absender.",
        "ATTENTION : ce courriel provient de l'extérieur. Ne cliquez pas sur les liens.",
        "«Внимание! Данное письмо от внешнего адресата!»",
        "[You don't often get email from bo@example.org. Learn why this is\n"
        "important at https://aka.ms/LearnAboutSenderIdentification ]",
        "The hall is free on the\nAbCdEfGhIjKlBannerStart\nThink twice.\nAbCdEfGhIjKlBannerEnd",
    ],
)
def test_a_gateways_banner(banner):
    *found, last = zones(f"{banner}\n\n{POINT}")
    assert (set(found), last) == ({"notice"}, "prose")


@pytest.mark.parametrize(
    "text",
    [
        "External email is down again.",
        "I got a warning that your message came from outside.",
        "Can external senders click the links in our email?",
        "The external auditor sent a message with two attachments.",
    ],
)
def test_talk_about_external_mail_is_no_banner(text):
    assert zones(f"{text}\n\n{POINT}") == ["prose", "prose"]


@pytest.mark.parametrize(
    "block",
    [
        "Ada Renner is inviting you to a scheduled Zoom meeting.\n\nJoin Zoom Meeting\n"
        "https://example.zoom.us/j/123\n\nMeeting ID: 123 456 7890\nPasscode: 55\n\nOne tap mobile\n"
        "+15550100,,1234567890# US",
        f"{'_' * 80}\nMicrosoft Teams Tarvitsetko apua?<https://aka.ms/JoinTeamsMeeting>\n"
        f"Liity kokoukseen<https://teams.example.com/l/meetup-join/1>\nTunnuskoodi: r7\n{'_' * 80}",
        "Join with Google Meet: https://meet.google.com/abc\n\nJoin by phone\n+1 555-0100 PIN: 12#",
    ],
)
def test_joining_instructions(block):
    first, *found, last = zones(f"{POINT}\n\n{block}\n\nBring the estimates with you.")
    assert (first, set(found), last) == ("prose", {"joining instructions"}, "prose")


def test_a_link_that_the_writer_gives_is_no_meeting_block():
    assert set(zones("Join the meeting at https://example.zoom.us/j/1 if you can.\nPasscode: 55")) == {
        "prose"
    }


@pytest.mark.parametrize(
    "notice",
    [
        "[like]\tAda Renner reacted to your message:",
        "[heart]  Ada Renner hat auf Ihre Nachricht reagiert:",
        "arenner left a comment (choir/plans#5)",
        "@arenner commented on this pull request.",
        "##- Please type your reply above this line -##",
    ],
)
def test_a_line_of_a_tracker_or_a_reaction(notice):
    assert zones(notice) == ["notice"]


def test_gmails_reaction_in_any_language():
    assert zones("🎉\n\nAda Renner a réagi depuis Gmail\n<https://example.com/about>") == [
        "prose",
        "notice",
        "notice",
    ]


@pytest.mark.parametrize(
    "trailer", ["Acked-by", "[Ada] Reviewed-by", "AR: Tested-by", "Reported-and-tested-by"]
)
@pytest.mark.parametrize("above", ["", "Looks good.\n\nThanks,\nAda\n\n"])
def test_a_review_trailer_is_never_folded(above, trailer):
    assert zones(f"{above}{trailer}: Ada Renner <ada@example.org>")[-1] == "prose"


@pytest.mark.parametrize(
    "log",
    [
        "[    0.000000] Booting the board on the first core\n[    0.100000] random: fast init done",
        "ada@barn:~/choir$ make tickets\nScanning the seats of target hall\nBuilt target hall",
        "if hall.is_free(day):\n\n    book(hall)\n\nwhile is_waiting():\n\n    sleep(1)",
        "Bo Ek (2):\n  hall: book it for the second Saturday\n  piano: have it tuned in the spring",
        "sudo apt-get install tuner",
    ],
)
def test_logs_and_sessions_are_not_prose(log):
    first, *found, last = zones(f"This is what I get:\n\n{log}\n\nWhat do you make of that?")
    assert (first, set(found), last) == ("prose", {"code"}, "prose")


def test_words_between_two_listings_stay_prose():
    text = (
        "book(hall);\n\nand now the barn:\n\nbook(barn);\nso all that you need to do is to call\npay(rent);"
    )
    assert zones(text) == ["code", "prose", "code", "prose", "code"]


def test_numbered_links_are_no_code():
    assert set(zones(f"{POINT}\n\n[1]: https://example.org/hall\n[2] - https://example.org/barn")) == {
        "prose"
    }
