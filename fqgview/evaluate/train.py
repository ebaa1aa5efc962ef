"""Learns all models, and writes their weights."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from fqgview.analysis.arrays import Floats
from fqgview.analysis.discourse.ranking import vote_features
from fqgview.analysis.linear import LinearModel, linear_models
from fqgview.analysis.weights import CREDIT, ENGLISH, OTHER_LANGUAGES, save_model, shipped_folder
from fqgview.errors import FqgviewError
from fqgview.evaluate import long_threads
from fqgview.evaluate.data import BC3, BUGS, ENRON, read_data
from fqgview.evaluate.gold import Gold
from fqgview.evaluate.rules import learn_rules
from fqgview.evaluate.topics.reference import TopicReference, topic_references
from fqgview.evaluate.topics.train import topics_credit, train_labels, train_pairwise
from fqgview.evaluate.train_roles import FILES, train_roles
from fqgview.summarize.ripper import Rule, rambow_features
from fqgview.topics.pairwise import Pairwise

# How much one thread of each corpus counts. Enron's have two readers, who seldom agree.
THREAD_WEIGHTS = {BC3: 1.5, ENRON: 0.4, BUGS: 1.0}
# On the squared weights of standardised features, where the examples of a thread weigh 1 in all.
VOTES_PENALTY = 10.0
# Keeps a feature that is rarely present from getting a large weight on a few examples.
LEAST_SCALE = 0.2
DIGITS = 4

_CORPUS_CREDITS = {
    ENRON: "Also on the Enron summaries of Loza, Lahiri, Mihalcea and Lai 2014.",
    BUGS: "Also on the bug report summaries of Rastkar, Murphy and Murray 2010.",
}


def train(folder: Path, output: Path | None = None) -> list[Path]:
    """Write the models that the data in a folder can teach, by default over the shipped ones."""
    data = read_data(folder)
    files: dict[str, tuple[object, str]] = {}
    if labelled := data.long_threads + data.extra_threads:
        variants = {
            ENGLISH: train_roles(labelled, wording=True),
            OTHER_LANGUAGES: train_roles(labelled, wording=False),
        }
        for file, names in FILES.items():
            content = {language: {name: own[name] for name in names} for language, own in variants.items()}
            files[file] = content, f"Trained on {long_threads.CREDIT}."
    key_point = (variants[ENGLISH] if labelled else linear_models("key-points", ENGLISH))["key point"]
    credits = [CREDIT, *(credit for name, credit in _CORPUS_CREDITS.items() if name in data.voted)]
    files["cws-plus"] = train_votes(data.voted, key_point), " ".join(credits)
    files["ripper"] = train_ripper(data.voted[BC3]), CREDIT
    files |= _topic_files(topic_references([*data.voted[BC3], *labelled]))
    output = output or shipped_folder()
    try:
        output.mkdir(parents=True, exist_ok=True)
        return [save_model(output, name, model, credit) for name, (model, credit) in files.items()]
    except OSError as error:
        raise FqgviewError(f"cannot write to {output}: {error.strerror}") from error


def _topic_files(threads: Sequence[TopicReference]) -> dict[str, tuple[object, str]]:
    """The models of topics use no wording, and so serve all languages."""
    if not threads:
        return {}
    files = {"pairwise": train_pairwise(threads)}
    if labelled := [thread for thread in threads if thread.labels]:
        files["labels"] = {"key word": train_labels(labelled, Pairwise(files["pairwise"]))}
    return {name: ({OTHER_LANGUAGES: models}, topics_credit(threads)) for name, models in files.items()}


def train_votes(
    corpora: Mapping[str, Sequence[Gold]], key_point: LinearModel, without: Collection[str] = ()
) -> dict[str, float]:
    """Ridge regression of a sentence's votes, on how it differs from the others of its thread."""
    tables, targets, weights = [], [], []
    for corpus, threads in corpora.items():
        for gold in threads:
            shares = np.sqrt(gold.overlap.sum(axis=1))
            shares /= shares.sum()
            features = {n: v for n, v in vote_features(gold.prose, key_point).items() if n not in without}
            table = np.column_stack(list(features.values()))
            tables.append(table - shares @ table)
            targets.append(gold.sentence_votes - shares @ gold.sentence_votes)
            weights.append(shares * THREAD_WEIGHTS[corpus])
    scale = np.maximum(np.vstack(tables).std(axis=0), LEAST_SCALE)
    slopes = (
        ridge(np.vstack(tables) / scale, np.concatenate(targets), np.concatenate(weights), VOTES_PENALTY)
        / scale
    )
    return dict(zip(features, np.round(slopes, DIGITS).tolist(), strict=True))


def train_ripper(threads: Sequence[Gold]) -> list[Rule]:
    tables = [gold.prose.with_porter_stems.once(rambow_features) for gold in threads]
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return learn_rules(features, np.concatenate([gold.sentence_votes > 0.5 for gold in threads]))


def ridge(features: Floats, targets: Floats, weights: Floats, penalty: float) -> Floats:
    weighted = features.T * weights
    curvature = weighted @ features + penalty * np.eye(len(weighted))
    return np.linalg.solve(curvature, weighted @ targets).astype(float)
