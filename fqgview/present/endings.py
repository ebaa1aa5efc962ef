"""Where each topic ended up."""

from collections import defaultdict
from collections.abc import Sequence

from fqgview.analysis.model import Analysis

_LAST_MESSAGES = 3
_FROM_THE_LAST = 2  # Sentences of the very last message, which is heard however it ranks.
_SENTENCES = 4


def last_words(analysis: Analysis, ranking: Sequence[int]) -> dict[int, list[int]]:
    """By topic, the best sentences of the last messages on it. The latest topic and message come first."""
    graph = analysis.graph
    said: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for sentence in ranking:
        if (topic := analysis.topic_of[sentence]) is not None:
            said[topic].append((graph.post_of(graph.sentences[sentence]).index, sentence))
    endings = []
    for topic, remarks in said.items():
        posts = sorted({post for post, _ in remarks})
        # In a short exchange the question would outrank its answers.
        last = posts[len(posts) // 2 :][-_LAST_MESSAGES:]
        late = [(-post, sentence) for post, sentence in remarks if post in last]
        final = [remark for remark in late if remark[0] == -last[-1]][:_FROM_THE_LAST]
        endings.append((sorted(list(dict.fromkeys(final + late))[:_SENTENCES]), topic))
    return {topic: [sentence for _, sentence in best] for best, topic in sorted(endings)}
