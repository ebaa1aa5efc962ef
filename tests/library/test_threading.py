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
    assert [post.key for graph in graphs for post in graph.posts] == [
        "7d65290536851560",
        "r1f919a0d2fb00c0cc3e",
        "8eba63cd504c54cc",
    ]


def test_different_messages_with_one_id_stay_apart(sizes):
    assert sum(sizes(mail("We sing.", id="1@x", date=9), mail("We dance.", id="1@x", date=9))) == 2
