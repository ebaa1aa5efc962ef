import pytest
from casefolders import CASES, FOLDER, WAITING

from fqgview import paths
from fqgview.graph.build import build_graph
from fqgview.graph.model import Said
from fqgview.library.library import Library
from fqgview.text.words import words

FOLDERS = [paths.resource("demo"), *(FOLDER / name / "mail" for name in CASES if name not in WAITING)]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)
def test_the_blocks_of_a_post_hold_each_word_of_its_body_once_and_in_order(folder):
    with Library([folder]) as library:
        library.refresh()
        graphs = [build_graph(library.conversation(id).messages) for id in library.search()]
    for graph in graphs:
        for post in graph.posts:
            if post.message:
                shown = (
                    graph.text_of(graph.fragments[b.fragment]) if isinstance(b, Said) else b.text
                    for b in post.blocks
                )
                assert words(" ".join(shown)) == words(f"{post.message.body} {post.message.unseen}")
