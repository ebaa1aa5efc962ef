"""The blocks that a card's text is made of."""

import pytest
from htmlbuilder import html_mail, png
from mailbuilder import graph_of, mail

from fqgview.present.formatted.blocks import (
    CodeBlock,
    FoldedAside,
    FoldedQuote,
    Paragraph,
    PlacedPicture,
    Table,
)
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.formatted.recipients import recipients_text
from fqgview.present.formatted.text import Ink
from fqgview.present.links import disguised_site
from fqgview.present.pages.rows import Style
from fqgview.present.pages.thread import thread_cards

BO = "Bo Ek <bo@example.org>"
QUESTION = "Could we borrow the long ladder from the school on Saturday?"
PRICES = (
    "<p>These are the offers.</p><table><caption>Offers in May</caption><tr><th><th>Price<th>Remark"
    "<tr><td rowspan=2>Alder<td>£12<td>They also take the old ones away."
    "<tr><td><td bgcolor=red>Nobody answers the phone there.<tr><td>Birch<td colspan=2>£9 or so</table>"
)


def blocks(*mails, post=-1):
    graph = graph_of(*mails)
    return list(Formatter(graph).post(graph.posts[post]))


def inked(block, ink):
    return [run.text for run in block.text.runs() if ink in run.inks]


def linked(block):
    return [(run.text, run.link) for run in block.text.runs() if run.link]


def grid(table):
    return [(cell.row, cell.column, cell.rows, cell.columns, cell.text.text) for cell in table.cells]


def test_emphasis_and_sentences_are_runs_of_a_paragraph():
    (paragraph,) = blocks(html_mail("We <b>must\n <i>not</i></b> wait. Come on <s>Monday</s> Friday."))
    assert [(run.text, set(run.inks), run.sentence) for run in paragraph.text.runs()] == [
        ("We ", set(), 0),
        ("must ", {Ink.BOLD}, 0),
        ("not", {Ink.BOLD, Ink.ITALIC}, 0),
        (" wait.", set(), 0),
        (" ", set(), None),
        ("Come on ", set(), 1),
        ("Monday", {Ink.STRUCK}, 1),
        (" Friday.", set(), 1),
    ]


def test_headings_and_nested_lists():
    html = (
        "<h2>What to bring</h2><ol type=A><li>some tools,<li>the food<ul><li>bread</ul></ol><p>That is all."
    )
    found = [(b.text.text, b.heading, b.depth, b.marker) for b in blocks(html_mail(html))]
    assert found == [
        ("What to bring", 2, 0, 0),
        ("A. some tools,", 0, 1, 3),
        ("B. the food", 0, 1, 3),
        ("◦ bread", 0, 2, 2),
        ("That is all.", 0, 0, 0),
    ]


def test_cells_stay_under_their_headings():
    _, caption, table = blocks(html_mail(PRICES))
    assert caption.text.text == "Offers in May"
    assert grid(table) == [
        (0, 1, 1, 1, "Price"),
        (0, 2, 1, 1, "Remark"),
        (1, 0, 2, 1, "Alder"),
        (1, 1, 1, 1, "£12"),
        (1, 2, 1, 1, "They also take the old ones away."),
        (2, 2, 1, 1, "Nobody answers the phone there."),
        (3, 0, 1, 1, "Birch"),
        (3, 1, 1, 2, "£9 or so"),
    ]
    assert table.has_header and table.cells[5].fill == "#ff0000"


def test_a_sentence_of_a_table_comes_with_its_row_and_the_headings():
    remarks = [
        f"We think that the {name} offer is fair. It could be a little cheaper for us." for name in "ABC"
    ]
    rows = "".join(f"<tr><td>Alder<td>{remark}" for remark in remarks)
    graph = graph_of(html_mail(f"<table><tr><th>Who<th>Remark{rows}</table>"))
    sentence = next(each.index for each in graph.sentences if "B offer" in each.text)
    (table,) = Formatter(graph).sentences([sentence])
    texts = [cell.text.text for cell in table.cells]
    assert texts[:2] == ["Who", "Remark"] and remarks[1] in texts


