"""What is new in a version: its author's changelog, and which of the lines that reviewers quoted."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, dropwhile, islice, takewhile

from fqgview.analysis.patches.applied import says_applied
from fqgview.analysis.patches.model import Comment, Remark, Version
from fqgview.analysis.patches.series import TRAILER, patch_mails, replies_under
from fqgview.graph.model import Graph, Post, Quote, Said, Sentence
from fqgview.text.words import words

# "Changes in v3:", "Changes since v2", "v2 -> v3: fixed the typo", "V3:" or "Changelog:".
_CHANGELOG_HEADING = re.compile(
    r"""^[-*=#/\[ ]{0,6}(?:
        (?:\w+\ ){0,2}(?:change[sd]?|change\ ?log|updates?|differences?|new)
        (?:\ (?:in|for|with|(?P<since>since|from|over|to|vs\.?)))?[ :]*(?:the\ |patch\ )?
    )?(?:
        (?P<older>(?:v\d+|rfc)\ ?(?:-+>|=+>|→|\.\.|to|-)\ ?(?=v\d))?v(?P<version>\d+)\b(?!\.\d)(?:\ changes)?
        |(?P<unnumbered>(?<=since\ )(?:rfc|last|previous)[\w ]*|(?<=from\ )rfc|(?<=changelog)|(?<=changes))
    )(?:\ ?[(\[].*[)\]])?[-=*/\] ]*(?::|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_END_OF_CHANGELOG = re.compile(
    r"-- ?$|---$|diff --git | \S+ +\| +\d|\S.* \(\d+\):$|[\w-]+-by: |base-commit: "
)
_ITEM = re.compile(r"\s|[-*+•]|\d+[.)] ")
# Lines that git writes around a patch. They change with every version, and no comment is about them.
_FRAME = re.compile(
    r"\s*(?:@@ |diff --git |index \w+\.\.|--- |\+\+\+ |-- ?$|---$|\S+ +\| +\d|\d+ files? changed"
    r"|\d+\.\d+\.\d\S*$|(?:new|deleted) file mode |(?:create|delete) mode "
    r"|(?:[\w-]+-by|base-commit|change-id|cc|fixes|link): )",
    re.IGNORECASE,
)
_QUOTE_PREFIX = re.compile(r"^(?: {0,3}>)+ ?")
_GAP = re.compile(r"\s*[\[(<]?(?:[. …]*|snip+)[\])>]?\s*")
_THANKS = re.compile(r"(?:many )?thank", re.IGNORECASE)
_NEAREST_LINES = 12  # Many reviewers trim nothing, and a comment is about what stands just above it.
_LEAST_QUOTED_WORDS = 2
_WORDS_OF_COURTESY = 8


def changelog(graph: Graph, version: Version) -> str:
    """What its author says has changed, in the cover letter or else in the patches."""
    if whole := _changelog_in(_body(graph, version.post), version.number):
        is_of_one_patch = len(version.patches) > 1 and not version.has_cover
        if not is_of_one_patch:
            return whole
    own = ((patch, _changelog_in(_body(graph, patch.post), version.number)) for patch in version.patches)
    return "\n".join(
        f"Patch {patch.number}:\n{text}" if version.total > 1 else text for patch, text in own if text
    )


def _changelog_in(body: str, version: int) -> str:
    lines = body.partition("\n+++ ")[0].split("\n")
    for number, line in enumerate(lines):
        if (heading := _CHANGELOG_HEADING.match(line)) and _leads_to(heading, version):
            below = takewhile(_is_in_changelog, lines[number + 1 :])
            if text := _list_in([line[heading.end() :].strip(), *below]):
                return text
    return ""


def _leads_to(heading: re.Match[str], version: int) -> bool:
    if not heading["version"]:
        return True
    is_of_the_older = bool(heading["since"]) and not heading["older"]
    return int(heading["version"]) + is_of_the_older == version


def _is_in_changelog(line: str) -> bool:
    return not (_CHANGELOG_HEADING.match(line) or _END_OF_CHANGELOG.match(line))


def _list_in(lines: Sequence[str]) -> str:
    """The first paragraph, and those that go on with its list."""
    first, *others = re.split(r"\n\s*\n", "\n".join(lines).strip("\n"))
    return "\n".join([first, *takewhile(_ITEM.match, others)]).rstrip()


def comments_on(
    old_graph: Graph, old: Version, anchors: Sequence[str], new_graph: Graph, new: Version
) -> Iterator[Comment]:
    """What others said directly of the old version, each with whether the new one still has its lines."""
    new_posts = {new.post, *(patch.post for patch in new.patches)}
    new_text = _joined(line for post in new_posts for line in _body(new_graph, post).split("\n"))
    new_titles = {patch.title for patch in new.patches}
    # Lines that are not found may be in a mail that is not here.
    is_comparable = {old.post: new.has_cover} | {
        patch.post: len(new.patches) >= new.total or patch.title in new_titles for patch in old.patches
    }
    replies = replies_under(old_graph, patch_mails(old_graph))
    for patch in is_comparable:
        original = _Original(_body(old_graph, patch))
        for reply in replies[patch]:
            if reply.author and reply.author != old_graph.posts[patch].author:
                for sentence, lines in _comments_in(old_graph, reply, patch, original):
                    is_kept = _joined(lines) in new_text
                    has_changed = not is_kept if lines and (is_kept or is_comparable[patch]) else None
                    remark = Remark(sentence.index, reply.author.label, sentence.text)
                    yield Comment(remark, anchors[sentence.index], lines, has_changed)


class _Original:
    """The lines of a patch, found from a quote however its writer's program has wrapped and spaced them."""

    def __init__(self, body: str) -> None:
        self._lines = body.split("\n")
        squeezed = list(map(_squeezed, self._lines))
        self._text, self._ends = "".join(squeezed), list(accumulate(map(len, squeezed)))

    def lines_at_the_end_of(self, quote: Quote) -> tuple[str, ...]:
        """Back to the head of their hunk. None under the frame, where remarks are general."""
        bare = (_QUOTE_PREFIX.sub("", line) for line in reversed(quote.text.split("\n")))
        backwards = dropwhile(_GAP.fullmatch, filter(str.strip, bare))
        nearest = list(takewhile(lambda line: not _FRAME.match(line), islice(backwards, _NEAREST_LINES)))
        while len(words(" ".join(nearest))) >= _LEAST_QUOTED_WORDS:
            quoted = _squeezed("".join(reversed(nearest)))
            if (start := self._text.find(quoted)) >= 0:
                first, last = bisect_right(self._ends, start), bisect_left(self._ends, start + len(quoted))
                return tuple(self._lines[first : last + 1])
            nearest.pop()
        return ()


def _comments_in(
    graph: Graph, reply: Post, patch: int, original: _Original
) -> Iterator[tuple[Sentence, tuple[str, ...]]]:
    """Each by its first sentence, with the lines of the patch above it. An answer to a reply is none."""
    passages: list[tuple[Quote | None, list[Sentence]]] = [(None, [])]
    for block in reply.blocks:
        if isinstance(block, Quote):
            passages.append((block, []))
        elif isinstance(block, Said):
            passages[-1][1].extend(graph.sentences[s] for s in graph.fragments[block.fragment].sentences)
    for quote, sentences in passages:
        if first := _first_of_substance(sentences):
            lines = original.lines_at_the_end_of(quote) if quote and patch in quote.posts else ()
            if lines or (reply.parent == patch and (quote is None or patch in quote.posts)):
                yield first, lines


def _first_of_substance(sentences: Sequence[Sentence]) -> Sentence | None:
    """None for a passage that only applies the patch, or gives a trailer with a word of thanks."""
    said = [sentence for sentence in sentences if not TRAILER.match(sentence.text)]
    is_brief = sum(len(words(sentence.text)) for sentence in said) <= _WORDS_OF_COURTESY
    if not said or any(map(says_applied, said)) or (is_brief and len(said) < len(sentences)):
        return None
    prose = [sentence for sentence in said if sentence.kind == "prose"]
    telling = (sentence for sentence in prose if not _THANKS.match(sentence.text) and " " in sentence.text)
    return next(telling, (prose or said)[0])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _joined(lines: Iterable[str]) -> str:
    """Such that one run of whole lines is in another."""
    return "".join(f"\n{line.rstrip()}" for line in lines) + "\n"


def _body(graph: Graph, post: int) -> str:
    message = graph.posts[post].message
    return message.body if message else ""
