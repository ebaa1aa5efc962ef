from mailbuilder import graph_of, mail

from fqgview.analysis.model import Analysis, Topic
from fqgview.reading.endings import last_words


def analysis_of(topics):
    """One message, of one sentence, for each item."""
    graph = graph_of(*(mail(f"This is remark number {n}.", date=n) for n in range(len(topics))))
    blank = ((),) * len(topics)
    return Analysis(graph, tuple(range(len(topics))), (Topic(0, "a"), Topic(1, "b")), topics, blank, blank)


def test_the_latest_topic_and_message_come_first():
    analysis = analysis_of((0, 0, 0, 0, 0, 0, 0, 0, 1, 1, None))
    assert list(last_words(analysis, analysis.ranking).items()) == [(1, [9]), (0, [7, 6, 5])]


def test_only_the_sentences_in_focus_count():
    assert last_words(analysis_of((0, 0, 1, 1)), [0]) == {0: [0]}
