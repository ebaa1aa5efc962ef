"""After any order of marks, undos, deliveries, deletions, renames and forgetting, no mark goes astray."""

import os
import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from mailbuilder import mail, quoted, write

from fqgview import api
from fqgview.cli import main
from fqgview.graph.build import build_graph
from fqgview.services import listing, marking
from fqgview.services.notes import listed_marks
from fqgview.userdata.annotations import UNMARKED
from fqgview.userdata.model import MarkKind

AGREE = "I agree to the terms."
PEOPLE = ["Ada Renner", "Ben Okafor", "Cleo Marsh", "Dev Patel"]
SAYINGS = {
    "Hall": [
        "The hall costs ninety pounds for one evening.",
        "Our treasurer will never sign such a cheque.",
        "Perhaps the library has a cheaper room upstairs.",
        "Nobody can carry a piano up those stairs.",
    ],
    "Seeds": [
        "Early potatoes have arrived at the shop today.",
        "Please keep two sacks back for my plot.",
        "Last year half of them had gone rotten.",
        "That supplier has since been replaced, thank goodness.",
    ],
}
PARENTS = [None, 0, 1, 1]
KINDS = [MarkKind.NOTE, MarkKind.PIN, MarkKind.DROP, MarkKind.WITHHOLD]
ANY = st.integers(0, 99)


@dataclass(frozen=True)
class Letter:
    """Each has a sentence of its own, and one that all of them have."""

    thread: str
    number: int

    @property
    def writer(self):
        return PEOPLE[self.number]

    @property
    def date(self):
        return f"{3 + self.number + 10 * (self.thread == 'Seeds')} Mar 2025 09:{17 * self.number:02}"

    @property
    def text(self):
        return f"{SAYINGS[self.thread][self.number]} {AGREE}"

    @property
    def data(self):
        above, body = self.ancestors(), self.text
        if above:
            body += f"\n\nOn {above[-1].date}, {above[-1].writer} wrote:\n{quoted(above[-1].text)}"
        return mail(
            body,
            sender=f"{self.writer} <{self.writer.split()[0].lower()}@example.org>",
            subject="Re: " * bool(above) + self.thread,
            id=self.id,
            date=f"{self.date} +0000",
            headers={"References": " ".join(f"<{letter.id}>" for letter in above)},
        )

    @property
    def id(self):
        return f"{self.thread}{self.number}@example.org"

    def ancestors(self):
        parent = None if PARENTS[self.number] is None else Letter(self.thread, PARENTS[self.number])
        return [*parent.ancestors(), parent] if parent else []


LETTERS = [Letter(thread, number) for thread in SAYINGS for number in range(len(PEOPLE))]


def identity(graph, sentence):
    """The letter that a sentence is from, known by its writer and day, and its text."""
    post = graph.post_of(sentence)
    return Letter("Seeds" if post.date.day > 12 else "Hall", PEOPLE.index(post.author.name)), sentence.text


def one_of(items, choice):
    return items[choice % len(items)]


