"""Tells the ">" of a console from the ">" of a quote, and so whether a body may quote at all."""

import re
from itertools import groupby

from fqgview.mail.phrases import phrases
from fqgview.quoting.lines import INTRODUCTIONS, Line, Zone
from fqgview.quoting.zones.code_lines import is_log_line, looks_like_code
from fqgview.quoting.zones.shapes import reads_as_prose

_COMMAND = re.compile(
    r"""\s{0,20}(?:
        [(!\\]{0,3}[\w.:$@`]{1,80}[(\[] | [\w.$@\[\]"]{1,80}\ ?(?:<<?-|=+|%\S{0,9}%|\|>)\ ?\S | \?\??\w
      | (?:if|for|while|function)\ ?\( | import\ \w | from\ \S+\ import\s | (?i:select\ .{1,200}\ from\ .*;)
      | [-\d(][\d.()\ eL]*[-+*/^%:][-+*/^%:.\d()\ eL]+$
    )""",
    re.VERBOSE,
)
_PROMPT_WIDTHS = (1, 2, 3)  # R and Node, MATLAB, Python.
_PYTHON_WIDTH = 3
_LONGEST_SESSION = 200
_PREFIXED_LINE = re.compile(r"\n(?:[ \t?]*+[\w.]{0,15}>|[|:}│＞])[> ]*+(.+)")
_TIME_OF_DAY = re.compile(r":(?<=\d:)\d\d|\.(?<=\d\d\d\d \d\d\.)\d\d")
_TITLED_RULE = re.compile(r"\n[ \t]*+[-_=*]{2,80}+ ?(\w.{0,40})")
_TITLES = tuple(phrases("rules", "forward_rules"))
_BEFORE_COLON = (*_TITLES, *phrases("subject"), *(f" {verb}" for verb in phrases("verbs")))


def restore_prompts(lines: list[Line]) -> None:
    """Give commands their ">" back as text, and label them as code.

    > sum(seats)
    [1] 120
    """
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.level)]
    above: Line | None = None
    introduced: set[int] = set()
    for number, run in enumerate(runs):
        typed = [line for line in run if line.text]
        outer = runs[number - 1][-1].level if number else 0
        below = runs[number + 1][0] if number + 1 < len(runs) else None
        width = run[0].level - outer
        follows_introduction = above is not None and above.zone in INTRODUCTIONS
        if follows_introduction:
            introduced.add(run[0].level)
        elif (
            width in _PROMPT_WIDTHS
            and (below is None or below.level <= outer)
            and 0 < len(typed) < _LONGEST_SESSION
        ):
            has_output = below is not None and below.level == outer and _is_output(below.text)
            is_answered = has_output and below is not None and run[-1].text != "" and is_log_line(below.text)
            is_python = width == _PYTHON_WIDTH and _is_console(
                typed, runs[number - 1][-1] if number else None
            )
            if is_python or (
                (has_output or run[0].level not in introduced)
                and _are_commands(typed, has_output, is_answered)
            ):
                for line in run:
                    line.level, line.zone, line.maybe_quoted = outer, Zone.CODE, not has_output
                    line.text = f"{line.initials if not outer else ''}{'>' * width} {line.text}".rstrip()
        above = typed[-1] if typed else above


def may_quote(body: str) -> bool:
    """A cheap check that spares most first messages the zoning. It errs towards True."""
    text = f"\n{body}"
    return (
        "：" in text
        or bool(_TIME_OF_DAY.search(text))
        or any(title.lower().startswith(_TITLES) for title in _TITLED_RULE.findall(text))
        or any(part[-40:].rstrip(" *").lower().endswith(_BEFORE_COLON) for part in text.split(":")[:-1])
        or not all(may_be_typed(line[1]) for line in _PREFIXED_LINE.finditer(text))
    )


def may_be_typed(text: str) -> bool:
    """Whether the line could be a command, or the name of a variable."""
    return (bool(_COMMAND.match(text)) and not _is_sentence(text)) or (_is_name(text) and not text.istitle())


def _is_console(lines: list[Line], above: Line | None) -> bool:
    """A quote seldom starts three levels deep, so after ">>>" a variable or a line amid a log is enough."""
    is_amid_log = above is not None and bool(above.text) and looks_like_code(above.text) and len(lines) == 1
    return all(
        line.zone is Zone.PROSE and (may_be_typed(line.text) or (is_amid_log and not _is_sentence(line.text)))
        for line in lines
    )


def _is_output(text: str) -> bool:
    return bool(text) and (
        looks_like_code(text) or text.startswith((" ", "+ ", "[")) or not reads_as_prose(text)
    )


def _are_commands(lines: list[Line], has_output: bool, is_answered: bool) -> bool:
    """`has_output` if the next line could be a program's, and `is_answered` if it certainly is."""
    if any(line.wrapped or line.zone is not Zone.PROSE for line in lines):
        return False
    if (
        is_answered
        and len(lines) <= 3
        and not any(_is_sentence(x.text) or is_log_line(x.text) for x in lines)
    ):
        return True
    commands = [bool(_COMMAND.match(line.text)) and not _is_sentence(line.text) for line in lines]
    others = [line.text for line, is_command in zip(lines, commands, strict=True) if not is_command]
    # A comment, a continuation or the bare name of a variable.
    if not all(text.lstrip().startswith("#") or looks_like_code(text) or _is_name(text) for text in others):
        return False
    return any(commands) or (has_output and all(map(_is_name, others)) and not others[0].istitle())


def _is_name(text: str) -> bool:
    return bool(re.fullmatch(r"\s*[\w.$@:]*[\w)}]", text[:100]))


def _is_sentence(text: str) -> bool:
    return reads_as_prose(re.sub(r'"[^"]{0,200}"|#.*', "", text[:400]))
