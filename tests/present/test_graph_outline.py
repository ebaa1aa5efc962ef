"""Which rows a graph has, whatever the shape of the thread and the length of the summary."""

import pickle
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from outlinebuilder import THREADS, analysed, outline, picture, series, thread

from fqgview.analysis.model import Discourse, Status
from fqgview.present.graph import labels
from fqgview.present.graph.bundles import MOST_TRACKS
from fqgview.present.graph.layout import prepare_layout
from fqgview.present.graph.rows import CountKind, CountRow, NodeRow, TopicRow, is_closer

every_thread = pytest.mark.parametrize("analysis", THREADS.values(), ids=THREADS)
#        0     1  2  3  4  5  6  7  8  9  10 11 12
FORKED = [None, 0, 1, 2, 3, 2, 5, 1, 0, 8, 9, 10, 11]


def lengths(analysis):
    return sorted({0, 1, 3, 10, len(analysis.ranking) // 2, len(analysis.ranking)})


def test_what_lies_between_nodes_is_counted_and_forks_stay():
    assert picture(outline(analysed(thread(FORKED), best=[4, 6]), 2)) == [
        "0",
        " [1 2 7]",
        "  [3]",
        "  4",
        " [5]",
        " 6",
        "[8 9 10 11 12]",
    ]


def test_a_count_says_who_wrote_or_who_had_the_last_word():
    drawn = outline(analysed(thread(FORKED), best=[4, 6]), 2)
    assert labels.count_labels(drawn, drawn.rows[1].content) == [
        "3 more: P1, P2, P7",
        "3 more: P1, P2 and 1 other",
        "3 more: P1 and 2 others",
        "3 more",
    ]
    assert labels.count_labels(drawn, drawn.rows[-1].content) == [
        "5 more, ending with P12 “Point 12.”",
        "5 more, ending with P12",
        "5 more",
    ]


@every_thread
def test_every_post_is_in_exactly_one_place(analysis):
    for length in lengths(analysis):
        rows = [row.content for row in outline(analysis, length).rows]
        firsts = (row for row in rows if not isinstance(row, NodeRow) or row.is_first)
        assert Counter(post for row in firsts for post in row.posts) == Counter(
            range(len(analysis.graph.posts))
        )


@every_thread
def test_a_longer_summary_only_adds_nodes_and_ends_with_all(analysis):
    drawn = [outline(analysis, length) for length in range(len(analysis.ranking) + 1)]
    for shorter, longer in pairwise(drawn):
        assert [fragment for fragment in longer.nodes if fragment in shorter.nodes] == list(shorter.nodes)
        assert len(longer.nodes) - len(shorter.nodes) <= 1
    assert len(drawn[-1].nodes) == len(analysis.graph.fragments)
    assert not any(isinstance(row.content, CountRow) for row in drawn[-1].rows)


@every_thread
def test_following_a_line_up_leads_to_the_post_that_was_replied_to(analysis):
    for length in lengths(analysis):
        rows = outline(analysis, length).rows
        assert all(upper.below == lower.above for upper, lower in pairwise(rows))
        rows = [row for row in rows if row.content.posts]
        for number, row in enumerate(rows):
            if isinstance(row.content, NodeRow) and not row.content.is_first:
                continue
            parent = analysis.graph.posts[row.content.posts[0]].parent
            assert bool(row.above) == (parent is not None)
            if parent is not None:
                upper = next(r for r in reversed(rows[:number]) if r.lane == row.lane - row.forks)
                assert parent in upper.content.posts


@every_thread
def test_the_bundles_hold_each_edge_once_and_no_other(analysis):
    bundles = prepare_layout(analysis).bundles
    drawn = Counter((s, t, s in b.weak) for b in bundles for s in b.sources for t in b.targets)
    assert drawn == Counter((edge.source, edge.target, edge.weak) for edge in analysis.graph.edges)
    used = Counter((b.track, place) for b in bundles if b.track < MOST_TRACKS - 1 for place in b.span)
    assert max(used.values(), default=1) == 1


def test_a_node_shows_its_best_sentence_and_counts_the_rest_of_its_post():
    graph = thread([None], fragments=3, sentences=2)
    (row,) = outline(analysed(graph, best=[3, 2]), 2).rows
    assert (row.content.fragment, row.content.sentence, row.content.more) == (1, 3, 2)
    assert len(outline(analysed(graph, best=[3, 2]), 2, spread=frozenset({0})).rows) == 3


def test_the_ask_the_outcome_and_open_questions_are_tagged_at_any_length():
    discourse = Discourse(
        Status.SETTLED, has_clear_outcome=True, asks=(0,), outcomes=(6,), open_questions=(12,)
    )
    drawn = outline(replace(analysed(thread(FORKED), best=[4]), discourse=discourse), 1)
    tags = {f: labels.landmark(drawn, drawn.rows[row].content) for f, row in drawn.nodes.items()}
    assert tags == {0: "Asked", 4: None, 6: "Ended", 12: "Open"}


def test_an_opened_count_keeps_a_row_that_closes_it():
    analysis = analysed(thread(FORKED), best=[4, 6])
    closed = outline(analysis, 2)
    count = closed.rows[-1].content
    opened = outline(analysis, 2, opened=(count.posts,))
    assert picture(opened)[-6:] == ["close", "8", "9", "10", "11", "12"]
    closer = opened.rows[opened.find(count)].content
    assert is_closer(closer) and closed.rows[closed.find(closer)].content == count
    assert "close" not in picture(outline(analysis, 13, opened=(count.posts,)))


def test_folded_replies_hide_even_summary_sentences():
    drawn = outline(analysed(thread(FORKED), best=[4, 6]), 2, folded=frozenset({1}))
    assert picture(drawn) == ["0", " 1", " [2 3 4 5 6 7]", "[8 9 10 11 12]"]
    assert drawn.rows[2].content.kind is CountKind.FOLDED


def test_topics_head_regions_which_fold_without_breaking_lines():
    analysis = analysed(thread(FORKED), best=[4, 6], topics=[0, 0, 0, 1, 1, 1, 1, 0, 2, 2, 2, 2, 2])
    shown = [row.strip() for row in picture(outline(analysis, 2))]
    assert shown == ["T0", "0", "[1 2 7]", "T1", "[3]", "4", "[5]", "6", "T2", "[8 9 10 11 12]"]
    folded = outline(analysis, 2, folded_topics=frozenset({1}))
    assert folded.rows[folded.row_of_post(4)].content == TopicRow(1, 3, (3, 4, 5, 6))
    assert all(upper.below == lower.above for upper, lower in pairwise(folded.rows))


def test_a_branch_is_laid_out_alone():
    analysis = analysed(thread(FORKED))
    drawn = outline(analysis, 13, among=frozenset({0, 2, 5, 6}), is_branch=True)
    assert picture(drawn) == ["0", "2", "5", "6"]
    assert drawn.row_of_post(8) is None


def test_a_short_series_names_every_patch_with_its_reviews_under_it():
    drawn = outline(series(3, best=[5]), 1)
    assert picture(drawn) == ["0", " 1", "  [4]", " 2", "  5", " 3", "  [6]"]
    patch = drawn.rows[1].content
    assert patch.sentence is None and labels.title(drawn, patch.post) == "1/3 Fix part 1"


def test_a_long_series_names_the_patches_whose_reviews_are_drawn():
    drawn = outline(series(30, best=[40]), 1)
    said = [labels.describe(drawn, row.content) for row in drawn.rows]
    assert said[1] == "Patches 1–9: 5 applied, 4 acked" and said[4].startswith("Patches 11–30: ")
    assert "10/30 Fix part 10 · acked" in said[2] and said[3].startswith("P40")


def test_a_very_deep_thread_needs_no_recursion():
    analysis = analysed(thread([None, *range(4000)]), best=[4000])
    assert pickle.loads(pickle.dumps(prepare_layout(analysis))) == prepare_layout(analysis)
    assert len(outline(analysis, 1).rows) == 3
    assert len(outline(analysis, 4001).rows) == 4001
