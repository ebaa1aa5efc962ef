from datetime import datetime, timedelta
from email.utils import format_datetime

import pytest
from mailbuilder import mail, mbox, write

from fqgview.graph.build import build_graph
from fqgview.library.library import Library

BO = "Bo Ek <bo@example.org>"
TEXT = "The hall costs ninety pounds for the whole evening, and the caretaker wants a deposit by Friday."
LEGAL = (
    "This message is confidential and meant only for the addressee. If it reached you in error, please "
    "notify the sender and delete it, since any further use or disclosure is prohibited."
)


@pytest.fixture
def sizes(tmp_path):
    def of(*mails, workers=1):
        with Library([write(tmp_path, {"box": mbox(*mails)})]) as library:
            library.refresh(workers=workers)
            return sorted(len(row.message_keys) for row in library.rows(library.search()))

    return of


@pytest.mark.parametrize(
    "headers", [{"X-GM-THRID": "17"}, {"Thread-Index": "A" * 30 + "=="}, {"References": "<gone@x>"}]
)
def test_joined_by_headers(sizes, headers):
    assert sizes(mail("One.", headers=headers), mail("Two.", subject="Other", headers=headers)) == [2]


def test_joined_by_quotation_under_another_subject(sizes):
    assert sizes(mail(TEXT, date=9), mail(f"> {TEXT}\n\nI paid.", sender=BO, subject="Money", date=10)) == [2]


def test_joined_by_quoting_the_same_absent_message(sizes):
    assert sizes(*(mail(f"> {TEXT}\n\nView {n}.", subject=f"View {n}", date=n) for n in (1, 2))) == [2]


@pytest.mark.parametrize("workers", [1, 2])
def test_joined_by_quotation_where_the_headers_name_an_absent_parent(sizes, workers):
    def pair(n):
        text = " ".join(f"word{n}x{k}" for k in "abcdefghijklmnopqrstuvwxyz") + " and so on, as we said it."
        reply = mail(f"> > {text}\n\nYes.", subject=f"Re: {n}", parent=f"gone{n}@x", date=10)
        return mail(text, subject=str(n), date=9, headers={"X-Pad": "x" * 9000}), reply

    assert sizes(*(data for n in range(130) for data in pair(n)), workers=workers) == [2] * 130


def test_joined_by_a_reply_prefix_only_when_near_in_time(sizes):
    late = mail("Three.", subject="Re: Plans", date="Mon, 1 Dec 2025 09:00 +0000")
    assert sizes(mail("One.", date=9), mail("Two.", sender=BO, subject="RE: plans", date=10), late) == [1, 2]


def test_where_an_archive_strips_the_prefix_the_subject_joins(sizes):
    threaded = [
        mail(f"Note {n}.", subject="[choir] Hall", id=f"{n}@x", parent="0@x", date=n) for n in range(1, 6)
    ]
    assert sizes(*threaded, mail("Me too.", sender=BO, subject="[choir] Hall", date=9)) == [6]


def test_an_equal_subject_or_boilerplate_joins_nothing(sizes):
    quoting = (mail(f"View {n}.\n\n> Point {n}.\n>\n> {LEGAL}", subject=f"Re: {n}", date=n) for n in (1, 2))
    assert sizes(mail(f"One.\n\n{LEGAL}", date=3), mail(f"Two.\n\n{LEGAL}", date=4), *quoting) == [1] * 4


@pytest.mark.parametrize("id", ["1@x", None])
def test_copies_merge_even_with_a_list_footer(sizes, id):
    copy = mail(f"{TEXT}\n\n____\nchoir mailing list", subject="[choir] Plans", id=id, date=9)
    assert sizes(mail(TEXT, id=id, date=9), copy, copy) == [1]


def test_the_keys_that_read_marks_and_topic_edits_are_stored_under_never_change(tmp_path):
    files = {"box": mbox(mail("Dee Holt wrote:\n> We sing.\n\nYes.", id="1@x", date=9), mail("No.", date=10))}
    with Library([write(tmp_path, files)]) as library:
        library.refresh()
        graphs = [build_graph(library.conversation(id).messages) for id in library.search()]
    assert [post.key[:16] for graph in graphs for post in graph.posts] == [
        "7d65290536851560",
        "r1f919a0d2fb00c0",
        "8eba63cd504c54cc",
    ]


