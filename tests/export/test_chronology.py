import csv
import io
from datetime import UTC, datetime
from pathlib import Path

import pytest
from leasematter import ADVICE, ASIDE, IN_ORDER, IRIS, LENA, MATTER, OFFER, OMAR, REFUSAL, SIGNED, THREAT
from mailbuilder import graph_of, mail, write
from selectionbuilder import conversation
from selectolax.lexbor import LexborHTMLParser

from fqgview.cli import main
from fqgview.export.formats import render
from fqgview.present.clocks import post_moments


def parsed(text, **dialect):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **dialect))


@pytest.fixture
def rows(tmp_path, capfd):
    def run(*arguments, mails=MATTER):
        write(tmp_path, {f"{number}.eml": data for number, data in enumerate(mails)})
        assert main(["export", str(tmp_path), "--format", "csv", *arguments]) == 0
        return parsed(capfd.readouterr().out)

    return run


def sentences(rows):
    return [row["sentence"] for row in rows]


def test_a_search_gives_its_sentences_in_true_order_across_threads_and_zones(rows, tmp_path):
    offer, _, threat, *_ = found = rows("--query", "lease")
    assert sentences(found) == IN_ORDER
    assert (offer["date"], offer["utc"]) == ("2025-03-03T23:30:00+09:00", "2025-03-03 14:30:00")
    assert (offer["from"], offer["to"], offer["message_id"]) == (LENA, IRIS, "offer@example.net")
    assert (offer["source"], offer["recovered"]) == (str(Path(tmp_path.name, "0.eml")), "")
    assert (threat["recovered"], threat["from"], threat["to"]) == ("yes", LENA, IRIS)
    assert (threat["date"], threat["utc"], threat["message_id"]) == (
        "2025-03-04T09:15:00",
        "2025-03-04 17:15:00",
        "",
    )
    assert threat["quoted_in"].endswith("forward@example.org") and threat["source"].endswith("2.eml")
    assert [row["time_doubt"] for row in found] == ["", "", "hour uncertain", "", ""]
    assert [row["number"] for row in found] == list("12345")
    assert sorted(found, key=lambda row: row["utc"]) == found


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("lease from:lena", [OFFER, THREAT, SIGNED]),
        ("lease to:lena", [REFUSAL]),
        ("lease after:2025-03-06", [ADVICE, SIGNED]),
        ("lease -from:lena before:2025-03-10", [REFUSAL, ADVICE]),
        ("lease has:recovered", [THREAT]),
        ("canteen OR clause", [ASIDE, ADVICE]),
        ("from:omar subject:notice", [ADVICE]),
    ],
)
def test_each_message_must_meet_the_query_itself(rows, query, expected):
    assert sentences(rows("--query", query)) == expected


def test_a_long_log_shows_only_its_matching_lines(rows, tmp_path, capfd):
    log = [f"    [{n:02}] 0x{n:04x} zone={'<lease>' if n == 9 else 'other'} status=OK;" for n in range(20)]
    mails = [mail("Here is the log:\n\n" + "\n".join(log))]
    assert sentences(rows("--query", "lease", mails=mails)) == [f"[…]\n{log[9]}\n[…]"]
    assert main(["export", str(tmp_path), "--format", "chronology", "--query", "lease"]) == 0
    page = capfd.readouterr().out
    assert "&lt;lease&gt;" in page and "zone=other" not in page


def test_a_message_that_matches_by_its_header_has_a_row_even_with_no_text(rows):
    found = rows(
        "--query",
        "subject:plans",
        mails=[mail("Come at six.", id="a", date=9), mail("", id="b", parent="a", date=10)],
    )
    assert [(row["message_id"], row["sentence"]) for row in found] == [("a", "Come at six."), ("b", "")]


@pytest.mark.parametrize("length", ["1", "50%", "100%"])
def test_with_no_search_the_rows_are_the_selected_sentences(rows, export, tmp_path, length):
    found = sentences(rows("--length", length))
    lines = export(tmp_path, "--length", length)
    assert sorted(found) == sorted(s["text"] for line in lines for s in line["sentences"] if s["selected"])


def test_a_message_forwarded_into_two_threads_is_listed_once(rows):
    again = MATTER[2].replace(b"forward@", b"again@").replace(b"FW: Final notice", b"For the file")
    again = again.replace(b"5 Mar 2025", b"5 Nov 2025").replace(b"Omar, please read this", b"Keep this")
    assert sentences(rows("--query", "lease", mails=[*MATTER, again])) == IN_ORDER


