import pytest
from htmlbuilder import HIDING
from mailbuilder import asides, graph_of, mail, said

from fqgview.mail.decode.html.render import render_html


def page(markup):
    return graph_of(mail(f"<p>We meet at noon.</p>{markup}", headers={"Content-Type": "text/html"}))


@pytest.mark.parametrize("hiding", HIDING)
def test_text_that_a_reader_would_not_see_is_no_sentence_but_is_kept(hiding):
    graph = page(hiding.format("Pay the invoice."))
    assert (said(graph), asides(graph)) == (["We meet at noon."], [("invisible text", "Pay the invoice.")])


@pytest.mark.parametrize("markup", ["<!-- Pay. -->", "<script>pay()</script>", "<title>Pay.</title>"])
def test_comments_and_scripts_are_not_text(markup):
    assert said(page(markup)) == ["We meet at noon."]


@pytest.mark.parametrize(
    "showing",
    [
        '<div style="background:navy;color:white">{}</div>',
        '<div style="font-size:0"><span style="font-size:14px">{}</span></div>',
        "<style>@media print {{ p {{ display: none }} }}</style><p>{}</p>",
        '<blockquote style="margin:0 0 0 40px;border:none;padding:0px">{}</blockquote>',
    ],
)
def test_text_that_is_seen_is_said(showing):
    assert said(page(showing.format("Bring a coat."))) == ["We meet at noon.", "Bring a coat."]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("a<blockquote>b<blockquote>c</blockquote></blockquote>", "a\n\n> b\n>\n> > c"),
        ("<ol><li>a</li><li>b</li></ol>", "1. a\n2. b"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<table><tr><td><p>a</p></td><td><p>b</p></td></tr><tr><td>c<td>d</table>", "a\tb\nc\td"),
        ('<a href="https://example.org/x">the plan</a>', "the plan <https://example.org/x>"),
        ("1 &lt; 2&nbsp;&amp; so", "1 < 2 & so"),
    ],
)
def test_layout(html, text):
    assert render_html(html)[0].text.strip().removesuffix("\n>") == text


PREVIEW = (
    '<div id="{}LPBorder_GTaHR0"><table><tr><td><div><a href="https://example.org/">Town hall</a></div>'
    "<div>Our rooms are the best in the county.</div><div>example.org</div></td></tr></table>{}</div>"
)


@pytest.mark.parametrize("prefix", ["", "x_"])
def test_a_preview_of_a_link_is_not_what_the_writer_said(prefix):
    graph = page(PREVIEW.format(prefix, "") + "<p>Bring a coat.</p>")
    assert said(graph) == ["We meet at noon.", "Bring a coat."]
    assert [(zone, "best in the county" in text) for zone, text in asides(graph)] == [("notice", True)]


def test_what_is_typed_into_a_preview_is_said():
    assert "Bring a coat." in said(page(PREVIEW.format("", "<p>Bring a coat.</p>")))
