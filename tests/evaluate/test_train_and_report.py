"""Training and evaluation from end to end, on an invented corpus in BC3's format."""

import json
from xml.etree import ElementTree

import pytest

from fqgview.analysis.weights import load_model
from fqgview.errors import FqgviewError
from fqgview.evaluate import measure
from fqgview.evaluate.data import BC3
from fqgview.evaluate.gold import read_gold
from fqgview.evaluate.report import evaluate
from fqgview.evaluate.train import train


def test_a_vote_for_a_quote_goes_to_its_original(corpus):
    gold = read_gold(corpus)[0]
    assert gold.sentence_votes.tolist() == [1, 0, 0, 0.5]
    assert gold.labellings[0].tolist() == [0, 1, 0, 1]


def test_training_writes_models_like_the_shipped_ones(corpus):
    models = {
        path.stem: json.loads(path.read_text())["model"] for path in train(corpus, corpus / "new" / "models")
    }
    assert models.keys() == {"cws-plus", "ripper", "pairwise"}
    assert models["cws-plus"].keys() == load_model("cws-plus").keys()
    assert models["cws-plus"]["cue: proposal"] > 0


def test_evaluation_gives_tables_and_a_plot(corpus):
    report = " ".join(evaluate(corpus, corpus / "plot.svg").split())
    assert "| all same | 0.500 [0.50, 0.50] | 0.333 [0.33, 0.33] | 0.500 [0.50, 0.50] |" in report
    assert "| lead | 1.000 [1.00, 1.00] |" in report
    assert "| cws beats mead | F at 15% |" in report
    assert len(ElementTree.parse(corpus / "plot.svg").findall("{*}polyline")) == 2 * 9


def test_no_thread_is_scored_by_a_model_that_saw_it(corpus, monkeypatch):
    seen = []

    votes, ripper = measure.train_votes, measure.train_ripper
    monkeypatch.setattr(measure, "train_votes", lambda all, *rest: seen.append(all[BC3]) or votes(all, *rest))
    monkeypatch.setattr(measure, "train_ripper", lambda golds: seen.append(golds) or ripper(golds))
    one, other, _ = read_gold(corpus)
    measure.measure({BC3: [one, other]})
    assert [[gold.prose.graph.id for gold in golds] for golds in seen] == [["garden"]] * 2 + [["piano"]] * 2


def test_topic_labels_are_optional(corpus):
    (corpus / "topics.json").unlink()
    assert [path.stem for path in train(corpus, corpus)] == ["cws-plus", "ripper"]
    assert "Topics were not evaluated" in evaluate(corpus)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("corpus.xml", None, "cannot read .*corpus.xml"),
        ("corpus.xml", "<root>", "corpus.xml is not in BC3's format"),
        ("corpus.xml", "<root><thread/></root>", "'listno' is missing"),
        ("annotation.xml", "<root/>", "summaries for 0 of its threads"),
        ("topics.json", "[1]", "topics.json is not in BC3's format"),
    ],
)
def test_a_bad_corpus_is_explained(corpus, name, content, message):
    (corpus / name).unlink()
    if content:
        (corpus / name).write_text(content)
    with pytest.raises(FqgviewError, match=message):
        evaluate(corpus)


def test_bad_paths_are_explained(corpus):
    with pytest.raises(FqgviewError, match="is not a folder"):
        train(corpus / "corpus.xml")
    with pytest.raises(FqgviewError, match="cannot write"):
        train(corpus, corpus / "corpus.xml")
    with pytest.raises(FqgviewError, match="cannot write"):
        evaluate(corpus, corpus / "missing" / "plot.svg")