def test_different_messages_with_one_id_stay_apart(sizes):
    assert sum(sizes(mail("We sing.", id="1@x", date=9), mail("We dance.", id="1@x", date=9))) == 2


@pytest.mark.parametrize(
    "body", ["We will not sing.", "We will sing.\n\n" + "_" * 20 + "\nchoir mailing list"]
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_key_stays_when_a_differing_copy_arrives(tmp_path, body, step):
    first, second = [mail("We will sing.", id="1@x", date=9), mail(body, id="1@x", date=9)][::step]
    keys = []
    with Library([tmp_path]) as library:
        for name, data in ("a.eml", first), ("b.eml", second):
            write(tmp_path, {name: data})
            library.refresh()
            messages = [message for id in library.search() for message in library.conversation(id).messages]
            keys += [message.key for message in messages if str(tmp_path / "a.eml") in message.sources]
    assert keys[0] == keys[1] and len({message.key for message in messages}) == 1 + ("not" in body)


@pytest.mark.parametrize("ids", [("1@x", "2@x"), ("1@x", "1@x"), (None, None)])
def test_scans_of_one_second_are_two_messages(sizes, ids):
    def scan(id, content):
        body = f"--b\n\nYour scan.\n--b\nContent-Type: application/pdf; name=scan.pdf\n\n{content}\n--b--"
        return mail(body, id=id, date=9, headers={"Content-Type": "multipart/mixed; boundary=b"})

    assert sizes(*map(scan, ids, ["page 1", "page 2"])) == [1, 1]


def on(day, body, **fields):
    return mail(body, date=format_datetime(datetime(2025, 1, 1) + timedelta(day)), **fields)


@pytest.mark.parametrize("subject", ["", "(no subject)", "[verein] (kein Betreff)", "Sans objet", "<无主题>"])
def test_an_empty_subject_joins_nothing(sizes, subject):
    assert sizes(on(0, "One.", subject=subject), on(1, "Two.", subject=f"Re: {subject}", sender=BO)) == [1, 1]


@pytest.mark.parametrize(
    ("first_to", "reply_to", "expected"),
    [
        ("bo@example.org", "ada@example.org", [2]),
        ("choir@lists.example.org", "choir@lists.example.org", [2]),
        ("me@example.org", "me@example.org", [1, 1]),
        ("cy@example.org", "ada@example.org", [1, 1]),
    ],
)
def test_a_reply_prefix_joins_only_what_its_writer_received(sizes, first_to, reply_to, expected):
    reply = on(1, "Two.", subject="AW: Plans", sender=BO, headers={"To": reply_to})
    assert sizes(on(0, "One.", headers={"To": first_to}), reply) == expected


def test_a_subject_that_several_people_start_on_a_list_joins_nothing(sizes):
    def post(day, name, subject):
        return on(
            day, f"By {name}.", sender=f"{name}@x.org", subject=subject, headers={"To": "l@lists.x.org"}
        )

    assert sizes(post(0, "a", "[l] Help"), post(3, "b", "[l] Help"), post(5, "c", "Re: [l] Help")) == [
        1,
        1,
        1,
    ]


@pytest.mark.parametrize(
    "subject", ["RE: EXTERNAL: Plans", "Externe : RE : Plans", "AW: ***SPAM*** Plans", "RE: External - Plans"]
)
def test_a_gateways_tag_does_not_split_a_conversation(sizes, subject):
    assert sizes(on(0, "One."), on(1, "Two.", subject=subject, sender=BO)) == [2]


@pytest.mark.parametrize(("parent", "day"), [("ja", 0), ("0", 400), ("reply@localhost", 40)])
def test_a_made_up_parent_joins_nothing(sizes, parent, day):
    assert sizes(
        on(0, "One.", parent=parent), on(day, "Two.", subject="Cello", sender=BO, parent=parent)
    ) == [1, 1]


@pytest.mark.parametrize(
    ("day", "subject", "body", "expected"),
    [
        (90, "Cello zu verkaufen", "Abholung um 10:30 Uhr.", [1, 2]),
        (90, "Re: Cello for sale", "Half size.", [1, 2]),
        (1, "Cello for sale", "Half size.", [1, 2]),
        (90, "Deposit", f"> {TEXT}\n\nI paid.", [3]),
        (90, "Deposit (was: Plans)", "I paid.", [3]),
        (1, "[PATCH] Sort the rota", "It was unsorted.", [3]),
    ],
)
def test_a_new_subject_with_no_quote_starts_a_new_conversation(sizes, day, subject, body, expected):
    renamed = on(day, body, subject=subject, sender=BO, id="2@x", parent="1@x")
    answer = on(day + 1, "Good.", subject=f"Re: {subject}", headers={"References": "<1@x> <2@x>"})
    assert sizes(on(0, TEXT, id="1@x"), renamed, answer) == expected


def test_a_patch_series_holds_together_under_a_made_up_parent(sizes):
    subjects = ["[PATCH 1/2] Sort the rota", "[PATCH 2/2] Check timers"]
    assert sizes(*(mail("A fix.", subject=subject, parent="yes", date=9) for subject in subjects)) == [2]


def test_a_reply_whose_program_made_up_its_parent_is_joined_by_its_quote(sizes):
    reply = f"And the keys?\n\n-----Original Message-----\nFrom: Ada\nSubject: Hall hire\n\n{TEXT}"
    renamed = on(1, reply, subject="Hall hire and keys", sender=BO, parent="own.ref@example.org")
    assert sizes(on(0, TEXT, subject="Hall hire"), renamed) == [2]


@pytest.mark.parametrize(("sender", "expected"), [("cy@example.org", [3]), ("ada@example.org", [1, 2])])
def test_a_request_for_comments_takes_unmarked_replies_but_not_its_own_resending(sizes, sender, expected):
    subject = "[choir] [RFC] A new rota"
    first = on(0, "One.", subject=subject, id="first@example.org")
    second = on(1, "Two.", subject=subject, sender=BO, parent="first@example.org")
    assert sizes(first, second, on(2, "Three.", subject=subject, sender=sender)) == expected


@pytest.mark.parametrize(
    ("subject", "day", "expected"),
    [("Moving the spring concert", 1, [2]), ("Moving the spring concert", 9, [1, 1]), ("Help", 1, [1, 1])],
)
def test_on_a_list_a_reply_to_an_absent_message_joins_a_rare_subject(sizes, subject, day, expected):
    reply = on(day, "Two.", subject=f"Re: [choir] {subject}", sender=BO, parent="absent@example.org")
    assert sizes(on(0, "One.", subject=f"[choir] {subject}"), reply) == expected


def test_on_a_list_that_strips_the_prefix_a_short_quote_shows_a_reply(sizes):
    subject = "[choir] Hall keys"
    reply = on(0.1, "On 1 January 2025, Ada wrote:\n> Any ideas?\n\nAsk Cy.", subject=subject, sender=BO)
    marked = on(0.2, "I have them.", subject=f"Re: {subject}", sender="cy@example.org")
    assert sizes(on(0, "They are lost. Any ideas?", subject=subject), reply, marked) == [3]


def test_without_reply_headers_a_series_joins_and_its_versions_stay_apart(sizes):
    def series(version, hour):
        titles = ["Book the hall", "hall: count the seats", "piano: have it tuned"]
        return [mail(TEXT, subject=f"[PATCH {version} {n}/2] {t}", date=hour) for n, t in enumerate(titles)]

    review = mail(
        f"> {TEXT}\n\nGood.", sender=BO, subject="Re: [PATCH v2 1/2] hall: count the seats", date=12
    )
    assert sizes(*series("v1", 9), *series("v2", 11), review) == [3, 4]


@pytest.mark.parametrize(("text", "expected"), [("hall: count the free seats", [2]), ("some patch", [1, 1])])
def test_a_report_under_a_new_subject_stays_with_the_patch_that_it_names(sizes, text, expected):
    patch = mail(TEXT, subject="[PATCH] hall: count the free seats", id="1@x", date=9)
    report = mail(f"We tested {text}.", sender="robot@x.org", subject="Crash at boot", parent="1@x", date=10)
    assert sizes(patch, report) == expected
