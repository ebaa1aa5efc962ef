"""The words on a graph, and those that describe a part of it to the pointer or a screen reader."""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property

from fqgview.analysis.model import Analysis
from fqgview.graph.model import Post
from fqgview.mail.message import Person
from fqgview.present.graph.tree import Port, answering_posts
from fqgview.present.links import with_short_links
from fqgview.present.wording import author_name, credit, day_text, dotted, new_subject, short_line, time_text
from fqgview.text.display import counted
from fqgview.text.words import WORD

_AFFILIATION = re.compile(r" [(\[].*")


def initials(name: str) -> str:
    """Of "Ada B. Renner", "Renner, Ada (Finance)" or "ada.renner@example.org"."""
    names = _given_name_first(name)
    return "".join(each[0] for each in names[:1] + names[1:][-1:]).upper()


def _given_name_first(name: str) -> list[str]:
    surname, _, given = _AFFILIATION.sub("", name).partition("@")[0].partition(",")
    return WORD.findall(given)[:1] + WORD.findall(surname)


class GraphWords:
    """For one analysis. Where `shown` is given, as in an export, no other sentence is ever put into words."""

    def __init__(self, analysis: Analysis, shown: Container[int] | None = None) -> None:
        self.analysis, self.graph = analysis, analysis.graph
        sentences = self.graph.sentences
        ranking = [s for s in analysis.ranking if shown is None or s in shown]
        self.best = {sentences[s].fragment: s for s in reversed(ranking)}  # By fragment.
        ask, ending = next(iter(analysis.understanding.asks), None), analysis.understanding.ending
        self.ask, self.ending = (None if s is None else sentences[s].fragment for s in (ask, ending))
        versions = analysis.series.versions if analysis.series else ()
        self.patches = {patch.post: patch for version in versions for patch in version.patches}
        self._patch_numbers = {
            patch.post: f"{patch.number:02}"
            for version in versions
            if version.total > 1
            for patch in version.patches
        }

    def tag(self, post: Post) -> str:
        """The least that a capsule says: a patch's number, or else initials."""
        return self._patch_numbers.get(post.index) or (self._initials[post.author] if post.author else "?")

    def given_name(self, post: Post) -> str:
        """Or the tag, where that tells more."""
        name = self._given_names.get(post.author)
        return name if name and post.index not in self._patch_numbers else self.tag(post)

    def cast(self) -> list[str]:
        """Whom each pair of initials stands for."""
        return sorted(f"{tag}\u00a0{short_line(person.label, 60)}" for person, tag in self._initials.items())

    def name(self, post: Post) -> str:
        return _AFFILIATION.sub("", author_name(post))

    def note(self, post: Post) -> str:
        """What goes with the name: a patch's number and title, or else the day."""
        patch, number = self.patches.get(post.index), self._patch_numbers.get(post.index, "")
        return short_line(f"{number} {patch.title}") if patch else day_text(post.date)

    def is_applied(self, post: int) -> bool:
        return post in self.patches and self.patches[post].applied is not None

    def sentence(self, fragment: int) -> str:
        """Its best sentence on one line. Of a block of code, the first line and the length."""
        if fragment not in self.best:
            return ""
        sentence = self.graph.sentences[self.best[fragment]]
        if sentence.kind == "prose":
            return short_line(with_short_links(sentence.text), 400)
        lines = sentence.text.strip().splitlines() or [""]
        return short_line(lines[0], 60) + (f" ({len(lines):,} lines)" if len(lines) > 1 else "")

    def topic(self, topic: int) -> str:
        """With its number, as in the text's margin, for those who cannot go by its hue."""
        return f"{topic + 1}\u00a0{short_line(self.analysis.topics[topic].label, 60)}"

    def describe(self, port: Port) -> tuple[str, str]:
        """Who wrote it, when and to what effect; and then what it says."""
        graph, post, fragment = self.graph, self.graph.posts[port.post], port.fragment
        who = dotted(credit(post), time_text(post.date), "applied" * self.is_applied(post.index))
        if fragment is None:
            written = sum(other.author == post.author for other in graph.posts) if post.author else 0
            lit = f"Wrote {counted(written, 'message')} here" if written else ""
            return who, dotted(new_subject(graph, post), lit)
        answers = len(answering_posts(graph, fragment))
        role = "the ending" if fragment == self.ending else "the ask" if fragment == self.ask else ""
        return dotted(who, role, counted(answers, "answer") if answers else ""), self.sentence(fragment)

    @cached_property
    def _given_names(self) -> dict[Person | None, str]:
        """Those that only one person has."""
        names = {person: "".join(_given_name_first(person.label)[:1]) for person in self._initials}
        bearers = Counter(names.values())
        return {person: name for person, name in names.items() if bearers[name] == 1 and len(name) > 1}

    @cached_property
    def _initials(self) -> dict[Person, str]:
        """No two people get the same. Whoever wrote more keeps the plain ones."""
        found: dict[Person, str] = {}
        taken = {"?"}
        for person, _ in Counter(post.author for post in self.graph.posts if post.author).most_common():
            plain = initials(person.label) or "?"
            letters = "".join(_given_name_first(person.label)[-1:])[1:].lower()
            endings = ("", *letters, *map(str, range(2, len(taken) + 2)))
            found[person] = next(plain + ending for ending in endings if plain + ending not in taken)
            taken.add(found[person])
        return found
