import io
import json
from dataclasses import replace

import networkx
import pytest
from mailbuilder import graph_of, mail
from selectionbuilder import conversation

from fqgview import plugins
from fqgview.analysis.analyse import analyse
from fqgview.analysis.length import Length
from fqgview.export.formats import describe, render
from fqgview.export.html.printable import printable
from fqgview.export.plain import summary_text
from fqgview.plugins import Kind, PluginError, installed
from fqgview.present.selection import Selection


def exported(format, *selections):
    return "".join(render(format, iter(selections)))


def test_jsonl():
    line = json.loads(exported("jsonl", conversation()))
    last, first = line["messages"]  # Cy's clock is behind.
    assert first == {
        "id": "m0",
        "message_id": "a@example.org",
        "from": "Ada Friday <ada@example.org>",
        "to": ["Bo Friday <bo@example.org>"],
        "cc": [],
        "bcc": [],
        "date": "2025-03-03T09:00:00+00:00",
        "subject": "Friday",
        "parent": None,
        "replies_to": None,
        "attachments": [],
        "inclusive": True,
        "encrypted": False,
        "sources": ["Friday"],
    }
    assert (last["message_id"], last["parent"], last["replies_to"]) == (None, "m0", "r1")
    assert last["attachments"] == [{"name": "Friday", "media_type": "text/csv", "size": 5}]
    bo = "Bo Friday <bo@example.org>"
    assert line["recovered"] == [
        {
            "id": "r1",
            "author": bo,
            "date": "2025-03-03T10:00:00",
            "parent": "m0",
            "quoted_by": ["m2"],
            "to": [],
            "cc": [],
            "subject": None,
            "forwarded_by": [],
            "may_hold_answers_of": [],
        }
    ]
    assert [list(fragment.values()) for fragment in line["fragments"][:2]] == [
        ["f0", False, "m0", None, "Ada Friday <ada@example.org>", "When? Left out."],
        ["f1", True, None, "r1", bo, "Friday"],
    ]
    assert line["edges"][1] == {"from": "f2", "to": "f1", "basis": "below", "weak": True}
    assert [
        (s["rank"], s["selected"], s["topic"], s["kind"], s["clue_words"]) for s in line["sentences"]
    ] == [
        (2, True, "t0", "prose", ["When"]),
        (3, False, "t0", "prose", []),
        (1, True, "t1", "prose", []),
        (4, True, None, "code", []),
    ]
    assert line["topics"] == [{"id": "t0", "label": "dates"}, {"id": "t1", "label": "Friday"}]


def test_a_selection_takes_the_best_sentences():
    assert Selection.of(conversation().analysis, Length(50)).selected == {0, 2}


def test_plain_text():
    assert summary_text(conversation()) == (
        "Friday\n2 messages and 1 recovered · 3 people · 3 of 4 sentences\n\n"
        "Ada Friday · 2025-03-03 09:00 +0000\n  When?\n\n"
        "Bo Friday · 2025-03-03 10:00 (zone unknown) · known only from a quote by Cy Friday\n  Friday\n\n"
        "Cy Friday · 2025-03-03 08:00 +0000\n  x = 1\n    Friday\n"
    )


def test_summaries_leave_out_what_is_not_selected():
    for text in exported("markdown", conversation()), "".join(map(str, printable([conversation()]).parts)):
        assert "When?" in text and "Left out" not in text and "known only from a quote by Cy" in text


def test_html_can_hold_the_whole_thread_and_its_graph():
    page = exported("html", replace(conversation(), whole_thread=True))
    assert '<span class="marked">When?</span> Left out.' in page
    assert '<a href="#c0f1"><g' in page and 'id="c0f1"' in page


@pytest.mark.parametrize("format", ["markdown", "html", "graphml", "dot", "svg"])
def test_recovered_text_is_marked(format):
    assert "from a quote" in exported(format, conversation())


def test_a_private_graph_declares_its_bcc():
    source = mail("We sing on Friday.", headers={"Bcc": "eve@example.org"})
    selection = replace(Selection.of(analyse(graph_of(source)), Length(100)), private=True)
    assert (
        networkx.read_graphml(io.StringIO(exported("graphml", selection))).nodes["c0f0"]["bcc"]
        == "eve@example.org"
    )


def test_a_digest_is_one_graph_with_distinct_nodes():
    graph = networkx.read_graphml(io.StringIO(exported("graphml", conversation(), conversation("Monday"))))
    assert (len(graph.nodes), len(graph.edges)) == (6, 4)
    assert graph.nodes["c1f1"]["text"] == "Monday"
    assert (graph.nodes["c1f1"]["hidden"], graph.nodes["c1f1"]["quoted_by"]) == (True, "Cy Monday")
    assert graph.edges["c0f2", "c0f1"] == {"basis": "below", "weak": True}


@pytest.mark.parametrize("format", installed(Kind.EXPORTER))
def test_a_conversation_in_which_nothing_is_said(format):
    analysis = conversation("Sealed").analysis
    post = replace(analysis.graph.posts[0], blocks=(), fragments=range(0))
    graph = replace(analysis.graph, posts=(post,), fragments=(), sentences=(), edges=())
    silent = replace(analysis, graph=graph, ranking=(), topics=(), topic_of=(), clues=(), reasons=())
    assert ("Sealed" in exported(format, Selection.of(silent, Length()))) == (
        format not in ("graphml", "csv", "chronology")
    )


class Faulty:
    suffix, content = "../txt", "summary"

    def __init__(self, pieces):
        self.render = lambda selections: pieces()


@pytest.mark.parametrize(
    ("pieces", "fault"), [(lambda: [b"x"], "gave bytes"), (lambda: 1 / 0, "failed: ZeroDivision")]
)
def test_a_faulty_format_is_named(monkeypatch, pieces, fault):
    monkeypatch.setattr(plugins, "create", lambda kind, name: Faulty(pieces))
    with pytest.raises(PluginError, match=f"the exporter 'mine' {fault}"):
        exported("mine", conversation())
    with pytest.raises(PluginError, match="needs a suffix"):
        describe("mine")
