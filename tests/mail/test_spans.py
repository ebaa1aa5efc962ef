import pytest
from mailbuilder import mail

from fqgview.mail.decode.mime import decode
from fqgview.mail.message import Picture, SpanKind


def html(markup):
    return decode(mail(markup, headers={"Content-Type": "text/html; charset=utf-8"}))


def spans(message, *kinds):
    found = [span for span in message.spans if not kinds or span.kind in kinds]
    return [(str(span.kind), message.body[span.start : span.end], span.value) for span in found]


@pytest.mark.parametrize(
    ("markup", "kind", "value"),
    [
        ("<b>{}</b>", "bold", ""),
        ('<span style="font-weight:700">{}</span>', "bold", ""),
        ("<em>{}</em>", "italic", ""),
        ("<u>{}</u>", "underline", ""),
        ("<s>{}</s>", "struck", ""),
        ("<del><span style='text-decoration:none'>{}</span></del>", "struck", ""),
        ('<span style="TEXT-DECORATION: line-through">{}</span>', "struck", ""),
        ("<style>.x {{ text-decoration-line: line-through }}</style><span class=x>{}</span>", "struck", ""),
        ("<font color=red>{}</font>", "colour", "#ff0000"),
        ('<span style="color:rgb(31,73,125)">{}</span>', "colour", "#1f497d"),
        ('<span style="background:yellow">{}</span>', "highlight", "#ffff00"),
        ('<font face="Courier New">{}</font>', "monospace", ""),
    ],
)
def test_a_span_covers_just_its_words(markup, kind, value):
    message = html(
        "<br><br><p>Cafe\u0301\u200b &amp;&nbsp;tea," + markup.format(" not\n  now ") + "please.</p>"
    )
    assert message.body == "Café & tea, not now please."
    assert spans(message) == [(kind, "not now", value)]


def test_an_inner_style_interrupts_an_outer_one():
    message = html("<font color=red>Yes <font color=black>or</font> <i>no</i></font>")
    assert spans(message) == [("colour", "Yes", "#ff0000"), ("colour", "no", "#ff0000"), ("italic", "no", "")]


def test_the_colour_that_gmail_gives_to_repeated_text_is_not_the_writers():
    assert html('<span class=im style="color:rgb(80,0,80)">Again.</span>').spans == ()


def test_a_span_runs_over_the_quote_marks_between_its_lines():
    message = html("Hi<blockquote><s>one<br>two</s> three</blockquote>")
    assert spans(message) == [("struck", "one\n> two", "")]


def test_spans_keep_their_words_in_later_parts_and_attached_messages():
    page = "Content-Type: text/html\n\n<p>One</p><p>Two <b>three</b></p>"
    attached = f"Content-Type: message/rfc822\n\nFrom: bo@example.org\n{page}"
    body = f"--b\n\nFirst.\n--b\n{page}\n--b\n{attached}\n--b--"
    message = decode(mail(body, headers={"Content-Type": "multipart/mixed; boundary=b"}))
    assert spans(message) == [("bold", "three", "")] * 2


def test_a_link_has_its_words_and_its_target():
    message = html('See <a href="https://example.org/x" style="color:blue"><u>the plan</u> </a>now.')
    assert message.body == "See the plan <https://example.org/x> now."
    assert spans(message) == [
        ("link", "the plan", "https://example.org/x"),
        ("link_target", "<https://example.org/x>", ""),
    ]


@pytest.mark.parametrize("target", ["javascript:pay()", "file:///etc/passwd", "#top", ""])
def test_only_web_and_mail_addresses_are_links(target):
    message = html(f'<a href="{target}">here</a>')
    assert (message.body, message.spans) == ("here", ())


def test_headings_and_nested_lists():
    message = html("<h2>Jobs</h2><ul><li>Roof<ol><li>Tiles</li></ol></li><li></li></ul>End")
    assert message.body == "Jobs\n\n- Roof\n\n1. Tiles\n\nEnd"
    assert spans(message) == [
        ("heading", "Jobs", "2"),
        ("list_item", "- Roof\n\n1. Tiles", "1"),
        ("list_item", "1. Tiles", "2"),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<ol start=4><li>a<li>b", "4. a\n5. b"),
        ("<ol><li>a<li value=7>b<li>c", "1. a\n7. b\n8. c"),
        ("<ol reversed><li>a<li>b", "2. a\n1. b"),
        ("<ol type=A start=3><li>a", "C. a"),
        ("<ol style='list-style-type:lower-roman' start=14><li>a", "xiv. a"),
        ("10<sup>2</sup> m<sup>-3</sup>", "10² m⁻³"),
        ("2<sup>n</sup> 10<sup>1.5</sup>", "2^n 10^1.5"),
        ('5<span style="vertical-align:super">3</span>', "5³"),
        ("1<sup>st</sup> H<sub>2</sub>O 101<sub>2</sub>", "1st H2O 101₂"),
    ],
)
def test_numbers_keep_their_meaning(markup, text):
    assert html(markup).body == text


def test_the_cells_of_a_table_stay_under_their_headings():
    message = html(
        "<table><tr><td><td>Price<td>Stock<tr><td rowspan=2>Tea<td><td>9<tr><td colspan=2>sold</table>"
    )
    assert message.body == "\tPrice\tStock\nTea\t\t9\n\tsold"
    assert [(text, value) for _, text, value in spans(message)] == [
        (message.body[1:], "3 3"),
        ("Price", "0 1 1 1"),
        ("Stock", "0 2 1 1"),
        ("Tea", "1 0 2 1"),
        ("9", "1 2 1 1"),
        ("sold", "2 1 1 2"),
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td>a<td>b</table>",
        "<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>",
        "<table><tr><td>a<td>b<tr><td>c<td><table><tr><td>d</table></table>",
    ],
)
def test_a_table_that_only_lays_out_has_no_spans(markup):
    assert html(markup).spans == ()


def test_a_remote_picture_is_only_its_description_and_a_tracker_is_nothing():
    message = html(
        'Look:<img src="https://example.org/a.png" alt="The  gable" width=300> so.'
        '<img src="https://example.org/t.gif" width=1 height=1>'
    )
    (span,) = message.spans
    assert (message.body, span.start, span.end, span.kind) == ("Look: so.", 5, 5, SpanKind.PICTURE)
    assert Picture.parse(span.value) == Picture(None, 300, 0, "The gable")
