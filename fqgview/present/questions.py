"""The questions that nobody answered."""

import re

from fqgview.graph.model import Graph, Sentence

_QUESTION_END = re.compile(r"[?？؟][!?\"'”’»)\]*_ ]*$")
_END_CHARACTERS = 12


def open_questions(graph: Graph) -> tuple[int, ...]:
    """The questions in fragments to which nobody else replied."""
    answered = {
        edge.target
        for edge in graph.edges
        if not edge.weak and not _same_writer(graph, edge.source, edge.target)
    }
    return tuple(
        sentence.index
        for sentence in graph.sentences
        if sentence.fragment not in answered and _is_question(sentence)
    )


def _same_writer(graph: Graph, reply: int, original: int) -> bool:
    """Somebody who follows up their own question is usually still waiting."""
    first, second = (graph.posts[graph.fragments[fragment].post].author for fragment in (reply, original))
    return first is not None and first == second


def _is_question(sentence: Sentence) -> bool:
    return sentence.kind == "prose" and bool(_QUESTION_END.search(sentence.text[-_END_CHARACTERS:]))