def test_a_table_that_only_lays_out_flows_as_text():
    html = "<table><tr><td><table><tr><td>The hall is free.</table><tr><td>Shall we book it?</table>"
    assert [block.text.text for block in blocks(html_mail(html))] == [
        "The hall is free.",
        "Shall we book it?",
    ]


def test_a_recovered_message_keeps_its_table_and_picture():
    quote = f"<blockquote>{PRICES}<img src=cid:a></blockquote>"
    html = f"<p>Thanks for these.</p><p>On 3 March 2025, Bo Ek wrote:</p>{quote}"
    *_, table, picture = blocks(html_mail(html, pictures={"a": png(400, 300)}), post=0)
    assert isinstance(table, Table) and len(table.cells) == 8
    assert picture == PlacedPicture(1, 0, "picture.png", 400, 300)


def test_a_link_shows_its_words_and_loses_its_wrapper():
    wrapped = "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fexample.org%2Fa&reserved=0"
    html = f"<ul><li><a href='{wrapped}'>the plan</a> is <a href='javascript:x()'>here</a> now</ul>"
    (item,) = blocks(html_mail(html))
    assert item.text.text == "• the plan is here now"
    assert linked(item) == [("the plan", "https://example.org/a")]


def test_an_endless_url_is_shortened_and_keeps_its_target():
    url = "https://example.org/track?" + "x1" * 200
    (paragraph,) = blocks(mail(f"You can read all about it at {url} if you would like to."))
    assert linked(paragraph) == [(url[:70] + "…", url)]


@pytest.mark.parametrize(
    ("words", "target", "site"),
    [
        ("https://bank.example/login", "https://other.example/", "other.example"),
        ("Log in at WWW.Bank.Example", "https://bank.example.other.example/", "bank.example.other.example"),
        ("bank.example", "https://bank.example@other.example/", "other.example"),
        ("bank.example", "https://bаnk.example/", "xn--bnk-6cd.example"),
        ("ｂａｎｋ．ｅｘａｍｐｌｅ", "https://other.example/", "other.example"),
        ("help@bank.example", "mailto:help@other.example", "other.example"),
        ("bank.example", "https://www.bank.example/a", ""),
        ("www.bank.example", "https://login.bank.example/", ""),
        ("ada@example.org", "mailto:ada@example.org", ""),
        ("setup.py and notes.txt, e.g. in 1.2", "https://other.example/", ""),
    ],
)
def test_words_that_name_another_site(words, target, site):
    assert disguised_site(words, target) == site


def test_a_disguised_link_is_marked_even_if_its_words_are_split():
    link = "<a href='https://other.example/'>"
    (paragraph,) = blocks(html_mail(f"Log in at {link}bank</a>{link}.example</a> today."))
    assert inked(paragraph, Ink.CAUTION) == ["[leads to other.example]"]


def test_colour_is_kept_where_it_sets_something_apart():
    (all_blue,) = blocks(
        html_mail(
            "<p style='color:#1f497d'>Yes, <font color=red>no</font> hurry, so take all the time you need."
        )
    )
    assert inked(all_blue, Ink.COLOURED) == ["no"]
    question = html_mail(QUESTION, id="1@x", date=9)
    html = f"<blockquote>{QUESTION}</blockquote><p style='color:blue'>Yes, we can have it.</p>"
    _, answer = blocks(question, html_mail(html, sender=BO, parent="1@x", date=10))
    assert inked(answer, Ink.COLOURED) == ["Yes, we can have it."]


def test_pictures_stand_in_place_and_logos_fold_with_the_signature():
    html = (
        "<p>It looks like this:</p><img src=cid:shot width=200><p>What now?</p>"
        "<div class=gmail_signature>Ada Renner<br><img src=cid:logo></div><img src=cid:shot>"
    )
    pictures = {"shot": png(800, 400), "logo": png(90, 30)}
    _, first, _, signature, last = blocks(html_mail(html, pictures=pictures))
    assert (first.attachment, first.width, first.height) == (0, 200, 100)
    assert isinstance(signature, FoldedAside) and signature.blocks[-1].attachment == 1
    assert (last.attachment, last.width) == (0, 800)


