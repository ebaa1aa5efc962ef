"""No format holds a sentence that its reader was not shown, and each names its sources."""

import re
from dataclasses import replace
from html import unescape

import pytest
from selectionbuilder import conversation

from fqgview import api, paths
from fqgview.analysis.length import Length
from fqgview.export.formats import render
from fqgview.export.html.printable import printable
from fqgview.plugins import Kind, installed
from fqgview.present.selection import Selection
from fqgview.text.words import words
from fqgview.userdata.annotations import Annotations

FOR_PEOPLE = [*(name for name in installed(Kind.EXPORTER) if name != "jsonl"), "pdf"]
WITH_NOTES = [name for name in FOR_PEOPLE if name not in ("svg", "dot", "graphml")]


def exported(format, *selections):
    return (
        "".join(map(str, printable(selections).parts))
        if format == "pdf"
        else "".join(render(format, selections))
    )


def phrases(text):
    found = words(text)
    return set(zip(found, found[1:], found[2:], found[3:], found[4:], strict=False))


def readable(document):
    return unescape(re.sub(r"<[a-z/][^<>@]*>|\\l", " ", document))


@pytest.fixture
def analyses():
    with api.open_mail(paths.resource("demo")) as demo:
        return [api.analyse(each) for each in demo.conversations()]


def test_no_format_holds_more_than_the_brief_and_the_summary(analyses):
    for analysis in analyses:
        graph = analysis.graph
        for length, with_brief in (("1", False), ("1", True), ("30%", True)):
            selection = replace(Selection.of(analysis, Length.parse(length)), with_brief=with_brief)
            allowed = " ".join([graph.subject, *(graph.sentences[i].text for i in sorted(selection.shown))])
            rest = set().union(*(phrases(sentence.text) for sentence in graph.sentences)) - phrases(allowed)
            for format in FOR_PEOPLE:
                assert not phrases(readable(exported(format, selection))) & rest, format
                if rest and format != "dot":  # Which has only first words.
                    assert phrases(readable(exported(format, replace(selection, whole_thread=True)))) & rest


def test_every_format_for_reading_holds_the_whole_summary_and_the_brief(analyses):
    for analysis in analyses:
        for length in "1", "60%":
            selection = Selection.of(analysis, Length.parse(length))
            wanted = selection.selected | (selection.brief.sentences if selection.brief else set())
            texts = (analysis.graph.sentences[index].text for index in wanted)
            expected = set().union(*(phrases(text) for text in texts if "//" not in text))
            for format in "text", "markdown", "html", "pdf":
                assert expected <= phrases(readable(exported(format, selection))), format


@pytest.mark.parametrize("format", [*WITH_NOTES, "graphml"])
def test_the_whole_thread_is_a_choice(format):
    assert "Left out." not in exported(format, conversation())
    assert "Left out." in exported(format, replace(conversation(), whole_thread=True))


@pytest.mark.parametrize("format", installed(Kind.EXPORTER))
def test_every_format_cites(format):
    selection = conversation()
    first = replace(selection.graph.posts[0].message, sources=("/mail/Inbox",))
    graph = replace(
        selection.graph, posts=(replace(selection.graph.posts[0], message=first), *selection.graph.posts[1:])
    )
    text = exported(format, replace(selection, analysis=replace(selection.analysis, graph=graph)))
    for fact in "2025-03-03", "ada@example.org", "bo@example.org", "a@example.org", "Inbox":
        assert re.search(rf"\b{fact}", text), fact


@pytest.mark.parametrize("format", WITH_NOTES)
def test_pins_drops_and_notes(format):
    marks = Annotations(pinned=frozenset({1}), dropped=frozenset({2}), notes={1: "Ask counsel", 2: "Private"})
    text = exported(
        format, replace(Selection.of(conversation().analysis, Length.parse("1"), marks), private=True)
    )
    assert text.index("When?") < text.index("Left out.") < text.index("Ask counsel")
    assert "Private" not in text


@pytest.mark.parametrize("format", ["html", "markdown", "text", "chronology", "pdf"])
def test_a_document_names_its_search(format):
    assert "Search: from:ada hall" in exported(format, replace(conversation(), query="from:ada hall"))
