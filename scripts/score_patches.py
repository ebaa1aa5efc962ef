"""Scores what fqgview says of patch series against resources/labels/patch-series.jsonl.

    python scripts/score_patches.py FOLDER [-v]

FOLDER holds the mail of linux-kbuild for 2025. docs/patches.md describes the figures.
"""

import argparse
import json
from collections.abc import Set
from itertools import pairwise
from pathlib import Path

from fqgview.analysis.patches.series import all_series, patch_mails
from fqgview.evaluate.extra_threads import short_hash
from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.paths import resource


class Answers:
    """What fqgview says, by the hashes of Message-IDs."""

    def __init__(self, library: Library) -> None:
        self.subjects: dict[str, str] = {}
        self.applied: set[str] = set()
        self.trailers: dict[str, set[str]] = {}
        names: dict[str, str] = {}  # By message key.
        keys: dict[str, list[str]] = {}
        for id in library.search():
            graph = build_graph(library.conversation(id).messages, id)
            for post, mail in patch_mails(graph).items():
                name = names[graph.posts[post].key] = short_hash(mail.message_id)
                self.subjects[name] = f"v{mail.version} {mail.number}/{mail.total} {mail.title}"
            for version in (version for series in all_series(graph) for version in series.versions):
                key = graph.posts[version.post].key
                keys[key] = [place.key for place in library.versions_of(id, key)]
                for patch in version.patches:
                    name = names[graph.posts[patch.post].key]
                    self.applied.update([name] if patch.applied else [])
                    given = (f"{trailer.kind} {trailer.giver.address}" for trailer in patch.trailers)
                    self.trailers[name] = set(map(short_hash, given))
        # For the first mail of each version, the first mails of all its versions.
        self.series = {names[key]: [names[other] for other in others] for key, others in keys.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list what is wrong")
    options = parser.parse_args()
    labels = list(map(json.loads, resource("labels", "patch-series.jsonl").read_bytes().splitlines()))
    with Library([options.folder.resolve()]) as library:
        library.refresh()
        answers = Answers(library)

    def report(what: str, all_cases: Set[tuple[str, ...]], good: Set[tuple[str, ...]]) -> None:
        hits = len(all_cases & good)
        print(f"{what}: {hits} of {len(all_cases)} ({hits / max(len(all_cases), 1):.1%})")
        for case in sorted(all_cases - good) if options.verbose else ():
            print("   ", " | ".join(answers.subjects.get(name, name)[:70] for name in case))

    series_of = {
        name: record["id"] for record in labels for version in record["versions"] for name in version
    }
    applied = {(name,) for record in labels for name in record["applied"]}
    claimed = {(name,) for name in answers.applied & series_of.keys()}
    report("Applied, right", claimed, applied)
    report("Applied, found", applied, claimed)

    # A link joins two versions that follow each other, of which at least one is labelled.
    made = {link for names in answers.series.values() for link in pairwise(names) if series_of.keys() & link}
    report("Links, right", made, {(a, b) for a, b in made if series_of.get(a) == series_of.get(b)})
    links = {(a[0], b[0]) for record in labels for a, b in pairwise(record["versions"])}
    report(
        "Links, found", links, {(a, b) for a, b in links if answers.series.get(a, a) == answers.series.get(b)}
    )

    of_b4 = {name: set(given) for record in labels for name, given in record.get("trailers", {}).items()}
    theirs = {(name, trailer) for name, given in of_b4.items() for trailer in given}
    ours = {(name, trailer) for name in of_b4 for trailer in answers.trailers.get(name, ())}
    report("Trailers that b4 has too", ours, theirs)
    report("Trailers of b4, found", theirs, ours)


if __name__ == "__main__":
    main()
