"""Graphs written out directly, for testing what is done with a graph."""

from fqgview.analysis.prose import Prose
from fqgview.graph.model import Edge, Fragment, Graph, Post, Said, Sentence
from fqgview.mail.message import Message, Person


def sketch(*fragments, edges=(), language="en", subject="", authors=None):
    """One post for each fragment. "|" parts its sentences, and a sentence that starts with "$" is code."""
    posts, nodes, sentences = [], [], []
    parents = dict(edges)
    for index, fragment in enumerate(fragments):
        start = len(sentences)
        for text in map(str.strip, fragment.split("|")):
            kind = "code" if text.startswith("$") else "prose"
            sentences.append(Sentence(len(sentences), index, text, kind, " " * (len(sentences) > start)))
        nodes.append(Fragment(index, index, range(start, len(sentences)), hidden=False))
        author = Person(
            authors[index] if authors else "", f"{authors[index] if authors else index}@example.org"
        )
        message, own = Message(subject, author), range(index, index + 1)
        posts.append(Post(index, str(index), message, author, None, parents.get(index), (Said(index),), own))
    links = tuple(Edge(source, target, "above") for source, target in edges)
    return Graph("sketch", subject, language, tuple(posts), tuple(nodes), tuple(sentences), links)


def prose_of(*fragments, **settings):
    return Prose(sketch(*fragments, **settings))
