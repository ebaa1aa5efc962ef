"""Training and evaluation of topics from end to end, on invented long threads."""

import io
import json
import tarfile

import pytest

from fqgview.analysis.weights import load_model
from fqgview.evaluate.topics.reference import read_references
from fqgview.evaluate.topics.report import report_topics
from fqgview.evaluate.topics.train import train_topics

THINGS = {"choir-00": ("piano", "ferry"), "club-00": ("garden", "ladder"), "club-01": ("kettle", "window")}
REMARKS = ["Somebody has to look after the {}.", "The {} was mended a year ago.", "We all depend on the {}."]


@pytest.fixture
def data(tmp_path):
    """In each thread two branches of two messages take turns, each about one thing."""
    folder, records = tmp_path / "long-threads", []
    folder.mkdir()
    with tarfile.open(folder / "mail.tar.xz", "w:xz") as archive:
        for name, things in THINGS.items():
            texts = []
            for number in range(4):
                own = [text.format(f"{things[number % 2]} no{number}") for text in REMARKS]
                texts += own
                parent = f"In-Reply-To: <{max(0, number - 2)}@{name}>\n" if number else ""
                mail = (
                    f"From: p{number}@example.org\nSubject: Chores\nMessage-ID: <{number}@{name}>\n{parent}"
                    f"Date: 3 Mar 2025 1{number}:00 +0000\n\n{' '.join(own)}\n"
                ).encode()
                member = tarfile.TarInfo(f"{name}/{number}.eml")
                member.size = len(mail)
                archive.addfile(member, io.BytesIO(mail))
            topics = [
                {"label": thing, "sentences": [n for n, text in enumerate(texts) if thing in text]}
                for thing in things
            ]
            empty = dict.fromkeys(("points", "requests", "open_questions"), ())
            records.append({"id": name, "sentences": texts, "status": "settled", "topics": topics, **empty})
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def test_the_labels_reach_the_sentences_of_the_graph(data):
    thread = read_references(data)[0]
    assert (thread.source, thread.labels) == ("choir", ("piano", "ferry"))
    assert thread.sentence_topics.tolist() == [[0, 0, 0, 1, 1, 1] * 2]


def test_training_writes_models_like_the_shipped_ones(data):
    files = {path.stem: json.loads(path.read_text()) for path in train_topics(data, data / "new")}
    pairwise, labels = files["pairwise"]["model"], files["labels"]["model"]
    assert labels.keys() == load_model("labels").keys()
    assert all(pairwise[part].keys() == shipped.keys() for part, shipped in load_model("pairwise").items())
    assert pairwise["pairs"]["cohesion of messages"] > 0
    assert "model-labelled" in files["labels"]["credit"]
    assert "BC3" not in files["labels"]["credit"]


def test_the_report_scores_topics_and_labels(data):
    report = " ".join(report_topics(data).split())
    assert "| all same | 0.500 [0.50, 0.50] |" in report
    assert "| the subject, for all | 0.000 [0.00, 0.00] |" in report
    assert "| pairwise beats lcseg | Topics of long threads, count open: 1-to-1 |" in report
