"""Web pages and PDF keep the formatting of HTML mail, and none of its markup."""

import pytest
from mailbuilder import multipart
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from selectolax.lexbor import LexborHTMLParser

from fqgview.analysis.model import Options
from fqgview.export.protocol import Content
from fqgview.library.library import Library
from fqgview.services.exporting import ExportedDigest, for_paper, rendered

DOT = "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs="
PAGE = """<h2 onclick="steal()">Prices</h2>
<p class="theirs">The hall is <b>not</b> free on <s>Monday</s> Tuesday,
<span style="color:#d00">sadly</span>.</p>
<p>Please read <a href="https://example.org/rates?a=1&amp;b=2">the rates</a>
and <a href="javascript:steal()">this</a> today.</p>
<ul><li>Bring the chairs.<ul><li>Count them first.</li></ul></li></ul>
<table border="1"><tr><th>Room</th><th>Day</th><th>Night</th></tr>
<tr><td>Hall</td><td></td><td>90</td></tr><tr><td>Annexe</td><td colspan="2">40</td></tr></table>
<p>Here is the plan of the hall.</p><img src="cid:plan" alt="Plan" width="300" height="200">
<p>And here is a picture from the web.</p>
<img src="https://example.org/spy.png" alt="Far away" width="300" height="200">"""


@pytest.fixture
def digest(tmp_path):
    picture = f"Content-Type: image/gif\nContent-ID: <plan>\nContent-Transfer-Encoding: base64\n\n{DOT}"
    (tmp_path / "1.eml").write_bytes(
        multipart("related", f"Content-Type: text/html\n\n{PAGE}", picture, date=9)
    )
    with Library([tmp_path]) as library:
        library.refresh()
        ids = library.search()
    return lambda whole: ExportedDigest(
        (tmp_path,), ids, Options(), "", False, False, 600, whole_thread=whole
    )


@pytest.mark.parametrize("whole_thread", [False, True])
def test_a_web_page(digest, whole_thread):
    text = rendered("html", digest(whole_thread)).decode()
    page = LexborHTMLParser(text).css_first(".post" if whole_thread else ".summary")
    for selector, words in (
        ("p:not(.title) b", "not"),
        ("s", "Monday"),
        (".ink0", "sadly"),
        (".title", "Prices"),
        (".item2", "Count them"),
    ):
        assert words in page.css_first(selector).text(), selector
    assert [(link.text(), link.attributes["href"]) for link in page.css("a.out")] == [
        ("the rates", "https://example.org/rates?a=1&b=2")
    ]
    rows = [[cell.text() for cell in row.css(".cell")] for row in page.css(".data tr")]
    assert rows == [["Room", "Day", "Night"], ["Hall", "", "90"], ["Annexe", "40"]]
    assert page.css_first("[colspan]").text() == "40"
    assert [picture.attributes["src"] for picture in page.css("img")] == [
        f"data:image/gif;base64,{DOT}"
    ] * whole_thread
    assert not any(theirs in text for theirs in ("steal", "theirs", "spy.png", "#d00", "cid:"))


def test_paper(digest, qapp):
    document = QTextDocument()
    printable, _ = for_paper(digest(True), Content.SUMMARY)
    document.setDefaultStyleSheet(printable.style)
    document.setHtml(printable.parts[0])
    assert "the rates <https://example.org/rates?a=1&b=2>" in document.toPlainText()
    assert (
        document.find("Monday").charFormat().fontStrikeOut()
        and document.find("not").charFormat().font().bold()
    )
    red = document.find("sadly").charFormat().foreground().color()
    assert red.red() > 4 * max(red.green(), red.blue())
    assert document.find("Annexe").currentTable().columns() == 3
    assert not document.resource(
        QTextDocument.ResourceType.ImageResource, QUrl(f"data:image/gif;base64,{DOT}")
    ).isNull()
