"""Where a graph's shapes lie, and that the drawn exports are made of the same."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outlinebuilder import THREADS, analysed, outline, series, thread

from fqgview.analysis.model import Discourse, Status
from fqgview.export.formats import render
from fqgview.present.graph.drawing import GraphDrawing
from fqgview.present.graph.rows import NodeRow
from fqgview.present.graph.shapes import BoxShape, LineShape, TextRun, TextShape
from fqgview.present.graph.style import GraphStyle
from fqgview.present.graph.typeface import Typeface
from fqgview.present.palette import LIGHT
from fqgview.present.selection import Selection

FACE = Typeface(12, lambda bold, small, character: 6 if small else 7)
STYLE = GraphStyle(LIGHT, "#123456", FACE)
LONG = "The hall is free on the second Saturday, but only if somebody fetches the key from the vicar first."


def words(shapes):
    return " ".join("".join(run.text for run in s.runs) for s in shapes if isinstance(s, TextShape))


def with_text(graph, text):
    return replace(graph, sentences=tuple(replace(sentence, text=text) for sentence in graph.sentences))


@pytest.mark.parametrize("width", [300, 430, 1000])
@pytest.mark.parametrize("analysis", THREADS.values(), ids=THREADS)
def test_text_stays_within_its_card_and_clear_of_the_lanes(analysis, width):
    analysis = replace(analysis, graph=with_text(analysis.graph, LONG))
    for length in 5, len(analysis.ranking):
        drawing = GraphDrawing(outline(analysis, length), STYLE, width)
        for number, row in enumerate(drawing.outline.rows):
            card, shapes = drawing.card(number), drawing.row_shapes(number)
            top, bottom = drawing.extent(number)
            for text in (shape for shape in shapes if isinstance(shape, TextShape)):
                end = text.x + sum(FACE.width(run.text, small=text.small) for run in text.runs)
                assert card.x <= text.x and end <= card.x + card.width <= width
                assert 0 < text.y < bottom - top
            lanes = (s for s in shapes if isinstance(s, LineShape) and s.colour == LIGHT.line)
            assert all(x < card.x for line in lanes for x, _ in line.points)
            if width > 300 and isinstance(row.content, NodeRow) and row.content.sentence is not None:
                assert LONG in " ".join(words(shapes).split())


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.text("ab語", min_size=1, max_size=30), min_size=1, max_size=8), st.integers(60, 300))
def test_wrapping_loses_nothing_and_leaves_the_room_asked_for(pieces, room):
    runs = [TextRun("Ada: ", "", bold=True), TextRun(pieces[0], ""), TextRun(" ".join(["", *pieces[1:]]), "")]
    runs = [run for run in runs if run.text]
    lines = ["".join(run.text for run in line) for line in FACE.wrap(runs, room, 99, indent=30, reserve=20)]
    assert "".join(lines).replace(" ", "") == "Ada:" + "".join(pieces)
    assert FACE.width(lines[0]) <= room - 30 and FACE.width(lines[-1]) <= room - 20
    assert all(FACE.width(line) <= room for line in lines)


def test_text_that_is_cut_short_says_so():
    assert FACE.wrap([TextRun("one two three four", "")], 56, 2)[1] == [TextRun("three f…", "")]


def test_the_summary_the_topic_and_a_quote_each_have_their_own_mark():
    graph = thread([None, 0])
    graph = replace(graph, posts=(graph.posts[0], replace(graph.posts[1], message=None)))
    drawing = GraphDrawing(outline(analysed(graph, best=[1], topics=[0, 1]), 1), STYLE, 400)
    first, second = (drawing.row_shapes(drawing.outline.nodes[fragment]) for fragment in (0, 1))
    fills = [{s.fill for s in shapes if isinstance(s, BoxShape)} for shapes in (first, second)]
    assert LIGHT.topic(0) in fills[0] and LIGHT.highlight not in fills[0]
    assert {LIGHT.topic(1), LIGHT.highlight} <= fills[1]
    assert "(as quoted)" in words(second) and "(as quoted)" not in words(first)


def test_a_sentence_brings_what_it_needs_from_its_own_fragment():
    analysis = analysed(thread([None, 0], sentences=3), best=[4])
    analysis = replace(analysis, discourse=Discourse(context={4: (0, 3)}))
    assert words(GraphDrawing(outline(analysis, 1), STYLE, 400).row_shapes(1)) == "P1: Point 3. Point 4."


def test_a_patch_is_named_by_its_subject_and_not_by_its_code():
    analysis = series(2)
    code = tuple(replace(sentence, kind="code") for sentence in analysis.graph.sentences)
    analysis = replace(analysis, graph=replace(analysis.graph, sentences=code))
    assert words(GraphDrawing(outline(analysis, 5), STYLE, 400).row_shapes(1)) == "applied 1/2 Fix part 1"


def test_new_posts_are_marked_on_nodes_and_in_counts():
    analysis = analysed(thread([None, *range(8)]), best=[8])
    assert list(outline(analysis, 1, new=frozenset({6, 7, 8})).nodes) == [0, 6, 7, 8]
    drawn = outline(analysis, 1, new=frozenset(range(2, 9)))
    drawing = GraphDrawing(drawn, STYLE, 400)
    assert [words(drawing.row_shapes(row)) for row in range(3)] == [
        "P0: Point 0.",
        "6 new 7 more: P1, P2, P3 and 4 others",
        "new P8: Point 8.",
    ]


def test_edges_join_the_whole_graph_and_the_selected_ones_stand_out():
    analysis = analysed(thread([None, 0, 1, 0], fragments=2))
    assert GraphDrawing(outline(analysis, 1), STYLE, 400).edge_shapes(range(2)) == []
    drawing = GraphDrawing(outline(analysis, 8), STYLE, 400)

    def rows_touched(colour):
        lines = drawing.edge_shapes(range(8), selected=4)
        return {
            drawing.rows_between(y, y)[0]
            for s in lines
            if s.colour == colour and s.bend
            for _, y in s.points[:1]
        }

    assert rows_touched(LIGHT.muted) == set(range(8))
    assert rows_touched(STYLE.accent) == {2, 3, 4}
    # The line from the last post to the first passes rows that have no part in it.
    assert any(len(line.points) == 2 for line in drawing.edge_shapes(range(5, 6)))


def test_the_picture_follows_the_length_of_the_summary():
    analysis = analysed(thread([None, *range(7)]))
    analysis = replace(analysis, discourse=Discourse(Status.SETTLED, asks=(0,), outcomes=(7,)))

    def texts(selected):
        picture = ElementTree.fromstring("".join(render("svg", [Selection(analysis, frozenset(selected))])))
        return ["".join(text.itertext()) for text in picture.iterfind(".//{*}text")]

    assert "2 more: P1, P2" in texts({3}) and "P1: Point 1." not in texts({3})
    assert "P1: Point 1." in texts(range(8))
