"""Scores Asked of me against the model-labelled inbox messages in resources/labels/inboxes.jsonl.

    python scripts/score_asked.py FOLDER [--part development] [--accept] [--verbose]

FOLDER holds the unpacked inboxes. Each is opened alone and with no marks, so fqgview must guess its owner.
With --accept, each address that it then offers as the owner's is accepted.
A conversation counts if it holds a labelled message, and should be listed if one of those asks.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fqgview import api
from fqgview.evaluate.extra_threads import short_hash
from fqgview.paths import resource
from fqgview.services import people
from fqgview.userdata import store


def judged(folder: Path, labels: dict[str, Any], accepts: bool) -> Iterator[tuple[bool, bool, str]]:
    """For each labelled conversation: whether it asks, whether it is listed, and its first file."""
    asking = set(labels["asking"])
    with api.open_mail(folder / labels["inbox"]) as mail:
        if accepts:
            paths = (folder / labels["inbox"],)
            directory, offered = people.likely_own(paths)
            store.apply(directory.claiming(offered, True, paths))
        try:
            listed = {conversation.id for conversation in mail.conversations("is:asked")}
        except api.FqgviewError as error:
            print(f"{labels['inbox']}: {error}")
            listed = set()
        for conversation in mail.conversations():
            files = [file for message in conversation.messages for file in message.sources]
            hashes = {short_hash(Path(file).read_text("latin-1")) for file in files}
            if hashes & asking.union(labels["not_asking"]):
                yield bool(hashes & asking), conversation.id in listed, files[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("development", "test"), default="test")
    parser.add_argument("--accept", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    arguments = parser.parse_args()
    inboxes = map(json.loads, resource("labels", "inboxes.jsonl").read_text("utf-8").splitlines())
    counts: Counter[tuple[bool, bool]] = Counter()
    for labels in (inbox for inbox in inboxes if inbox["part"] == arguments.part):
        with tempfile.TemporaryDirectory() as home:
            os.environ["FQGVIEW_HOME"] = home
            for asks, is_listed, file in judged(arguments.folder, labels, arguments.accept):
                counts[asks, is_listed] += 1
                if arguments.verbose and asks != is_listed:
                    print("missed" if asks else "wrongly listed", file)
    right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
    print(f"{counts.total()} conversations, of which {right + missed} ask and {right + wrong} are listed")
    print(f"right: {right / max(right + wrong, 1):.0%}   found: {right / max(right + missed, 1):.0%}")


if __name__ == "__main__":
    main()
