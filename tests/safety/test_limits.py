"""Each limit, made small, refuses its item or part by name. scripts/limits.py tries them at full size."""

import base64
import gzip

import pytest
from mailbuilder import mail, mbox, write

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.decode.mime import attachment_content, decode
from fqgview.mail.oversize import MessageBuffer
from fqgview.mail.stores.reader import StoreReader

HTML = "Content-Type: text/html\n\n"
NESTED = "".join(f"--b{n}x\nContent-Type: multipart/mixed; boundary=b{n + 1}x\n\n" for n in range(60))
LINES = [f"Point {n} of the plan is number {n} on the list." for n in range(40)]
ANSWERS = "".join(f"> {line}\n\nYes to {n}.\n\n" for n, line in enumerate(LINES))
THREAD = mbox(
    mail("\n".join(LINES), id="1@x", date=9), mail(ANSWERS, parent="1@x", date=10), mail("No.", parent="1@x")
)
PAST = {
    "CONVERSATION_MESSAGES": (2, THREAD),
    "CONVERSATION_CHARACTERS": (1000, THREAD),
    "CONVERSATION_LINES": (30, THREAD),
    "CONVERSATION_WORDS": (100, THREAD),
    "CONVERSATION_SENTENCES": (30, THREAD),
    "CONVERSATION_LINKS": (30, THREAD),
}
PARTS_PAST = {
    "MESSAGE_BYTES": (100_000, "Content-Type: image/png\n\n" + "AAAA\n" * 30_000),
    "TEXT_CHARACTERS": (1000, "\n" + "A line of the log\n" * 100),
    "MARKUP_CHARACTERS": (400, HTML + "<b>x</b>" * 51),
    "ADDRESS_CHARACTERS": (10, "\nHi."),
    "MIME_DEPTH": (50, f"Content-Type: multipart/mixed; boundary=b0x\n\n{NESTED}"),
    "MIME_PARTS": (20, "Content-Type: multipart/mixed; boundary=c\n\n" + "--c\n\nHi.\n" * 30),
    "HTML_DEPTH": (20, HTML + "<div>" * 21),
    "STYLE_RULES": (2, f"{HTML}<style>{'p { color: red }' * 3}</style>"),
    "QUOTE_DEPTH": (2, "\n>>> Deep."),
}
BYSTANDER = mail("All is well.", subject="Other")


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_the_item_is_refused_and_the_rest_is_read(name, tmp_path, monkeypatch, export):
    limit, data = PAST[name]
    monkeypatch.setattr(limits, name, limit)
    assert "Other" in [found["subject"] for found in export(write(tmp_path, {"a": data, "b": BYSTANDER}))]
    assert f"over the limit of {limit:,} " in export.errors


def between_texts(part):
    body = f"--b\n\nBefore it.\n--b\n{part}\n--b\n\nAfter it.\n--b--"
    return mail(body, headers={"Content-Type": "multipart/mixed; boundary=b", "To": "a@x.org, b@x.org"})


@pytest.mark.parametrize("container", [bytes, mbox])
@pytest.mark.parametrize("name", PARTS_PAST)
def test_past_a_limit_the_part_is_refused_and_the_text_is_kept(name, container, tmp_path, monkeypatch):
    limit, part = PARTS_PAST[name]
    monkeypatch.setattr(limits, name, limit)
    (raw,) = StoreReader().read(write(tmp_path, {"a": container(between_texts(part))}) / "a")
    message = decode(raw.data)
    assert message.body.startswith("Before it.") and message.body.endswith("After it.")
    (flaw,) = message.flaws
    assert f"over the limit of {limit:,} " in flaw


@pytest.mark.parametrize("part", [f"{HTML}>>> Deep.", "Content-Type: message/rfc822\n\n\n>> Deep."])
def test_no_part_brings_in_quotes_that_would_stop_the_conversation(part, monkeypatch):
    monkeypatch.setattr(limits, "QUOTE_DEPTH", 2)
    message = decode(between_texts(part))
    assert (message.body, len(message.attachments), len(message.flaws)) == ("Before it.\n\nAfter it.", 1, 1)


def test_a_part_that_was_refused_is_reported_and_its_message_is_exported(tmp_path, monkeypatch, export):
    monkeypatch.setattr(limits, "HTML_DEPTH", 20)
    (found,) = export(write(tmp_path, {"a": between_texts(HTML + "<div>" * 21)}))
    assert [sentence["text"] for sentence in found["sentences"]] == ["Before it.", "After it."]
    assert "over the limit of 20 nested HTML elements" in export.errors


def test_a_text_that_is_too_long_keeps_both_ends_and_can_be_saved_whole(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 10_000)
    text = "It failed.\n" + "A line of the log\n" * 1000 + "Any idea?"
    message = decode(mail(text))
    assert message.body.startswith("It failed.") and message.body.endswith("Any idea?")
    assert len(message.body) < 1000
    assert attachment_content(mail(text), 0).decode().strip() == text


def test_html_whose_styles_are_refused_gives_way_to_its_plain_version():
    parts = f"--b\n\nPlain words.\n--b\n{HTML}<style>p {{ color: {'[' * 5000}</style><p>Rich.\n--b--"
    message = decode(mail(parts, headers={"Content-Type": "multipart/alternative; boundary=b"}))
    assert message.body == "Plain words."
    assert "nested brackets" in message.flaws[0]


@pytest.mark.parametrize("size", [1, 7, 4999, 10**6])
def test_an_attachment_that_was_cut_has_its_size_and_is_never_saved_in_part(size, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 200_000)
    head = "Content-Type: video/mp4; name=a.mp4\nContent-Transfer-Encoding: base64\n\n"
    data = between_texts(head + base64.encodebytes(bytes(171_000)).decode())
    chunked, whole = MessageBuffer(), MessageBuffer()
    whole.add(data)
    for start in range(0, len(data), size):
        chunked.add(data[start : start + size])
    cut = chunked.message()
    assert cut == whole.message() and len(cut) < 1000
    assert decode(cut).attachments[0].size == pytest.approx(171_000, abs=100)
    with pytest.raises(UnreadableError, match="over the limit"):
        attachment_content(cut, 0)


def test_an_archive_that_expands_too_far(tmp_path, monkeypatch, export):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100_000)
    bomb = gzip.compress(mbox(mail("\n" * 1_000_000)))
    assert len(export(write(tmp_path, {"a.gz": bomb, "b": BYSTANDER}))) == 1
    assert "200-fold archive expansion" in export.errors
