"""HTML is searched by the words that its reader sees, and rendered when its conversation is opened."""

import pytest
from htmlbuilder import HIDING, html_mail
from mailbuilder import mail, mbox, quoted, write

from fqgview.library.library import Library
from fqgview.mail.decode.html import render
from fqgview.mail.message import SpanKind

OFFER = "The library offers us its reading room on Tuesdays, from seven until ten, for no rent at all."


def opened(folder, *mails):
    library = Library([write(folder, {"Inbox": mbox(*mails)})])
    library.refresh()
    return library


def holds(folder, letters):
    return any(letters in path.read_bytes() for path in folder.iterdir())


def test_html_is_rendered_on_opening_even_if_its_file_has_gone(tmp_path, monkeypatch):
    calls, usual = [], render.render_html
    monkeypatch.setattr(render, "render_html", lambda *given: calls.append(given) or usual(*given))
    with opened(tmp_path, html_mail("The <b>re</b>hearsal", id="1@x")) as library:
        (id,) = library.search("rehearsal ")
        assert calls == []
        (tmp_path / "Inbox").unlink()
        (message,) = library.conversation(id).messages
    assert (len(calls), [(s.start, s.end, s.kind) for s in message.spans]) == (1, [(4, 6, SpanKind.BOLD)])


@pytest.mark.parametrize("hiding", HIDING)
def test_invisible_text_is_not_searched(tmp_path, hiding):
    with opened(tmp_path, html_mail("<div>We meet.</div>" + hiding.format("Invoice."), id="1@x")) as library:
        assert (len(library.search("meet ")), library.search("invoice ")) == (1, [])


def test_a_reply_with_no_headers_joins_the_html_that_it_quotes(tmp_path):
    first = html_mail(f"<div>Dear all,</div><div><br></div><div>{OFFER}</div>", id="1@x", date=9)
    reply = mail(f"Yes!\n\n{quoted(OFFER)}", subject="Good news", sender="bo@example.org", id="2@x", date=10)
    with opened(tmp_path, first, reply) as library:
        assert library.counts() == (2, 1)


def test_deleted_html_is_erased_with_its_terms(tmp_path):
    kept = mail("The hall.", subject="Hall", id="2@x")
    with opened(tmp_path, html_mail(f"<ol><li>{OFFER}</ol>", id="1@x"), kept) as library:
        file = library._file
        assert holds(file.parent, b"uesdays")  # Terms share their first letters.
        write(tmp_path, {"Inbox": mbox(kept)})
        library.refresh()
        assert (library._file, library.counts()) == (file, (1, 1))
        assert not holds(file.parent, b"uesdays")
