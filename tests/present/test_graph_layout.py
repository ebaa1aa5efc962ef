"""The graph's lines, layout and zoom on generated threads. networkx is the oracle."""

import random
from dataclasses import replace
from itertools import combinations, pairwise

import networkx as nx
import pytest
from shapebuilder import FACE, SIDE_PANE, THREADS, analysed, lines_of, thread, zoom

from fqgview.graph.model import Edge
from fqgview.mail.message import Person
from fqgview.present.graph.drawing import GraphDrawing
from fqgview.present.graph.look import GraphLook
from fqgview.present.graph.regions import Regions
from fqgview.present.graph.shapes import Area, TextShape
from fqgview.present.graph.sizes import Says
from fqgview.present.graph.tree import Knot, Port, PostTree
from fqgview.present.graph.walks import Walker
from fqgview.present.graph.words import GraphWords
from fqgview.present.palette import LIGHT

every_thread = pytest.mark.parametrize("analysis", THREADS.values(), ids=THREADS)


def generated(seed, size):
    """From a bush to a chain, as replies go to ever more recent posts, and with some edges left out."""
    chance = random.Random(seed)
    reach = chance.choice([1, 2, 3, 6, 20, size])
    parents = [chance.randrange(max(0, n - reach), n) if n else None for n in range(size)]
    graph = thread(parents, fragments=chance.randint(1, 3))
    return analysed(replace(graph, edges=tuple(edge for edge in graph.edges if chance.random() < 0.8)))


def geometries(analysis, room=SIDE_PANE):
    zooming = zoom(analysis)
    fitted = zooming.fitted(room)
    return [fitted, *(zooming.closer(fitted, *step) for step in zooming.steps(fitted)[1:])]


def overlapping(geometry):
    found = []
    for row in geometry.rows:
        for area in (geometry.areas[post] for post in row):
            found += [area for post in geometry.posts_in(area) if area.overlaps(geometry.areas[post])][1:]
    return found


@every_thread
def test_no_two_capsules_overlap_at_any_zoom(analysis):
    for geometry in geometries(analysis):
        assert not any(a.overlaps(b) for a, b in combinations(geometry.areas, 2))


@pytest.mark.parametrize("seed", range(30))
def test_up_to_100_messages_the_first_view_is_whole_and_can_be_read(seed):
    geometry = zoom(analysis := generated(seed, 100)).fitted(SIDE_PANE)
    assert not any(a.overlaps(b) for a, b in combinations(geometry.areas, 2))
    assert all(a.x >= 0 and a.right <= SIDE_PANE[0] and a.bottom <= SIDE_PANE[1] for a in geometry.areas)
    drawing = GraphDrawing(geometry, GraphLook(GraphWords(analysis), FACE, LIGHT))
    sizes = [shape.size for shape in drawing.ground(drawing.area) if isinstance(shape, TextShape)]
    assert len(sizes) == 100 and min(sizes) >= 8


@pytest.mark.parametrize("name", ["chain", "star", "series"])
def test_what_cannot_fit_is_wrapped_and_no_trunk_runs_through_a_capsule(name):
    geometry = zoom(THREADS[name]).fitted(SIDE_PANE)
    assert geometry.arrangement.layout.trunks and geometry.scale >= 0.7
    for line in lines_of(geometry.graph):
        corners = geometry.course(line)[::3]
        for (x0, y0), (x1, y1) in pairwise(corners) if len(corners) > 2 else ():
            stretch = Area(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))
            assert not any(map(stretch.overlaps, geometry.areas))


def test_1500_messages_are_whole_and_zoom_to_text():
    fitted, *_, closest = geometries(generated(3, 1500))
    assert fitted.width <= SIDE_PANE[0] + 1 and fitted.height <= SIDE_PANE[1] + 1
    assert closest.detail.says is Says.SENTENCES and not overlapping(fitted) and not overlapping(closest)


