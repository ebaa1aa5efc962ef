"""Whatever the mail says, a real parser of each format sees the same structure and only text."""

import base64
import hashlib
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import selectionbuilder
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from fqgview.export.formats import render
from fqgview.export.html import printable as paper
from fqgview.export.plain import summary_text
from fqgview.plugins import Kind, installed
from fqgview.present.brief import BriefOutline, BriefPart, Statement
from fqgview.present.pages.rows import Destination
from fqgview.present.patches import Entry, PatchLine
from fqgview.present.selection import Selection
from fqgview.present.wording import credit
from fqgview.text.display import one_line, printable
from fqgview.userdata.annotations import Annotations

STEERING = "\x00\x07\x08\x1b\r\x7f\x85\x9b\u2028\u202e\u2066\udc80\uffff"
PIECES = [
    *STEERING,
    *"\n\t *_`~#|-+=:.()!\"'\\&<>[]$",
    *["<script>x</script>", "<img src=//example.org/a>", "</title>", "]]>", "<!--", "&lt;", "&#27;", "\\N"],
    *["![a](file:///a)", "[a]: b", "https://example.org/*a*", "www.example.org", "a@example.org"],
    *[
        "```",
        "1. ",
        "    ",
        "---",
        "**",
        "word",
        "語",
        "mailto:a",
        "пример.рф",
        "café.com",
        "\\l",
        "\x1b]0;title\x07",
    ],
]
ALL_AT_ONCE = "".join(PIECES)


def for_any_text(test):
    texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(one_line)
    return settings(max_examples=150, derandomize=True, deadline=None)(
        example(ALL_AT_ONCE)(given(texts)(test))
    )


class Briefed(Selection):
    """With a brief that has every sentence, the subject as its focus, and a patch named by it."""

    @property
    def brief(self):
        graph = self.graph
        said = tuple(
            Statement(credit(graph.post_of(sentence)), ((sentence,),)) for sentence in graph.sentences
        )
        patches = (PatchLine(graph.subject, (Entry(graph.subject, Destination(graph.id, "")),)),)
        return BriefOutline(f"In brief: {graph.subject}", (BriefPart("Said", said, patches),))


def conversation(text="Friday", whole_thread=False):
    plain, marks = selectionbuilder.conversation(text), Annotations(frozenset({0}), notes={0: text})
    return Briefed(
        plain.analysis, plain.selected, query=text, whole_thread=whole_thread, annotations=marks, private=True
    )


def exported(format, text, copies=1, whole_thread=False):
    selections = [conversation(text, whole_thread)] * copies
    return (
        "".join(map(str, paper.printable(selections).parts))
        if format == "pdf"
        else "".join(render(format, selections))
    )


def structure(page):
    """Without the graph's lines of text, of which longer text has more. `test_xml` checks those."""
    nodes = LexborHTMLParser(page).css("*")
    return [(node.tag, *node.attributes) for node in nodes if node.tag not in ("text", "tspan")]


def layout(page):
    """Without what text may bring about: line breaks, and links to the web with their targets."""
    for link in LexborHTMLParser(page).css("a"):
        assert link.attributes.keys() <= {"href", "class", "title"}
        assert link.attributes["href"].startswith(("#", "http://", "https://", "mailto:"))
    return [node for node in structure(page) if node[0] not in ("a", "br")]


def test_nothing_that_steers_a_terminal_comes_out_raw():
    hostile = conversation(ALL_AT_ONCE)
    outputs = [
        summary_text(hostile),
        *(exported(f, ALL_AT_ONCE, 1, True) for f in [*installed(Kind.EXPORTER), "pdf"]),
    ]
    assert not set("".join(outputs).replace("\r\n", "\n")) & set(STEERING)


def test_printable():
    assert printable("a\x1b[2J\tb\r\nc\u202ed \u200fשלום") == "a\ufffd[2J\tb\ncd \u200fשלום"
    assert one_line(" a\r\n\u2028b ") == "a b"


def test_jsonl_loses_nothing():
    (line,) = exported("jsonl", ALL_AT_ONCE).splitlines()
    assert json.loads(line)["sentences"][2]["text"] == ALL_AT_ONCE


@for_any_text
def test_markdown(text):
    to_html = MarkdownIt("gfm-like").render
    page, harmless = to_html(exported("markdown", text)), to_html(exported("markdown", "word"))
    assert [n for n in structure(page) if n != ("code",)] == [
        n for n in structure(harmless) if n != ("code",)
    ]
    assert LexborHTMLParser(page).css("blockquote p")[-1].text() == one_line(text)
    assert LexborHTMLParser(page).css_first("h1").text() == one_line(text)


@for_any_text
def test_html(text):
    for format, whole_thread in ("html", False), ("html", True), ("pdf", True), ("chronology", False):
        hostile, harmless = (layout(exported(format, each, 1, whole_thread)) for each in (text, "word"))
        assert hostile == harmless


@pytest.mark.parametrize("whole_thread", [False, True])
def test_html_may_load_nothing_and_its_inner_links_lead_somewhere(whole_thread):
    page = LexborHTMLParser(exported("html", ALL_AT_ONCE, 2, whole_thread))
    policy = page.css_first("meta[http-equiv=Content-Security-Policy]").attributes["content"]
    style = base64.b64encode(hashlib.sha256(page.css_first("style").text().encode()).digest()).decode()
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{style}';")
    anchors = ["#" + node.id for node in page.css("[id]")]
    assert sorted({link.attributes["href"] for link in page.css("[href]:not(.out)")}) == sorted(anchors)
    assert not page.css("script, [src], [style]")


@for_any_text
def test_xml(text):
    for format in "graphml", "svg":
        hostile, harmless = (ElementTree.fromstring(exported(format, t)).iter() for t in (text, "word"))
        # As sets, since longer text wraps into more lines.
        assert {(e.tag, *e.attrib) for e in hostile} == {(e.tag, *e.attrib) for e in harmless}


@pytest.mark.parametrize("format", ["graphml", "svg"])
def test_xml_of_no_conversation(format):
    assert ElementTree.fromstring(exported(format, "", copies=0)).tag.endswith(format)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
@pytest.mark.parametrize(
    "text", [r'\N \G "a" \l b\\', "&lt; &#65; <b>x</b>", "a\\", ALL_AT_ONCE * 200], ids=range(4)
)
def test_dot(text):
    drawn = subprocess.run(
        ["dot", "-Tjson"], input=exported("dot", text, copies=2).encode(), capture_output=True, check=True
    )
    graph = json.loads(drawn.stdout)
    assert (len(graph["objects"]) - graph["_subgraph_cnt"], len(graph["edges"])) == (6, 4)
    (subject,) = (step["text"] for step in graph["objects"][0]["_ldraw_"] if "text" in step)
    assert subject[:100] == one_line(text)[:100]
