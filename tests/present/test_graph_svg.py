"""The exported picture."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from shapebuilder import THREADS, analysed, lines_of, thread

from fqgview.export.svg import SvgExporter
from fqgview.present.selection import Selection


def svg(selection):
    return "".join(SvgExporter().render([selection]))


@pytest.mark.parametrize("analysis", THREADS.values(), ids=THREADS)
@pytest.mark.parametrize("length", [1, 30])
def test_every_fragment_and_edge_is_there_at_any_length(analysis, length):
    picture = ElementTree.fromstring(svg(Selection(analysis, frozenset(analysis.ranking[:length]))))
    classes = [element.get("class") for element in picture.iter()]
    lines = lines_of(analysis.graph)
    assert (classes.count("fragment"), classes.count("edge")) == (len(analysis.graph.fragments), len(lines))


def test_it_has_no_sentence_that_the_export_does_not_hold():
    selection = Selection(analysed(thread([None, 0], sentences=2)), frozenset({1}), with_brief=False)
    assert [n for n in range(4) if f"Point {n}." in svg(selection)] == [1]
    assert all(f"Point {n}." in svg(replace(selection, whole_thread=True)) for n in range(4))
