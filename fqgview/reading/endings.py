"""Where each topic ended up."""

from collections import defaultdict
from collections.abc import Sequence

from fqgview.analysis.model import Analysis

_LAST_MESSAGES = 3
_SENTENCES = 3


def last_words(analysis: Analysis, ranking: Sequence[int]) -> dict[int, list[int]]:
    """By topic, the best sentences of the last messages on it. The latest topic and message come first."""
    graph = analysis.graph
    said: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for sentence in ranking:
        if (topic := analysis.topic_of[sentence]) is not None:
            said[topic].append((graph.post_of(graph.sentences[sentence]).index, sentence))
    endings = {}
    for topic in sorted(said, key=lambda topic: max(said[topic]), reverse=True):
        posts = sorted({post for post, _ in said[topic]})
        # In a short exchange the question would outrank its answers.
        last = posts[max(len(posts) // 2, len(posts) - _LAST_MESSAGES)]
        best = [(-post, sentence) for post, sentence in said[topic] if post >= last][:_SENTENCES]
        endings[topic] = [sentence for _, sentence in sorted(best)]
    return endings
