"""Software's words are folded, in each program's wording and language, and people's words are not."""

import pytest
from mailbuilder import graph_of, mail, said

POINT = "The hall is free on the second Saturday in May."
LINK = "<https://example.com/a>"
SPAM_TABLE = f"{'-' * 4} {'-' * 22} {'-' * 50}\n 5.2 SPF_FAIL               SPF: no match"


def words_said(text):
    return " ".join(said(graph_of(mail(text)))).split()


@pytest.mark.parametrize(
    "below",
    [
        "Sent from AOL on Android",
        f"Sent with HEY {LINK}",
        f"Sent from Quillpost {LINK}",
        "Sent from Quillpost for iOS",
        "Sent with Proton Mail secure email.",
        f"Yahoo Mail: Suchen, organisieren, erobern {LINK}",
        f"Yahoo Mail : Recherchez, organisez, maîtrisez {LINK}",
        "Gesendet mit der GMX Mail App",
        "Envoyé avec Spark",
        f"Outlook für Android herunterladen {LINK}",
        f"Einladung von Google Kalender {LINK}\n\nWenn Sie sie weiterleiten, kann jeder antworten.",
        f"Invitation de Google Agenda {LINK}\n\nLe transfert de cette invitation permet de répondre.",
        "Guests\nBo Ek - organizer\n\nYes No Maybe\n\nInvitation from Google Calendar",
        "You can view, comment on, or merge this pull request online at:\n\n  https://example.com/pull/3\n\n"
        "-- Commit Summary --\n\n  * I forgot the piano\n\n-- Patch Links --\n\nhttps://example.com/3.diff",
        "- Seating plan for May.html << File: Seating plan for\nMay.html >>",
        "Note: forwarded message attached.",
        "[auto build test ERROR on hall/main]\n\nurl:    https://example.com/a\ncompiler: gcc-14\n\n"
        "If you fix the issue, kindly add following tags\n| Closes: https://example.com/b",
        "Branches: seats to main\nAuthor: Ada Renner\nAssignees: Bo Ek",
        "This email was sent to hall@alias.example from bo@example.org\nClick here to deactivate this alias",
    ],
)
def test_below_the_writers_words(below):
    assert words_said(f"{POINT}\n\n{below}") == POINT.split()


@pytest.mark.parametrize(
    "above",
    [
        "<!--banner-info-->\nThis email was sent to hall@alias.example from bo@example.org.\n"
        "To deactivate this alias copy and paste the url below into your web browser.\n\n"
        "https://example.com/deactivate/1\n<!--banner-info-->",
        "This email was sent to hall@alias.example (Choir) from bo@example.org\n"
        f"Actions: Deactivate {LINK} | Block email {LINK}",
        f"DuckDuckGo removed trackers from Example Mailer. More {LINK}",
        "Forwarded from hall@alias.example by Firefox Relay\n2 email trackers removed",
    ],
)
def test_above_the_writers_words(above):
    assert words_said(f"{above}\n\n{POINT}") == POINT.split()


@pytest.mark.parametrize(
    "text",
    [
        f"Bo Ek (bo@example.org) hat Ihnen eine geschützte Nachricht gesendet.\nLesen {LINK}\n"
        "Microsoft Corporation, One Microsoft Way, Redmond",
        f"Bo Ek (bo@example.org) vous a envoyé un message protégé.\nLire {LINK}\n"
        f"En savoir plus sur Microsoft Purview. {LINK}",
        f"You have received a secure message from Bo Ek.\n\nOpen the message {LINK}\n\nIt will expire.",
        'Software zur Erkennung von "Spam" auf mx.example.org\nhat ihn erkannt.\n\n'
        f"Vorschau: Ich habe den Saal gebucht.\n\n{SPAM_TABLE}",
    ],
)
def test_in_place_of_the_writers_words(text):
    assert words_said(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Bo has sent you a protected message, so look in your other inbox.",
        "Our software takes your newsletter for spam.\n\nCould you look into it?",
        "Guests\n\nBo and Cy are coming on Friday.",
        "Use Google Calendar\n\nIt has all the dates of the rehearsals.",
        "We could meet on Zoom\nhttps://example.org/poll\nhttps://example.org/agenda",
        "Sent from the front office this morning.",
        "Sent from the front desk.",
        f"Sent via WeTransfer {LINK}",
        "I sent you an encrypted email.\nPlease open the message today.",
        "This email was marked as spam, sorry for the delay.",
        "Removed trackers from the website.",
        "Sent with apologies for the delay.",
        "Sent to the printer by Spark Design.",
        "When\n\nThe second Saturday in May suits everybody.",
    ],
)
@pytest.mark.parametrize("above", ["", POINT])
def test_what_a_person_wrote_stays(above, text):
    assert words_said(f"{above}\n\n{text}") == f"{above} {text}".split()


def test_the_writer_may_go_on_below_a_pasted_invitation():
    text = f"{POINT}\n\nInvitation from Google Calendar\n\nLearn more {LINK}\n\nCan you come?"
    assert words_said(text) == f"{POINT} Can you come?".split()


def test_a_spam_report_that_somebody_shows_is_said():
    assert {"filter", "SPF_FAIL"} <= set(words_said(f"My spam filter says:\n\n{SPAM_TABLE}"))


def test_the_form_of_a_git_pull_request_is_code_and_its_description_is_prose():
    form = (
        "The following changes since commit 0a1b2c3d4e5f:\n\n  Release 2.0 (2025-03-01 10:00:00 +0100)\n\n"
        "are available in the Git repository at:\n\n  https://example.com/hall.git tags/seats\n\n"
        "for you to fetch changes up to 5f4e3d2c1b0a:\n\n  Add the seats (2025-03-02 10:00:00 +0100)"
    )
    graph = graph_of(mail(f"Please pull these.\n\n{form}\n\n{'-' * 64}\n{POINT}"))
    assert [s.text for s in graph.sentences if s.kind == "prose"] == ["Please pull these.", POINT]


def test_patchworks_praise_is_folded_and_a_persons_is_not():
    praise = "You are awesome, thank you!"
    assert "awesome," not in words_said(f"{POINT}\n  https://example.com/c/1\n\n{praise}")
    assert "awesome," in words_said(f"{POINT}\n\n{praise}")
