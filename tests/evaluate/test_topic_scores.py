import numpy as np
import pytest
from sketch import prose_of

from fqgview.evaluate.regression import Examples, fit_linear
from fqgview.evaluate.topics import metrics, report
from fqgview.evaluate.topics.baselines import LiteralLdaFqg
from fqgview.evaluate.topics.reference import BC3, TopicReference


def test_a_lost_unit_is_a_topic_by_itself():
    thread = TopicReference(BC3, prose_of("a b | c d | e f | g h i"), np.eye(5)[:4], [np.arange(5)])
    *kept, lost = thread.unit_topics([0, 1, 1, 0])
    assert kept == [0, 1, 1, 0]
    assert lost not in kept


def test_labels_are_compared_by_the_beginnings_of_their_words():
    assert metrics.label_f1("linker crash on the ARM", "Crashing linkers") == pytest.approx(2 / 3)


def reference(source):
    prose = prose_of("The piano is flat. | The ferry is late.", "Tune the piano.", edges=[(1, 0)])
    return TopicReference(source, prose, np.eye(3), [np.array([0, 1, 0])], ("flat piano", "late ferry"))


def test_no_thread_is_scored_by_a_model_that_saw_it_or_its_list(monkeypatch):
    threads = [reference(source) for source in (BC3, BC3, "choir", "choir", "club")]
    seen, train = [], report.train_pairwise
    monkeypatch.setattr(report, "train_pairwise", lambda some: seen.append(some) or train(some))
    list(report.cross_validate(threads))
    assert [[n for n, one in enumerate(threads) if one not in some] for some in seen] == [
        [0],
        [1],
        [2, 3],
        [4],
    ]


def test_topic_measures():
    wanted, got = np.array([0, 0, 0, 0, 1]), np.array([2, 2, 1, 0, 0])
    assert metrics.one_to_one(wanted, got) == 3 / 5
    assert metrics.many_to_one(wanted, got) == 4 / 5
    assert metrics.loc3(wanted, got) == 3 / 9


def test_logistic_regression_finds_the_log_odds():
    model = fit_linear([Examples("club", {"x": [0, 1]}, np.array([0.2, 0.5]), np.full(2, 100))], penalty=0)
    assert [model.bias, model.features["x"]] == pytest.approx([-np.log(4), np.log(4)], abs=2e-3)


def test_the_literal_word_network_of_a_connected_graph_is_one_subtree():
    prose = prose_of("apple pear", "river", "piano", "ferry", edges=[(1, 0), (2, 1)])
    assert LiteralLdaFqg().groups(prose, 2).tolist() == [0, 0, 0, 0, 1]
