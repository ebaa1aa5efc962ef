"""Seeded properties: a conversation that is written out in any style comes back as its graph."""

import random

import networkx as nx
import pytest
from mailbuilder import write
from threadbuilder import conversation, render

from fqgview.graph.build import build_graph
from fqgview.library.library import Library

SEEDS = range(60)


def opened(folder, mails):
    with Library([write(folder, {f"{number}.eml": data for number, data in enumerate(mails)})]) as library:
        library.refresh()
        return [build_graph(library.conversation(id).messages) for id in library.search()]


def network(graph):
    found = nx.DiGraph((edge.source, edge.target) for edge in graph.edges)
    found.add_nodes_from(range(len(graph.fragments)))
    return found


def holders(graph, paragraph):
    return [fragment for fragment in graph.fragments for _ in range(graph.text_of(fragment).count(paragraph))]


@pytest.mark.parametrize("with_headers", [True, False], ids=["headers", "no-headers"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_known_graph_comes_back(seed, with_headers, tmp_path):
    """Only messages that a reply quotes whole are removed, so that all of the graph can be known."""
    chance = random.Random(seed)
    notes, truth = conversation(chance, always_quotes=not with_headers)
    removed = {note.parent.number for note in notes if note.quotes_all and chance.random() < 0.5}
    present = [note for note in notes if note.number not in removed]
    (graph,) = opened(tmp_path, [render(note, chance.randint(50, 78), with_headers) for note in present])

    place, writer = {}, {}
    for note in notes:
        for paragraph in note.paragraphs:
            (fragment,) = holders(graph, paragraph)
            place[paragraph], writer[paragraph] = fragment.index, note
            assert fragment.hidden == (note.number in removed)
            assert graph.posts[fragment.post].author.name == note.author
    assert sum(len(sentence.text.split()) for sentence in graph.sentences) == len(" ".join(truth).split())
    assert len(graph.posts) == len(notes)
    found = network(graph)
    for paragraph in truth:
        wanted = {place[target] for target in nx.descendants(truth, paragraph)}
        assert nx.descendants(found, place[paragraph]) == wanted


@pytest.mark.parametrize("seed", SEEDS)
def test_with_any_messages_removed_the_graph_is_sound_and_ignores_file_order(seed, tmp_path):
    chance = random.Random(seed)
    notes, _ = conversation(chance)
    present = [note for note in notes if chance.random() < 0.6] or notes
    mails = [render(note, chance.randint(50, 78), with_headers=True) for note in present]
    (graph,) = opened(tmp_path / "one", mails)

    found = network(graph)
    assert nx.is_directed_acyclic_graph(found)
    assert set(nx.transitive_reduction(found).edges) == set(found.edges)
    for note in notes:
        for paragraph in note.paragraphs:
            hidden = [fragment.hidden for fragment in holders(graph, paragraph)]
            assert hidden == [False] if note in present else hidden in ([], [True])

    (other,) = opened(tmp_path / "other", chance.sample(mails, len(mails)))
    assert (other.fragments, other.sentences, other.edges) == (graph.fragments, graph.sentences, graph.edges)
    assert [post.key for post in other.posts] == [post.key for post in graph.posts]
