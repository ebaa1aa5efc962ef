"""The text of attachments is searched, after the first index and without endangering it."""

import gzip

import pytest
from filebuilder import encrypted_pdf, pdf, with_files, word_file
from mailbuilder import mail, mbox, write

from fqgview.cli import main
from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search.query import parse
from fqgview.mail import file_text
from fqgview.present import matches
from fqgview.services import searching

SURVEY = "The surveyor found asbestos in the boiler room."
REPORT = with_files("Here is the report.", {"survey.pdf": pdf(SURVEY)}, subject="Report", id="1@x", date=9)


def indexed(folder, files):
    library = Library([write(folder, files)])
    library.refresh()
    return library


def found(library, query):
    return [row.subject for row in library.rows(searching.every_match(library, query))]


def notes(library, query):
    return searching.find(library, query, None, Sort.DATE, True).notes


@pytest.mark.parametrize(
    ("name", "content", "media_type"),
    [
        ("a.PDF", pdf(SURVEY), "application/octet-stream"),
        ("scan", pdf(SURVEY), "application/pdf"),
        ("a.docx", word_file(SURVEY), "application/octet-stream"),
        ("a.docx", word_file("See the table.", cell=SURVEY), "application/octet-stream"),
        ("a.docx", word_file("See below.", footer=SURVEY), "application/octet-stream"),
        ("a.txt", SURVEY.encode("utf-16"), "text/plain"),
        ("a.csv", SURVEY.encode("cp500"), "text/csv; charset=cp500"),
    ],
    ids=["pdf", "unnamed pdf", "docx", "table", "footer", "Notepad", "declared charset"],
)
def test_a_word_that_is_only_in_a_file_is_found(tmp_path, name, content, media_type):
    with indexed(tmp_path, {"1.eml": with_files("Here.", {name: content}, media_type)}) as library:
        assert found(library, '"boiler room" surveyors') == ["Plans"]


def test_the_words_of_a_query_may_be_spread_over_header_body_and_file(tmp_path):
    with indexed(tmp_path, {"1.eml": REPORT, "2.eml": mail("No asbestos.", subject="Other")}) as library:
        assert found(library, "from:ada report asbestos") == ["Report"]
        assert found(library, "asbestos -boiler") == ["Other"]


@pytest.mark.parametrize("packed", [bytes, gzip.compress], ids=["mbox", "gzip"])
def test_files_are_read_from_stores_of_many_messages(tmp_path, packed):
    mails = [with_files("Here.", {"a.txt": b"word%d" % n}, subject=str(n)) for n in range(4)]
    with indexed(tmp_path, {"box": packed(mbox(*mails))}) as library:
        assert [found(library, f"word{n}") for n in range(4)] == [["0"], ["1"], ["2"], ["3"]]


def test_a_hit_names_the_file_shows_the_passage_and_opens_at_its_message(tmp_path):
    earlier = mail("Is the hall safe?", subject="Report", id="0@x", date=8)
    report = with_files(
        "Here is the report.", {"survey.pdf": pdf(SURVEY)}, parent="0@x", subject="Re: Report", date=9
    )
    with indexed(tmp_path, {"0.eml": earlier, "1.eml": report}) as library:
        conversation = library.conversation(*searching.every_match(library, "asbestos"))
    query, graph = parse("asbestos "), build_graph(conversation.messages)
    assert matches.snippet(query, graph, (), conversation.extras) == f"survey.pdf: {SURVEY}"
    assert (
        graph.sentences[matches.hits(query, graph, conversation.extras).landing].text == "Here is the report."
    )


def test_the_first_index_leaves_files_unread_and_an_empty_result_says_so(tmp_path):
    with indexed(tmp_path, {"1.eml": REPORT}) as library:
        assert notes(library, "asbestos") == ["Not searched yet: 1 attachment."]
        assert notes(library, "from:nobody") == []
        assert not searching.read_some_files((tmp_path,))
        assert library.search("asbestos") and notes(library, "radon") == []


def test_a_broken_or_encrypted_file_costs_only_itself(tmp_path):
    bad = {"cut.pdf": pdf("Radon")[:60], "locked.pdf": encrypted_pdf("Radon"), "blank.pdf": pdf("")}
    files = {**bad, "cut.docx": word_file("Radon")[:900], "good.pdf": pdf(SURVEY)}
    with indexed(tmp_path, {"1.eml": with_files("Here.", files)}) as library:
        assert found(library, "asbestos") == ["Plans"]
        assert notes(library, "radon")[0].startswith("Not searched: 4 attachments")


@pytest.mark.parametrize(
    ("limit", "value", "is_begun"),
    [("MOST_BYTES", 100, False), ("MOST_SECONDS", 0.001, False), ("MOST_CHARACTERS", 20, True)],
)
def test_a_file_is_read_only_within_the_limits(tmp_path, monkeypatch, limit, value, is_begun):
    monkeypatch.setattr(file_text, limit, value)
    with indexed(tmp_path, {"1.eml": REPORT}) as library:
        assert (bool(found(library, "surveyor")), found(library, "boiler")) == (is_begun, [])
        assert library.unread_files() == (0, 1)


def test_a_file_whose_mail_is_out_of_reach_stays_unread(tmp_path):
    with indexed(tmp_path, {"1.eml": REPORT}) as library:
        (tmp_path / "1.eml").unlink()
        assert not library.read_files(0) and library.unread_files() == (1, 0)


def test_a_files_words_are_erased_with_its_mail(tmp_path, home):
    def is_on_disk():
        return any(b"sbesto" in path.read_bytes() for path in home.rglob("*") if path.is_file())

    with indexed(tmp_path, {"1.eml": REPORT, "2.eml": mail("Something else.")}) as library:
        assert found(library, "asbestos") and is_on_disk()
        (tmp_path / "1.eml").unlink()
        library.refresh()
        assert not is_on_disk() and found(library, "else")


def test_a_chronology_has_the_message_whose_file_matches(tmp_path, capfd):
    write(tmp_path, {"1.eml": REPORT})
    assert main(["export", str(tmp_path), "--query=asbestos", "--format=csv"]) == 0
    assert "Here is the report." in capfd.readouterr().out
