import pickle
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from selectionbuilder import shaped

from fqgview.present.graph.layout import layout
from fqgview.present.graph.routing import rounded_corners


def tangle(size, seed):
    chance = random.Random(seed)
    return shaped(size, [(n, m) for n in range(1, size) for m in {chance.randrange(n), chance.randrange(n)}])


def diamonds(count):
    sides = ((1, 0), (2, 0), (3, 1), (3, 2))
    return shaped(3 * count + 1, [(3 * n + a, 3 * n + b) for n in range(count) for a, b in sides])


SHAPES = {
    "empty": shaped(0, []),
    "isolated": shaped(30, []),
    "parts": shaped(9, [(2, 0), (3, 1), (7, 6), (8, 2)]),
    "star": shaped(40, [(n, 0) for n in range(1, 40)]),
    "dense": shaped(30, [(a, b) for a in range(15, 30) for b in range(15)]),
    "diamonds": diamonds(20),
    **{f"tangle {seed}": tangle(40, seed) for seed in range(4)},
}


def overlap(one, other):
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in (0, 1))


@pytest.mark.parametrize("shape", SHAPES)
def test_replies_lie_below_and_nothing_covers_a_node(shape):
    graph = SHAPES[shape]
    placed = layout(graph, 150, 50)
    boxes = [(x, y, x + 150, y + 50) for x, y in placed.positions]
    assert len(boxes) == len(graph.fragments)
    assert all(box[0] > 0 < box[1] and box[2] < placed.width and box[3] < placed.height for box in boxes)
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    for edge, route in zip(graph.edges, placed.routes, strict=True):
        reply, answered = boxes[edge.source], boxes[edge.target]
        assert route[0][1] == reply[1] > answered[3] == route[-1][1]
        assert reply[0] < route[0][0] < reply[2] and answered[0] < route[-1][0] < answered[2]
        for (x, y), (to_x, to_y) in pairwise(route):
            assert (x == to_x and to_y < y) or y == to_y
            assert not any(overlap((min(x, to_x), to_y, max(x, to_x), y), box) for box in boxes)


@pytest.mark.parametrize("shape", SHAPES)
def test_lines_run_together_only_to_nodes_with_the_same_replies(shape):
    graph = SHAPES[shape]
    pieces = {}
    for edge, route in zip(graph.edges, layout(graph).routes, strict=True):
        for start, end in pairwise(route):
            fixed = int(start[1] == end[1])
            span = sorted((start[1 - fixed], end[1 - fixed]))
            pieces.setdefault((fixed, start[fixed]), set()).add((edge.target, *span))
    for in_line in pieces.values():
        for (one, start, end), (other, other_start, other_end) in combinations(in_line, 2):
            assert graph.children[one] == graph.children[other] or end <= other_start or other_end <= start


def test_the_fragments_of_a_post_read_like_lines_of_text():
    graph = shaped(8, [(6, 5), (7, 0)])
    posts = (replace(graph.posts[0], fragments=range(7)), replace(graph.posts[1], fragments=range(7, 8)))
    fragments = tuple(replace(fragment, post=fragment.index // 7) for fragment in graph.fragments)
    places = [(y, x) for x, y in layout(replace(graph, posts=posts, fragments=fragments)).positions[:7]]
    assert places == sorted(places)
    assert list(Counter(y for y, _ in places).values()) == [4, 2, 1]


def test_a_chain_runs_straight_down():
    placed = layout(shaped(5, [(n + 1, n) for n in range(4)]))
    assert len({x for x, _ in placed.positions}) == 1
    assert {len(route) for route in placed.routes} == {2}


def test_many_replies_wrap_instead_of_widening_the_drawing():
    assert len({x for x, _ in layout(SHAPES["star"]).positions}) == 4
    assert len({x for x, _ in layout(SHAPES["star"], columns=2).positions}) == 2


def test_thousands_of_stacked_diamonds_give_the_same_picklable_result():
    graph = diamonds(1500)
    assert pickle.loads(pickle.dumps(layout(graph))) == layout(graph)


def test_rounding_never_takes_more_than_half_a_piece():
    assert list(rounded_corners(((0, 100), (0, 0), (6, 0)), radius=8)) == [((0, 8), (0, 0), (3, 0))]
