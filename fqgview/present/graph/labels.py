"""The words on a graph's rows, and those that describe a row in a tooltip or to a screen reader."""

import re
from collections import Counter

from fqgview.analysis.model import Verdict
from fqgview.graph.model import Post, Sentence
from fqgview.present import wording
from fqgview.present.graph.choice import Landmark
from fqgview.present.graph.model import GraphOutline
from fqgview.present.graph.rows import CountKind, CountRow, NodeRow, RowContent, TopicRow, is_closer
from fqgview.present.links import with_short_links
from fqgview.present.wording import author_name, credit, dotted, new_subject, short_line, time_text
from fqgview.text.counts import counted

NO_TEXT = "(no text of its own)"
_LONGEST_NAME = 28
_LONGEST_CONTEXT = 160


def sentence_text(sentence: Sentence) -> str:
    """A sentence on one line. Of a block of code, its first line and its length."""
    if sentence.kind == "prose":
        return short_line(with_short_links(sentence.text), 800)
    lines = sentence.text.strip().splitlines() or [""]
    return short_line(lines[0], 60) + (f" ({len(lines):,} lines)" if len(lines) > 1 else "")


def context_texts(outline: GraphOutline, sentence: Sentence) -> tuple[str, str]:
    """What a sentence needs before and after it from its own fragment, if that is short."""
    sentences = outline.graph.sentences
    needed = sorted(
        filter(outline.state.may_draw, outline.analysis.discourse.context.get(sentence.index, ()))
    )
    own = [sentences[index] for index in needed if sentences[index].fragment == sentence.fragment]
    before = "".join(f"{sentence_text(other)} " for other in own if other.index < sentence.index)
    after = "".join(f" {sentence_text(other)}" for other in own if other.index > sentence.index)
    return (before, after) if len(before + after) <= _LONGEST_CONTEXT else ("", "")


def short_name(post: Post) -> str:
    """The author without an affiliation in brackets: "Renner, Ada (Finance)" is "Renner, Ada"."""
    name = author_name(post)
    return wording.clipped(re.sub(r" [(\[].*", "", name), _LONGEST_NAME)


def title(outline: GraphOutline, post: int) -> str:
    """A patch's number and name, or a subject that differs from the one replied to. Otherwise empty."""
    if patch := outline.choice.patches.get(post):
        return short_line(f"{patch.number} {patch.title}")
    return new_subject(outline.graph, outline.graph.posts[post])


def landmark(outline: GraphOutline, node: NodeRow) -> Landmark | None:
    if node.sentence in outline.source.landmarks:
        return outline.source.landmarks[node.sentence]
    return Landmark.OPEN if node.sentence in outline.analysis.discourse.open_questions else None


def verdict(outline: GraphOutline, post: int) -> Verdict | None:
    """What became of a patch, if anything did."""
    patch = outline.choice.patches.get(post)
    return patch.verdict if patch and patch.verdict is not Verdict.UNANSWERED else None


def count_labels(outline: GraphOutline, count: CountRow) -> list[str]:
    """Wordings of a count from the fullest to the shortest, of which the first that fits is drawn."""
    number = len(count.posts)
    if count.kind is CountKind.OPENED:
        return [f"Close {counted(number, 'message')}"]
    if count.kind is CountKind.FOLDED:
        return [counted(number, "folded reply", "folded replies")]
    if count.posts[0] in outline.choice.patches:
        return _patch_labels(outline, count)

    posts = [outline.graph.posts[post] for post in count.posts]
    short = f"{number:,} more"
    if all(post.recovered for post in posts):
        short += " from quotes"
    by_activity = Counter(short_name(post) for post in posts if post.author)
    names = [name for name, _ in by_activity.most_common()]
    if not names:
        return [short]
    latest = outline.graph.posts[max(count.posts)]
    if count.kind is not CountKind.END or not latest.author or outline.layout.parent[count.posts[0]] is None:
        return [*(f"{short}: {_some(names, most)}" for most in (3, 2, 1)), short]
    ending = f"{short}, ending with {short_name(latest)}" if number > 1 else f"{short}: {short_name(latest)}"
    best = outline.layout.best_of_post.get(latest.index)
    if (
        best is None
        or latest.recovered
        or not outline.state.may_draw(best)
        or outline.graph.sentences[best].kind == "code"
    ):
        return [ending, short]
    return [f"{ending} “{sentence_text(outline.graph.sentences[best])}”", ending, short]


def topic_label(outline: GraphOutline, topic: int) -> str:
    """With its number, as in the legend and the text, for those who cannot go by its hue."""
    return f"{topic + 1} · {short_line(outline.analysis.topics[topic].label)}"


def new_posts_in(outline: GraphOutline, content: RowContent) -> int:
    if is_closer(content):
        return 0
    return len(outline.state.new.intersection(content.posts))


def describe(outline: GraphOutline, content: RowContent) -> str:
    """All that a row shows, in words: its facts, then on a second line a node's text."""
    if isinstance(content, NodeRow):
        return _describe_node(outline, content)
    new = f"{number:,} new" if (number := new_posts_in(outline, content)) else ""
    if isinstance(content, TopicRow):
        folded = f"{counted(len(content.posts), 'message')} folded" if content.posts else ""
        return dotted(f"Topic: {topic_label(outline, content.topic)}", folded, new)
    return dotted(count_labels(outline, content)[0], new)


def _describe_node(outline: GraphOutline, node: NodeRow) -> str:
    graph = outline.graph
    post = graph.posts[node.post]
    topic = None if node.sentence is None else outline.analysis.topic_of[node.sentence]
    facts = dotted(
        credit(post),
        time_text(post.date),
        title(outline, node.post),
        verdict(outline, node.post) or "",
        landmark(outline, node) or "",
        "" if topic is None else f"topic: {topic_label(outline, topic)}",
        "in the summary" if outline.in_summary(node) else "",
        "new" if node.post in outline.state.new else "",
        counted(node.more, "more fragment") if node.more else "",
    )
    return facts if node.sentence is None else f"{facts}\n{sentence_text(graph.sentences[node.sentence])}"


def _patch_labels(outline: GraphOutline, count: CountRow) -> list[str]:
    patches = [outline.choice.patches[post] for post in count.posts if post in outline.choice.patches]
    verdicts = Counter(patch.verdict for patch in patches)
    results = ", ".join(f"{verdicts[kind]} {kind}" for kind in Verdict if verdicts[kind])
    first, last = (patch.number.partition("/")[0] for patch in (patches[0], patches[-1]))
    if len(patches) == 1:
        short = short_line(f"Patch {first}")
        judged = f"{short}, {patches[0].verdict}"
        return [f"{judged}: {short_line(patches[0].title)}", judged, short]
    short = f"Patches {first}–{last}" if first and last else f"{len(patches)} patches"
    return [f"{short}: {results}", short]


def _some(names: list[str], most: int) -> str:
    rest = len(names) - most
    return wording.joined_names(names[:most]) + (f" and {counted(rest, 'other')}" if rest > 0 else "")