def test_a_picture_in_a_quote_folds_with_it():
    pictures, html = {"a": png(400, 300)}, f"<p>{QUESTION}</p><img src=cid:a>"
    reply = html_mail(f"Yes.<blockquote>{html}</blockquote>", pictures=pictures, parent="1@x", date=10)
    _, quote = blocks(html_mail(html, pictures=pictures, id="1@x", date=9), reply)
    assert isinstance(quote, FoldedQuote) and len(quote.pictures) == 1


def test_a_message_that_is_only_a_picture():
    assert blocks(html_mail("<img src=cid:a alt=Map>", pictures={"a": png(9, 9)})) == [
        PlacedPicture(0, 0, "Map", 9, 9)
    ]


@pytest.mark.parametrize(
    ("source", "content", "reason"),
    [
        ("https://example.org/a.png", b"", "not in the mail"),
        ("cid:a", b"<svg xmlns='http://www.w3.org/2000/svg'/>", "damaged or emptied"),
        ("data:image/svg+xml;base64,PHN2Zy8+", b"", "only PNG, JPEG, GIF and BMP are drawn"),
        ("cid:a", png(9000, 9000, rows=1), "over the limit of 50,000,000 pixels in a picture"),
    ],
    ids=["remote", "disguised", "svg", "huge"],
)
def test_a_picture_that_is_not_drawn_is_its_alt_text_and_keeps_its_link(source, content, reason):
    html = f"<a href='https://example.org/go'><img src='{source}' alt='The chart'></a>"
    (line,) = blocks(html_mail(html, pictures={"a": content}))
    assert isinstance(line, Paragraph) and line.text.text == f"[Picture: The chart ({reason})]"
    assert linked(line) == [("Picture: The chart", "https://example.org/go")]


def test_a_diff_is_one_block_with_its_lines_marked():
    diff = "--- a/x.c\n+++ b/x.c\n@@ -1,3 +1,3 @@\n-int a;\n\n+long a;\n end"
    _, code = blocks(mail(f"This fixes it:\n\n{diff}"))
    assert isinstance(code, CodeBlock) and code.is_diff and code.text.text == diff
    assert (inked(code, Ink.DIFF_REMOVED), inked(code, Ink.DIFF_ADDED)) == (["-int a;"], ["+long a;"])


@pytest.mark.parametrize(
    "text", ["+---+---+\n| a | b |\n+---+---+", "-- Found x\n-- Done", "> f(1,\n+ 2,\n+ 3)"]
)
def test_other_lines_with_signs_are_no_diff(text):
    (code,) = blocks(mail(f"```\n{text}\n```"))
    assert not code.is_diff


def test_a_long_log_folds():
    log = "\n".join(f"[INFO] 12:00:{second:02} tick=0x{second:04x}" for second in range(50))
    *_, head, fold, _ = thread_cards(graph_of(mail(f"Here is the log:\n\n{log}")))[0]
    assert (fold.style, fold.note) == (Style.FOLD, "38 more lines")
    assert f"{head.text}\n{fold.folded[0].text}" == log


def recipients(first, second):
    graph = graph_of(
        mail(QUESTION, id="1@x", date=9, headers=first),
        mail("Yes.", sender=BO, parent="1@x", date=10, headers=second),
    )
    return recipients_text(graph, graph.posts[1]).text


def test_who_was_added_or_dropped():
    first = {"To": BO, "Cc": "Cy Marsh <cy@example.org>, dee@example.org"}
    second = {"To": "ADA@example.org", "Cc": "Dee Patel <Dee@example.org>, eli@example.org"}
    assert recipients(first, second) == (
        "To ADA@example.org · Cc Dee Patel, eli@example.org · Added eli@example.org · Dropped Cy Marsh"
    )


def test_nobody_is_dropped_by_a_reply_to_the_list():
    to_list = {"To": "choir@example.org", "List-Id": "<choir.example.org>"}
    assert recipients(to_list, to_list) == "To choir@example.org"