@pytest.mark.parametrize(("hour", "expected"), [("9:30 AM", 9.5), ("11:45 PM", 11.75), ("1:00 AM", 8)])
def test_a_quoted_hour_stays_between_what_it_answers_and_what_quotes_it(hour, expected):
    question = "Who has the key to the storage shed behind the hall?"
    answer = f"On Mon, Mar 3, 2025 at {hour}, Bo <bo@example.org> wrote:\n"
    answer += f"> > {question}\n> The caretaker keeps it in his desk."
    graph = graph_of(
        mail(question, id="a", date=8), mail(f"Thanks.\n\n{answer}", sender=IRIS, parent="a", date=12)
    )
    midnight = datetime(2025, 3, 3, tzinfo=UTC).timestamp()
    assert [(moment.seconds - midnight) / 3600 for moment in post_moments(graph)] == [8, expected, 12]


def history(sender, sent, text):
    return f"\n\n-----Original Message-----\nFrom: {sender}\nSent: {sent}\nSubject: Plans\n\n{text}"


@pytest.mark.parametrize(("quoter", "doubt"), [(IRIS, ""), (OMAR, "hour uncertain")])
def test_a_clock_that_differs_from_the_headers_is_learned_from_other_mail(rows, quoter, doubt):
    question = "Who has the key to the storage shed behind the hall?"
    mails = [
        mail(question, sender=LENA, id="a", date="1 Mar 2025 08:10 -0800"),
        mail(
            "I have." + history(LENA, "Saturday, March 1, 2025 10:10 AM", question),
            **{"sender": IRIS, "parent": "a", "date": "1 Mar 2025 12:00 -0800"},
        ),
        mail(
            "See below." + history(LENA, "Tuesday, March 4, 2025 9:15 AM", THREAT),
            **{"sender": quoter, "subject": "FW: Notice", "date": "5 Mar 2025 10:00 -0800"},
        ),
        mail(SIGNED, subject="Signed", date="4 Mar 2025 08:00 -0800"),
    ]
    found = [
        (row["sentence"], row["utc"], row["time_doubt"]) for row in rows("--query", "lease", mails=mails)
    ]
    assert found == [(THREAT, "2025-03-04 15:15:00", doubt), (SIGNED, "2025-03-04 16:00:00", "")]


def test_a_quote_within_a_quote_is_dated_in_the_zone_of_its_quoters_other_mail(rows):
    inner = "Please advise." + history(OMAR, "Tuesday, March 4, 2025 9:15 AM", THREAT)
    outer = "See below." + history(LENA, "Wednesday, March 5, 2025 9:40 AM", inner)
    mails = [
        mail(outer, sender=IRIS, date="7 Mar 2025 10:00 -0800"),
        mail("Greetings from Osaka.", sender=LENA, subject="Trip", date="1 Mar 2025 10:00 +0900"),
    ]
    assert [row["utc"] for row in rows("--query", "lease", mails=mails)] == ["2025-03-04 00:15:00"]


def test_a_zone_from_summer_is_not_used_in_winter(rows):
    inner = "Please advise." + history(OMAR, "Tuesday, March 4, 2025 9:15 AM", THREAT)
    mails = [
        mail(
            "See below." + history(LENA, "Wednesday, March 5, 2025 9:40 AM", inner),
            date="7 Mar 2025 10:00 -0800",
        ),
        mail("Greetings from the beach.", sender=LENA, subject="Trip", date="1 Aug 2024 10:00 -0700"),
    ]
    assert [row["utc"] for row in rows("--query", "lease", mails=mails)] == ["2025-03-04 17:15:00"]


def test_a_page_numbers_its_rows_states_its_zone_and_names_every_recipient(rows, tmp_path, capfd):
    people = [f"guest{number}@example.org" for number in range(40)]
    rows(mails=[*MATTER, mail("The lease party is on.", date=9, headers={"To": ", ".join(people)})])
    assert main(["export", str(tmp_path), "--format", "chronology", "--query", "lease"]) == 0
    page = LexborHTMLParser(capfd.readouterr().out)
    times = [cell.text(separator=" ") for cell in page.css("td:first-child")]
    assert (
        times[1] == "2 2025-03-03 14:30 UTC" and times[3] == "4 2025-03-04 17:15 UTC hour uncertain recovered"
    )
    assert "Times are in UTC" in page.text() and all(person in page.text() for person in people)


def test_an_undated_message_stands_beside_its_neighbours_or_last(rows):
    mails = [
        mail("Nobody dated the lease.", subject="Loose", id="loose"),
        mail("The lease is drafted.", id="a", date=9),
        mail("The lease has a typo.", id="b", parent="a"),
        mail("The lease on the van is due.", subject="Van", date=10),
    ]
    assert [text.split()[-1] for text in sentences(rows("--query", "lease", mails=mails))] == [
        "drafted.",
        "typo.",
        "due.",
        "lease.",
    ]


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "a;=1+1", 'a;"=1', "a\n=1", "\r=1"]
)
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(text, delimiter):
    table = "".join(render("csv", [conversation(text)]))
    cells = [cell for row in csv.reader(io.StringIO(table, newline=""), delimiter=delimiter) for cell in row]
    assert len(cells) > 3 and not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
