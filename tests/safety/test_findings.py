"""Inputs on which fuzzing, or the scripts that try limits and disturb indexing, once found a fault."""

import subprocess

from mailbuilder import graph_of, mail, said

from fqgview.mail.decode.mime import decode
from fqgview.mail.stores.mbox import split_mbox

SEPARATOR = b"From ada@example.org Mon Mar  3 09:00:00 2025\n"


def test_a_body_line_that_starts_with_from_does_not_hide_the_separator_below_it():
    first, second = mail("Greetings\nFrom Ada"), mail("Two")
    assert list(split_mbox([SEPARATOR + first + SEPARATOR + second])) == [first, second]


def test_a_lone_bracket_between_recovered_and_known_text():
    known = "The hall costs ninety pounds for the whole evening."
    first = mail(f"Bo Ek wrote:\n> {known}\n\nFine.", parent="0@x", date=9)
    second = mail(f"Bo Ek wrote:\n> book(hall);\n>\n> }}\n>\n> {known}\n\nGood.", parent="0@x", date=10)
    assert said(graph_of(first, second), hidden=True) == ["book(hall);", known]


def test_a_quote_with_initials_below_a_signature_is_no_motto():
    graph = graph_of(mail("Agreed.\n\n--\nAda\nTreasurer\nBE> We sing on Friday."))
    assert said(graph, hidden=True) == ["We sing on Friday."]


def test_a_header_full_of_malformed_encoded_words_costs_nothing_else():
    assert decode(mail("Hello.", headers={"To": " =?a?q?b?=x" * 5000})).body == "Hello."


def test_a_quote_that_looks_like_its_authors_card_is_still_recovered():
    graph = graph_of(mail("Bo Ek wrote:\n> Bo Ek bo@example.org\n\nThanks, noted."))
    assert said(graph, hidden=True) == ["Bo Ek bo@example.org"]


def test_initials_before_an_answer_are_kept():
    question = "Who is going to bring the chairs and the tables on Friday?"
    body = f"See below.\n\nAda Renner wrote:\n> {question}\nBE> I will bring them in my van."
    graph = graph_of(
        mail(question, id="1@x", date=9), mail(body, sender="Bo Ek <b@x>", parent="1@x", date=10)
    )
    assert said(graph) == [question, "See below.", "BE> I will bring them in my van."]


def test_mime_nested_deeply_enough_to_overflow_the_stack_is_survived(tmp_path, program):
    levels = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(14_000))
    (tmp_path / "deep.eml").write_text(f"From: ada@example.org\nSubject: Deep\n{levels}\nHello.")
    (tmp_path / "plain.eml").write_bytes(mail("Hello."))
    done = subprocess.run([program, "index", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "2 messages in 2 conversations\n")
