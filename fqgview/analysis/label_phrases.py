"""Collects the phrases of a topic that its label could be made of."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cache

from fqgview.analysis.prose import Prose
from fqgview.graph.model import Aside
from fqgview.quoting.lines import Zone
from fqgview.text.language import LATIN_LANGUAGES, stop_words
from fqgview.text.phrases import Phrase, noun_phrases
from fqgview.text.terms import terms
from fqgview.text.word_classes import WordClass, words_of_class
from fqgview.text.words import words

# A phrase is taken to read well once the certainties of its uses add up to this.
FULL_CERTAINTY = 1.5
# A phrase of the subject counts as so many uses.
SUBJECT_USES = 2
NAME_WORDS = 3

_WORD = re.compile(r"\w{2,}")
_SUBJECT = -1  # In place of a post.
_CLAUSE_END = re.compile(r"[:;?!()]|\s[-–—]+\s|[.,](?:\s|$)")


def candidate_phrases(prose: Prose, sentences: list[int], subject: str, key_stems: Set[str]) -> list[Phrase]:
    """The phrases of the sentences and the subject that have a key stem, each in its commonest spelling.

    Uses in several messages make a phrase more certain than as many in one. Names and scraps are left out.
    """
    language = prose.graph.language
    names = prose.once(_names)
    found: list[tuple[int, Iterator[Phrase]]] = [(_SUBJECT, _clauses(subject, language))]
    found.append((_SUBJECT, noun_phrases(subject, language)))
    found += [(int(prose.post[place]), noun_phrases(prose.texts[place], language)) for place in sentences]
    same_stems: dict[tuple[str, ...], list[tuple[int, Phrase]]] = defaultdict(list)
    for post, phrases in found:
        for phrase in phrases:
            if not key_stems.isdisjoint(phrase.stems):
                same_stems[phrase.stems].append((post, phrase))
    merged = (_merged(own) for stems, own in same_stems.items() if len(set(stems)) == len(stems))
    return [phrase for phrase in merged if not (_is_name(phrase, names) or _is_scrap(phrase))]


def usual_spelling(prose: Prose, phrase: Phrase) -> str:
    """Each word in the letter case that the thread mostly gives it: "cran" becomes "CRAN"."""
    spellings = prose.once(_spellings)

    def respell(word: str) -> str:
        forms = {word, word.lower(), word.upper()}
        return max(sorted(forms), key=lambda form: (spellings[form], form == word))

    return " ".join(map(respell, phrase.text.split(" ")))


def _clauses(subject: str, language: str) -> Iterator[Phrase]:
    """A person wrote the subject as a label, so each of its clauses reads well, whatever its grammar.

    A list is left out, since its items may be different topics.
    """
    for clause in _CLAUSE_END.split(subject):
        first, _, rest = clause.strip().partition(" ")
        text = rest if first.lower() in words_of_class(WordClass.ARTICLE, language) else clause.strip()
        stems = tuple(stem for _, stem in terms(text, language))
        if len(stems) > 1 and words_of_class(WordClass.CONJUNCTION, language).isdisjoint(text.split()):
            yield Phrase(text, stems, 1, is_plain=False, is_subject=True)


def _names(prose: Prose) -> set[str]:
    """The words, in lower case, by which the writers and those whom they write to or greet are known."""
    graph = prose.graph
    addressed = (post.message or post for post in graph.posts)
    recipients = {person.name for each in addressed for person in each.to + each.cc}
    asides = (block for post in graph.posts for block in post.blocks if isinstance(block, Aside))
    greeted = [aside.text for aside in asides if aside.zone is Zone.GREETING]
    # A list's name, such as "Linux Kbuild mailing list", has the words of its subject matter.
    people = [name for name in recipients if len(name.split()) <= NAME_WORDS]
    found = set(words(" ".join([*greeted, *people]))).difference(words(graph.subject))
    return found.union(*map(words, prose.names))


def _is_name(phrase: Phrase, names: Set[str]) -> bool:
    """Whether it has a name. "Baker" may be one, and "baker" is not."""
    capitalised = () if phrase.text.islower() else (w for w in _WORD.findall(phrase.text) if not w.islower())
    return not names.isdisjoint(map(str.lower, capitalised))


def _is_scrap(phrase: Phrase) -> bool:
    """Whether it is a tag such as "Acked-by", or has only the small words of a foreign server's footer."""
    return phrase.text.endswith("-by") or (
        phrase.text.islower() and _foreign_stop_words().issuperset(phrase.text.split())
    )


@cache
def _foreign_stop_words() -> frozenset[str]:
    return frozenset(word for language in LATIN_LANGUAGES for word in stop_words(language) if len(word) <= 3)


def _spellings(prose: Prose) -> Counter[str]:
    return Counter([word for sentence in prose.terms for word, _ in sentence])


def _merged(uses: list[tuple[int, Phrase]]) -> Phrase:
    by_spelling: dict[str, float] = {}
    by_post: dict[int, float] = {}
    for post, phrase in uses:
        certainty = phrase.certainty * (SUBJECT_USES if post == _SUBJECT else 1)
        by_spelling[phrase.text] = by_spelling.get(phrase.text, 0) + certainty
        by_post[post] = math.hypot(by_post.get(post, 0), certainty)
    commonest = max(uses, key=lambda use: by_spelling[use[1].text])[1]
    return commonest._replace(certainty=min(1, sum(by_post.values()) / FULL_CERTAINTY))