@pytest.mark.parametrize("seed", range(8))
def test_a_reply_is_one_row_below_its_parent_which_is_centred_over_its_replies(seed):
    graph = (analysis := generated(seed, 40)).graph
    layout = zoom(analysis).fitted((9000, 9000)).arrangement.layout
    tree = nx.DiGraph((post.parent, post.index) for post in graph.posts[1:])
    assert dict(enumerate(layout.row)) == nx.shortest_path_length(tree, 0)
    for post in tree:
        if middles := [layout.x[reply] for reply in tree[post]]:
            assert middles == sorted(middles)
            assert layout.x[post] == pytest.approx((middles[0] + middles[-1]) / 2)


@pytest.mark.parametrize("seed", range(8))
def test_the_lines_stand_for_every_edge_once(seed):
    graph = generated(seed, 40).graph

    def fragments(port):
        return graph.posts[port.post].fragments if port.fragment is None else [port.fragment]

    lines = lines_of(graph)
    drawn = [(a, b) for line in lines for a in fragments(line.answer) for b in fragments(line.answered)]
    assert sorted(drawn) == sorted(graph.to_networkx().edges)


def test_edges_to_a_whole_message_are_one_line_and_a_knot_counts_answering_messages():
    graph = thread([None, 0, 0, 0], fragments=2)
    assert [line[:2] for line in lines_of(graph)] == [(Port(n), Port(0)) for n in (1, 2, 3)]
    edges = tuple(
        Edge(source, target, "above") for source, target in ((2, 0), (2, 1), (4, 1), (5, 1), (7, 1))
    )
    tree = PostTree.of(replace(graph, edges=edges))
    assert tree.lines[1, 0][0][:2] == (Port(1, 2), Port(0)) and tree.knots == {0: Knot(Port(0, 1), 3)}


@pytest.mark.parametrize("seed", range(4))
def test_keys_follow_edges_and_reach_every_cell(seed):
    graph = (analysis := generated(seed, 40)).graph
    network, geometry = graph.to_networkx(), zoom(analysis).fitted(SIDE_PANE)
    for fragment in network:
        assert Walker(graph).up(fragment) in (list(network.successors(fragment)) or [None])
        assert Walker(graph).down(fragment) in (list(network.predecessors(fragment)) or [None])
    along = nx.DiGraph((f, Walker(graph).along(f, 1, geometry) or 0) for f in network)
    assert nx.is_strongly_connected(along) and len(along) == len(network)


@every_thread
def test_every_cell_can_be_pointed_at(analysis):
    geometry = zoom(analysis).fitted(SIDE_PANE)
    for port in (Port.of(analysis.graph, each.index) for each in analysis.graph.fragments):
        assert geometry.port_at(geometry.area_of(port).centre) == port


@pytest.mark.parametrize("seed", range(4))
def test_each_topic_has_a_label_that_covers_no_capsule_or_label(seed):
    analysis = THREADS[f"random {seed}"]
    geometry, look = zoom(analysis).fitted(SIDE_PANE), GraphLook(GraphWords(analysis), FACE, LIGHT)
    labels = Regions(geometry, look).placed_labels
    assert sorted(label.topic for label in labels) == [0, 1, 2]
    assert not any(a.overlaps(b) for a, b in combinations([*geometry.areas, *(x.area for x in labels)], 2))


def test_the_longest_exchange_is_between_the_same_two_people():
    graph = thread([None, *range(9), 0])
    people = [Person(name, "") for name in "ABABCBCBCAC"]
    graph = replace(graph, posts=tuple(replace(p, author=people[p.index]) for p in graph.posts))
    assert PostTree.of(graph).duels == [[3, 4, 5, 6, 7, 8]]
    assert PostTree.of(replace(graph, posts=graph.posts[:5], edges=())).duels == []


def test_people_with_the_same_initials_or_given_name_are_told_apart():
    people = [Person(name, "") for name in ("Dee Marsh", "Dee Moss", "Moss, Dan (Legal)", "Dee Moss")]
    graph = thread([None, 0, 1, 2])
    graph = replace(graph, posts=tuple(replace(p, author=people[p.index]) for p in graph.posts))
    words = GraphWords(analysed(graph))
    assert [words.tag(post) for post in graph.posts] == ["DMa", "DM", "DMo", "DM"]
    assert [words.given_name(post) for post in graph.posts] == ["DMa", "DM", "Dan", "DM"]
