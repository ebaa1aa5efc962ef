import pytest
from casefolders import CASES, FOLDER

from fqgview import paths
from fqgview.graph.build import build_graph
from fqgview.graph.model import Said
from fqgview.library.library import Library
from fqgview.text.words import words

FOLDERS = [paths.resource("demo"), *(FOLDER / name / "mail" for name in CASES)]


def with_struck_words(graph, fragment):
    parts = []
    for sentence in map(graph.sentences.__getitem__, fragment.sentences):
        position = 0
        for struck in sentence.struck:
            parts += [sentence.text[position : struck.offset], struck.text]
            position = struck.offset
        parts.append(sentence.text[position:])
    return " ".join(parts)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)
def test_the_blocks_of_a_post_hold_each_word_of_its_body_once_and_in_order(folder):
    with Library([folder]) as library:
        library.refresh()
        graphs = [build_graph(library.conversation(id).messages) for id in library.search()]
    for graph in graphs:
        for post in graph.posts:
            if post.message:
                shown = (
                    with_struck_words(graph, graph.fragments[b.fragment]) if isinstance(b, Said) else b.text
                    for b in post.blocks
                )
                assert words(" ".join(shown)) == words(f"{post.message.body} {post.message.unseen}")
        for sentence in graph.sentences:
            source = sentence.source
            written = graph.posts[source.post].message.body[source.start : source.end]
            remaining = iter(words(written))
            assert all(word in remaining for word in words(sentence.text)), (sentence.text, written)
            assert written[-1] == sentence.text[-1] or sentence.struck