class History(RuleBasedStateMachine):
    """The open folder changes, and so does a spare one that may be forgotten. `made` is what must hold."""

    def __init__(self):
        super().__init__()
        self.temporary = tempfile.TemporaryDirectory()
        self.top = Path(self.temporary.name).resolve()
        self.home = mock.patch.dict(os.environ, FQGVIEW_HOME=str(self.top / "home"))
        self.home.start()
        self.folder, self.numbers = write(self.top / "mail", {"keep.eml": mail("Hello.")}), count()
        self.made = []  # The kind, its sentence or threads, its value, and what undoes it.
        self.present, self.shown = set(), []

    def teardown(self):
        self.home.stop()
        self.temporary.cleanup()

    @property
    def paths(self):
        return (self.folder,)

    @initialize(letters=st.sets(st.sampled_from(LETTERS), min_size=2))
    def begin(self, letters):
        self.mail_changes(letters)

    @rule(letters=st.sets(st.sampled_from(LETTERS), min_size=1, max_size=4))
    def mail_changes(self, letters):
        """Those that are there are deleted and the others delivered, all between two refreshes."""
        for letter in letters & self.present:
            (self.folder / f"{letter.id}.eml").unlink()
        write(self.folder, {f"{letter.id}.eml": letter.data for letter in letters - self.present})
        self.present ^= letters

    @rule()
    def rename(self):
        self.folder = self.folder.rename(self.top / f"mail{next(self.numbers)}")

    @precondition(lambda self: self.present)
    @rule(is_unplugged=st.booleans())
    def forget_a_copy(self, is_unplugged):
        copy = write(
            self.top / f"copy{next(self.numbers)}",
            {f"{letter.id}.eml": letter.data for letter in self.present},
        )
        assert main(["index", str(copy)]) == 0
        away = self.folder.rename(self.top / "unplugged") if is_unplugged else self.folder
        assert main(["forget", "--yes", str(copy)]) == 0
        away.rename(self.folder)

    @precondition(lambda self: self.shown)
    @rule(kind=st.sampled_from(KINDS), which=ANY, place=ANY)
    def mark_a_sentence(self, kind, which, place):
        graph, _ = one_of(self.shown, which)
        sentence = one_of(graph.sentences, place)
        if any(on == identity(graph, sentence) for _, on, _, _ in self.made):
            return
        value = f"Note {next(self.numbers)}" * (kind is MarkKind.NOTE)
        if kind is MarkKind.NOTE:
            change = UNMARKED.noting(graph, self.paths, sentence.index, value)
        elif kind is MarkKind.WITHHOLD:
            change = UNMARKED.withholding(graph, sentence.index)
        else:
            change = UNMARKED.placing(graph, self.paths, sentence.index, kind)
        self.made.append(
            (kind, identity(graph, sentence), value, marking.perform(self.paths, "", change).undo)
        )

    @precondition(lambda self: self.shown)
    @rule(which=ANY)
    def tag(self, which):
        (graph, threads), tag = one_of(self.shown, which), f"tag{next(self.numbers)}"
        self.made.append((MarkKind.TAG, threads, tag, marking.retag(self.paths, [graph.id], [], [tag]).undo))

    @precondition(lambda self: len(self.shown) > 1)
    @rule()
    def join(self):
        done = marking.join(self.paths, [graph.id for graph, _ in self.shown])
        self.made.append((MarkKind.JOIN, set(SAYINGS), "", done.undo))

    @precondition(lambda self: self.made)
    @rule()
    def undo(self):
        marking.perform(self.paths, "", self.made.pop()[-1])

    @invariant()
    def every_mark_is_on_its_own_sentence_or_listed_as_lost(self):
        with api.open_mail(self.folder) as opened:
            conversations = [each for each in opened.conversations() if each.messages[0].message_id]
        self.shown = [
            (build_graph(each.messages, each.id), {m.subject.removeprefix("Re: ") for m in each.messages})
            for each in conversations
        ]
        there, found = set(), set()
        for graph, _ in self.shown:
            marks = marking.annotations_of(graph)
            names = [identity(graph, sentence) for sentence in graph.sentences]
            there.update(names)
            found |= {(MarkKind.NOTE, names[index], note) for index, note in marks.notes.items()}
            for kind, sentences in zip(KINDS[1:], (marks.pinned, marks.dropped, marks.withheld), strict=True):
                found |= {(kind, names[index], "") for index in sentences if index not in marks.notes}
        made = [(kind, on, value) for kind, on, value, _ in self.made if kind in KINDS]
        assert found == {mark for mark in made if mark[1] in there}
        lost = [(each.mark.kind, each.mark.value) for each in listed_marks(self.paths) if not each.sentence]
        assert sorted((kind, value * (kind is MarkKind.NOTE)) for kind, value in lost) == sorted(
            (kind, value) for kind, on, value in made if on not in there
        )

    @invariant()
    def no_thread_has_the_tag_of_another(self):
        for row in listing.rows(self.paths, [graph.id for graph, _ in self.shown]):
            threads = next(threads for graph, threads in self.shown if graph.id == row.id)
            assert set(row.tags) <= {tag for kind, on, tag, _ in self.made if kind == "tag" and on & threads}
            assert len(threads) == 1 or any(kind is MarkKind.JOIN for kind, *_ in self.made)


TestHistory = History.TestCase
TestHistory.settings = settings(
    max_examples=int(os.environ.get("HISTORIES", "25")),
    stateful_step_count=20,
    deadline=None,
    derandomize="HISTORIES" not in os.environ,
    database=None,
    phases=[Phase.generate],  # To shrink a history would take many minutes.
    suppress_health_check=list(HealthCheck),
)
