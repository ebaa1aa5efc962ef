"""Skimming HTML gives the words that rendering it would, or else refuses."""

import pytest
from htmlbuilder import HIDING, html_mail, png
from hypothesis import given, settings
from hypothesis import strategies as st
from mailbuilder import mail, multipart

from fqgview.mail.decode import texts
from fqgview.mail.decode.html.render import render_html
from fqgview.mail.decode.html.skim import skim_html
from fqgview.mail.decode.mime import decode, decode_for_index
from fqgview.text.words import words


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<b>H</b>all <span>re</span><span>hearsal</span>", "Hall rehearsal"),
        ("<div>a</div><div>b<br>c</div><div><br></div><div>d</div>", "a\nb\nc\n\nd"),
        ("<p class=MsoNormal>a</p><p class=MsoNormal>&nbsp;</p><p class=MsoNormal>b</p>", "a\n\nb"),
        ("a<blockquote>b<br>c<blockquote>d</blockquote></blockquote>e", "a\n\n> b\n> c\n\n> > d\n\ne"),
        ('a<blockquote style="border:none">b</blockquote>', "a\n\nb"),
        ('<a href="https://example.org/?a&amp;b">the plan</a>', "the plan <https://example.org/?a&b>"),
        ('<a href="https://example.org/">example.org</a>', "example.org"),
        ("<pre>a\nb</pre>", "a\nb"),
        ("1 &lt;q&gt; 2&nbsp;&amp;amp; caf&eacute;", "1 <q> 2 &amp; café"),
        ("<title>a</title><style>p {color: navy}</style><!-- b > c --><script>d</script>e", "e"),
        ('a<div class="gmail_signature">Ada</div>', "a\n--\nAda"),
    ],
)
def test_the_words_keep_their_lines_and_quotes(html, text):
    assert skim_html(html) == text


@pytest.mark.parametrize(
    "hiding",
    [
        *HIDING,
        '<p style="&#100;isplay:none">{}</p>',
        '<p style="d\\69splay/**/:none">{}</p>',
        '<style>p {{ overflow: hidden }}</style><p style="height:0">{}</p>',
        '<span style="font-size:40%"><span style="font-size:40%">{}</span></span>',
        '<body text="#999"><p style="background:#999">{}</p>',
        '<p title="a>b" hidden>{}</p>',
        '<p a"b="c d=" style="display:none">{}</p>',
        '<pre><b style="color:\nwhite">{}</b></pre>',
        '<p style="font-family:\'a\n;display:none">{}</p>',
    ],
)
def test_html_that_hides_text_is_left_to_rendering(hiding):
    html = "<div>We meet.</div>" + hiding.format("Pay.")
    assert (render_html(html)[1], skim_html(html)) == ("Pay.", None)


TAGS = "a b blockquote br div font head hr li object p pre span sup svg table td textarea tr ul xmp"
ATTRIBUTES = [
    *[""] * 12,
    'href="https://example.org/plan"',
    'class="yahoo_quoted"',
    'class="gmail_signature"',
    "bgcolor=#ccc",
    "color=#aaa",
    *(f'style="{style}"' for style in ("color:#ccc", "font-size:3px", "font-size:50%", "white-space:pre")),
]
TAG = st.sampled_from(TAGS.split())
PIECE = st.one_of(
    st.sampled_from(["hall", "piano ", " é", "\n", "&nbsp;", "&lt;b&gt;", "<", ">", "<!--", "-->", '"']),
    st.builds("<{} {}>".format, TAG, st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, TAG),
)


@settings(max_examples=500, deadline=None)
@given(st.lists(PIECE, max_size=25).map("".join))
def test_any_html_that_is_skimmed_hides_nothing_and_keeps_its_words(html):
    if (skimmed := skim_html(html)) is not None:
        body, unseen = render_html(html)
        assert (unseen, sorted(words(skimmed))) == ("", sorted(words(body.text)))


HTML = "Content-Type: text/html\n\n<p>The <b>hall</b> is free.</p>"
PICTURE = "Content-Type: image/png\nContent-Disposition: inline\n\nx"
MAILS = {
    "alone": (html_mail("<ol><li>The <s>hall</s></li></ol>", id="1@x"), True),
    "with its picture": (html_mail('See <img src="cid:a%20b">', pictures={"a b": png(9, 9)}, id="1@x"), True),
    "beside its plain version": (multipart("alternative", "\nThe hall is free.", HTML, id="1@x"), True),
    "above a footer": (multipart("mixed", HTML, "\nThe choir's list", id="1@x"), True),
    "beside another text": (multipart("alternative", "\nPay the invoice today.", HTML, id="1@x"), False),
    "above a loose picture": (multipart("mixed", HTML, PICTURE, id="1@x"), False),
    "in an attached message": (
        multipart("mixed", f"Content-Type: message/rfc822\n\n{HTML}", id="1@x"),
        False,
    ),
    "with a pasted picture": (html_mail('See <img src="data:image/png;base64,AAAA">', id="1@x"), False),
    "with no words": (html_mail('<img src="cid:a">', pictures={"a": png(9, 9)}, id="1@x"), False),
    "with no Message-ID": (html_mail("The <b>hall</b>"), False),
    "absent": (mail("The hall", id="1@x"), False),
}


@pytest.mark.parametrize(("data", "is_put_off"), MAILS.values(), ids=MAILS)
def test_a_stored_message_is_rendered_to_the_decoded_message(data, is_put_off):
    ((indexed, stored),) = decode_for_index([data])
    assert (bool(stored.parts), stored.rendered(), stored.skimmed()) == (is_put_off, decode(data), indexed)


def test_html_that_fails_when_it_is_opened_shows_its_words(monkeypatch):
    ((_, stored),) = decode_for_index([html_mail("The <b>hall</b>", id="1@x")])
    monkeypatch.setattr(texts, "read_html", lambda *_: 1 / 0)
    shown = stored.rendered()
    assert (shown.body, len(shown.flaws)) == ("The hall", 1)
