"""Any order of arrivals, flag changes, removals, joins and splits ends in what a fresh index gives."""

import os
import random
import tempfile
from datetime import datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from mailbuilder import mail, quoted, write

from fqgview.library.library import Library
from fqgview.library.threading import links, rethread
from fqgview.library.threading.regrouping import Regrouping

SUBJECTS = ["Hall", "Coach trip in May", "[choir] New songs for spring", "(no subject)", "[PATCH] Rota"]
PEOPLE = ["ada@example.org", "bo@example.org", "cy@example.org"]


def tangled_mail(chance, count):
    """Few subjects, people, IDs and texts, so that every rule of threading has something to do."""
    texts = [" ".join(f"word{n}{letter}" for letter in "abcdefghijklmnop") for n in range(6)]
    for _ in range(count):
        cited = chance.sample(
            [*(f"{n}@example.org" for n in range(count)), "yes"], chance.choice([0, 0, 1, 3])
        )
        body = chance.choice(texts) + f"\n\n{quoted(chance.choice(texts))}" * chance.randrange(2)
        fields = {
            "sender": chance.choice(PEOPLE),
            "subject": chance.choice(["", "Re: "]) + chance.choice(SUBJECTS),
            "id": chance.choice([None, *[f"{chance.randrange(count)}@example.org"] * 4]),
            "date": format_datetime(datetime(2025, 1, 1) + timedelta(chance.choice([0, 1, 2, 20, 400]))),
            "headers": {
                "To": chance.choice(PEOPLE),
                "References": " ".join(f"<{id}>" for id in cited),
                "X-GM-THRID": chance.choice(["7", *[None] * 9]),
            },
        }
        yield mail(body, **fields)
        if chance.random() < 0.25:
            yield mail(f"{body}\n\n____________\nchoir mailing list", **fields)


def contents(paths, regroupings=()):
    with Library(paths) as library:
        rethread.regroup(library._db, regroupings)
        library.refresh()
        ids = library.search()
        searches = [library.search(query) for query in ("word1a", "is:unread", "choir -from:bo")]
        return list(map(library.conversation, ids)), library.rows(ids), library.folders(), searches


@settings(derandomize=True, database=None, deadline=None, max_examples=int(os.environ.get("EXAMPLES", 12)))
@given(st.integers(0, 1 << 30))
def test_any_history_ends_in_the_fresh_result(seed):
    chance = random.Random(seed)
    mails = list(tangled_mail(chance, 24))
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, FQGVIEW_HOME=f"{scratch}/home"),
        patch.object(links, "MOST_WITH_OPENING", 5),
        patch.object(rethread, "MOST_WITH_OPENING", 5),
    ):
        folder = write(Path(scratch, "mail"), {f"{name}/cur/0": mail(name) for name in "AB"})
        rootsets = [[folder], [folder / "A"], [folder / "A", folder / "B"]]
        regroupings = []
        for _ in range(8):
            for number in chance.sample(range(len(mails)), chance.choice([1, 1, 3, 15])):
                file = folder / chance.choice("AB") / "cur" / f"{number + 1}{chance.choice(['', '!2,S'])}"
                file.unlink() if file.exists() else file.write_bytes(mails[number])
            for file in filter(lambda _: chance.random() < 0.1, sorted(folder.glob("*/cur/[1-9]*"))):
                file.unlink()
            with patch.object(rethread, "MAILS_AT_ONCE", chance.choice([2, 1000])):
                conversations, *_ = contents(chance.choice(rootsets), regroupings)
            names = [m.key.partition("-")[0] for c in conversations for m in c.messages]
            if seed % 2 and chance.random() < 0.6:
                regroupings.append(Regrouping(chance.random() < 0.4, tuple(chance.choices(names, k=2))))
            elif regroupings and chance.random() < 0.3:
                regroupings.pop(chance.randrange(len(regroupings)))
        refreshed = [contents(paths, regroupings) for paths in rootsets]
        for number, paths in enumerate(rootsets):
            os.environ["FQGVIEW_HOME"] = f"{scratch}/fresh{number}"
            assert contents(paths, regroupings) == refreshed[number]
