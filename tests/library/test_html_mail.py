"""HTML is searched by the words that its reader sees."""

import pytest
from htmlbuilder import HIDING, html_mail
from mailbuilder import mail, mbox, quoted, write

from fqgview.library.library import Library

OFFER = "The library offers us its reading room on Tuesdays, from seven until ten, for no rent at all."


def opened(folder, *mails):
    library = Library([write(folder, {"Inbox": mbox(*mails)})])
    library.refresh()
    return library


def holds(folder, letters):
    return any(letters in path.read_bytes() for path in folder.iterdir())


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
