"""Training and evaluation from end to end, on invented long threads."""

import json
import re

import pytest

from fqgview.analysis.model import Understanding
from fqgview.analysis.weights import load_model
from fqgview.errors import FqgviewError
from fqgview.evaluate import measure_long, measure_reader
from fqgview.evaluate.data import read_data
from fqgview.evaluate.report import evaluate
from fqgview.evaluate.topics.reference import topic_references
from fqgview.evaluate.topics.report import report_topics
from fqgview.evaluate.train import train
from fqgview.paths import resource


def features(by_language):
    return {
        (language, name): list(model["features"])
        for language, models in by_language.items()
        for name, model in models.items()
    }


def test_the_labels_reach_the_sentences_of_the_graph(data):
    thread = topic_references(read_data(data).long_threads)[0]
    assert (thread.source, thread.labels) == ("choir", ("piano", "ferry"))
    assert thread.sentence_topics.tolist() == [[0, 0, 0, 1, 1, 1] * 2 + [0, 0, 0]]


def test_training_writes_models_like_the_shipped_ones(data):
    files = {path.stem: json.loads(path.read_text()) for path in train(data, data / "new")}
    for name in "discourse", "key-points", "pairwise", "labels":
        assert features(files[name]["model"]) == features(load_model(name))
        assert "model-labelled" in files[name]["credit"]
    assert files["discourse"]["model"]["en"]["request"]["features"]["question"] > 0
    assert files["pairwise"]["model"]["other"]["pairs"]["features"]["cohesion of messages"] > 0


def test_the_report_scores_topics_and_labels(data):
    report = " ".join(report_topics(topic_references(read_data(data).long_threads)).split())
    assert "| all same | 0.600 [0.60, 0.60] |" in report
    assert "| the subject, for all | 0.000 [0.00, 0.00] |" in report
    assert "| pairwise beats lcseg | Topics of long threads, count open: 1-to-1 |" in report


def test_the_report_scores_points_and_roles(data, monkeypatch):
    monkeypatch.setattr(measure_reader, "LONG_WORDS", 10)
    report = " ".join(evaluate(data).split())
    assert "| cws-plus without clue words | 1.000 [1.00, 1.00] |" in report  # All fits into 200 words.
    assert "### Claims" in report and "## The test part" not in report


def test_any_reader_is_scored_on_the_test_part_beside_the_built_in_one(data, monkeypatch):
    class Credulous:
        def read(self, prose):
            if prose.graph.id == "club-01":
                raise FqgviewError("no reply")
            return Understanding("owl-7b", ending=1, open_questions=(3, 4))

    with pytest.raises(FqgviewError, match="none of the test part"):
        measure_reader.report_test_part(data)
    threads = read_data(data).long_threads
    monkeypatch.setattr(measure_reader, "read_extra_threads", lambda *_: threads)
    report = " ".join(measure_reader.report_test_part(data, Credulous()).split())
    assert "| built-in |" in report
    assert re.search(r"ticks right .*?\| owl-7b \| 1.000 \S+ \S+ \| 0.667 ", report)
    assert "stands in for club-01: no reply" in report


def test_no_long_thread_is_scored_by_models_that_saw_its_list(data, monkeypatch):
    seen, train_roles = set(), measure_long.train_roles

    def spy(threads, **settings):
        seen.add(tuple(thread.name for thread in threads))
        return train_roles(threads, **settings)

    monkeypatch.setattr(measure_long, "train_roles", spy)
    measure_long.measure_long_threads(read_data(data))
    assert seen == {("choir-00",), ("club-00", "club-01")}


def test_bad_labels_are_explained(data):
    (data / "long-threads" / "labels.jsonl").write_text('{"id": "choir-00"}')
    with pytest.raises(FqgviewError, match="does not hold labelled threads"):
        read_data(data)


@pytest.mark.parametrize("part", ["threads", "development", "test"])
def test_the_shipped_labels_name_mail_by_hashes_alone(part):
    for record in map(json.loads, resource("labels", f"{part}.jsonl").read_bytes().splitlines()):
        names = [
            *record["messages"],
            *record["requests"],
            *(n for point in record["points"] for n in point["sentences"]),
        ]
        assert all(re.fullmatch("[0-9a-f]{10}", name) for name in names)
