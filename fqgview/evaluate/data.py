"""Reads whichever of the training sets a folder holds. docs/evaluation.md describes its layout."""

from dataclasses import dataclass
from pathlib import Path

from fqgview.evaluate.extra_threads import TRAINING_PARTS, read_extra_threads
from fqgview.evaluate.gold import Gold, read_gold
from fqgview.evaluate.long_threads import LongThread, read_long_threads
from fqgview.evaluate.voted import read_voted

BC3, ENRON, BUGS = "BC3", "Enron threads", "bug reports"
_VOTED_FILES = {ENRON: "enron-threads.jsonl", BUGS: "bug-reports.jsonl"}


@dataclass(frozen=True)
class DataSets:
    """BC3 is always there. The rest may be missing."""

    voted: dict[str, list[Gold]]  # By corpus, threads whose sentences people chose.
    long_threads: list[LongThread]
    extra_threads: list[LongThread]  # Labelled in the same way, mainly for training.


def read_data(folder: Path) -> DataSets:
    """The folder holds bc3/ and the other sets, or is BC3's own."""
    voted = {BC3: read_gold(folder / "bc3" if (folder / "bc3").is_dir() else folder)}
    for name, file in _VOTED_FILES.items():
        if (path := folder / "voted" / file).exists():
            voted[name] = read_voted(path)
    if not (folder / "long-threads").is_dir():
        return DataSets(voted, [], [])
    threads = [thread for thread in read_long_threads(folder / "long-threads") if thread.prose]
    return DataSets(voted, threads, read_extra_threads(folder, TRAINING_PARTS))
