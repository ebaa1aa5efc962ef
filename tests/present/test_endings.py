from dataclasses import replace

from mailbuilder import graph_of, mail

from fqgview.analysis.model import Analysis, Topic
from fqgview.present.endings import last_words


def analysis_of(topics):
    """One message, of one sentence, for each item."""
    graph = graph_of(*(mail(f"This is remark number {n}.", date=n) for n in range(len(topics))))
    blank = ((),) * len(topics)
    return Analysis(graph, tuple(range(len(topics))), (Topic(0, "a"), Topic(1, "b")), topics, blank, blank)


def test_the_latest_topic_and_message_come_first():
    analysis = analysis_of((0, 0, 0, 0, 0, 0, 0, 0, 1, 1, None))
    assert list(last_words(analysis, analysis.ranking).items()) == [(1, [9]), (0, [7, 6, 5])]


def test_the_very_last_message_is_heard_however_it_ranks():
    earlier = [
        mail(f"Seeds {n} came. They are dry. Sow them soon. Water them well.", date=n) for n in range(3)
    ]
    graph = graph_of(*earlier, mail("All sown.", date=5))
    analysis = replace(analysis_of((0,)), graph=graph, topic_of=(0,) * 13)
    assert last_words(analysis, range(13)) == {0: [12, 8, 9, 10]}


def test_only_the_sentences_in_focus_count():
    assert last_words(analysis_of((0, 0, 1, 1)), [0]) == {0: [0]}
