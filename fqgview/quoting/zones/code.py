"""Finds code, logs and tables, which keep their layout."""

from itertools import compress, pairwise

from fqgview.quoting.lines import SAID, Line, Zone, label, paragraphs
from fqgview.quoting.zones.code_lines import Look, is_shell_prompt, look_of
from fqgview.quoting.zones.shapes import FIRST_PERSON, FULL_LINE
from fqgview.text.patterns import BULLET

# What it costs to change between prose and code, in the units of `Look`.
_BETWEEN_PARAGRAPHS, _BETWEEN_LINES, _INSIDE_SENTENCE = 1.0, 1.4, 5.0
_FOR_LIKENESS, _FOR_INDENT, _FOR_CODE_ABOVE, _FOR_OUTPUT = 0.8, 0.4, 0.6, 2.8


def label_code(lines: list[Line]) -> None:
    """Fences are certain. Other lines are judged by their looks and by their neighbours'."""
    _label_fenced(lines)
    _label_comments(lines)
    numbers = [number for number, line in enumerate(lines) if line.text and line.zone in SAID]
    said = [lines[number] for number in numbers]
    _label_sessions(lines)
    looks = [Look.CODE if line.zone is Zone.CODE else look_of(line.text) for line in said]
    if Look.CODE not in looks and looks.count(Look.CODE_LIKE) < 2:
        return
    opens_paragraph = [True, *(after - before > 1 for before, after in pairwise(numbers))]
    evidence = _evidence(said, looks, opens_paragraph)
    costs = [
        _BETWEEN_PARAGRAPHS if opens else _cost_of_change(said[number - 1].text, said[number].text)
        for number, opens in enumerate(opens_paragraph)
    ]
    label(list(compress(said, _best_labels(evidence, costs))), Zone.CODE)


def _label_fenced(lines: list[Line]) -> None:
    fences = [number for number, line in enumerate(lines) if line.text.lstrip().startswith("```")]
    fences = [number for number in fences if lines[number].text.count("```") == 1]
    for start, end in zip(fences[::2], fences[1::2], strict=False):
        label(lines[start : end + 1], Zone.CODE)


def _label_comments(lines: list[Line]) -> None:
    """A block comment in C has whole sentences, each line behind a star."""
    inside = False
    for line in lines:
        text = line.text.lstrip()
        if inside and line.zone is Zone.PROSE and text.startswith(("* ", "*\t")):
            label([line], Zone.CODE)
        inside = (text.startswith("/*") or (inside and text.startswith("*"))) and not text.endswith("*/")


def _label_sessions(lines: list[Line]) -> None:
    """Between two shell prompts of one paragraph, even whole sentences are a program's."""
    for paragraph in paragraphs(lines):
        prompts = [n for n, line in enumerate(paragraph) if is_shell_prompt(line.text)]
        if len(prompts) > 1:
            session = paragraph[prompts[0] : prompts[-1]]
            label([x for x in session if x.zone is Zone.PROSE and not FIRST_PERSON.search(x.text)], Zone.CODE)


def _evidence(lines: list[Line], looks: list[Look], opens_paragraph: list[bool]) -> list[float]:
    """Each line's look, and more if it is indented, begins like its neighbour or follows code."""
    evidence = [look.value for look in looks]
    openings = [_opening(line.text) for line in lines]
    is_output = follows_code = False
    for number, line in enumerate(lines):
        is_prompt = is_shell_prompt(line.text) or (line.zone is Zone.CODE and line.text.startswith(">"))
        is_output = is_prompt or (is_output and not opens_paragraph[number])
        evidence[number] += _FOR_OUTPUT * is_output
        follows_code &= not opens_paragraph[number] and looks[number] not in (Look.TALK, Look.PROSE)
        follows_code |= looks[number] is Look.CODE
        if looks[number] in (Look.WORDS, Look.UNCLEAR) and not BULLET.match(line.text):
            evidence[number] += _FOR_CODE_ABOVE * follows_code
            is_alike = openings[max(0, number - 1) : number + 2].count(openings[number]) > 1
            evidence[number] += _FOR_LIKENESS * is_alike or _FOR_INDENT * line.text[0].isspace()
    return evidence


def _opening(text: str) -> str:
    """A program's prefix such as "--" or "EAL:", or else the first few characters."""
    first = text.split(None, 1)[0]
    return text.lstrip()[:6] if first.isalpha() else first[:6]


def _cost_of_change(above: str, below: str) -> float:
    if above.endswith(":"):
        return _BETWEEN_PARAGRAPHS / 2
    is_wrapped = (
        FULL_LINE < len(above) < 100 and not above.endswith((".", "?", "!")) and not below[0].isspace()
    )
    is_prose = min(look_of(above).value, look_of(below).value) <= Look.PROSE.value
    return _INSIDE_SENTENCE if is_wrapped and is_prose else _BETWEEN_LINES


def _best_labels(evidence: list[float], costs: list[float]) -> list[bool]:
    """Which lines are code, so that their evidence less the cost of each change is greatest (Viterbi).

    `costs[n]` is for a change just above line n. Text begins and ends as prose.
    """
    as_prose, as_code = 0.0, float("-inf")
    changes = []
    for weight, cost in zip(evidence, costs, strict=True):
        changes.append((as_code - cost > as_prose, as_prose - cost > as_code))
        as_prose, as_code = max(as_prose, as_code - cost), max(as_code, as_prose - cost) + weight
    is_code = as_code - _BETWEEN_PARAGRAPHS > as_prose
    labels = []
    for changed in reversed(changes):
        labels.append(is_code)
        is_code ^= changed[is_code]
    return labels[::-1]
