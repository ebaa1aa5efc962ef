"""How much a single line looks like code, a log or a table, and how much like somebody talking."""

import re
from enum import Enum
from functools import cache, lru_cache

from fqgview.quoting.zones.shapes import BULLET, FIRST_PERSON, TRAILER, is_plain_word, is_rule
from fqgview.text.archive_quirks import SPELLED_AT
from fqgview.text.language import LATIN_LANGUAGES, stop_words
from fqgview.text.words import CJK


class Look(Enum):
    """The value is the evidence for code, which `code.py` weighs against that of the lines around."""

    TALK = -12.0  # Somebody says "I" or asks a question, or the line is full of function words.
    PROSE = -3.0
    WORDS = -0.7  # "Building dependency tree": programs print such lines too.
    UNCLEAR = -0.2
    CODE_LIKE = 1.5
    CODE = 8.0


_USER_AND_HOST = rf"[\w.-]{{1,40}}(?:(?:@|{SPELLED_AT})[\w.-]{{1,60}}[: ]|:(?=[~/]))"
_SHELL_PROMPT = re.compile(
    rf"\s{{0,80}}(?:(?:\([\w.-]{{1,30}}\) )?\[?{_USER_AND_HOST}\S{{0,200}}?[$#](?:\s|$)"
    r"|(?:PS )?[A-Z]:\\\S{0,200}>|\$ \S)"
)
_LOG = re.compile(
    r"""\s{0,80}(?:
        (?:>>>|\#>|\#\#|>)\ \S | \[\[\d+\]\] | \[,\d+\]
      | \[\ {0,3}\d+(?:,\d*)?\]\ (?![-:\ ]{0,3}<?https?:|[A-Z]\w+,?\ \w+\ \w)
      | \[\ {0,6}\d+(?:\.\d{3}|%|:\d\d:\d\d) | \[\ *(?:OK|FAILED|INFO|ERROR|WARN\w*|DEBUG|TRACE)\ *\]
      | \*{1,3}\ (?:checking|using|installing|building|testing|preparing|removing|DONE)\b
      | [?✔✓─NWE]\ {1,3}(?:checking|using|installing|building|creating|preparing)\b
      | \[[A-Z][A-Z_]{1,12}\]\s{2} | \d+\ errors?\b.{0,6}\ \d+\ warning
      | (?:Error|Warning|ERROR|WARNING|FATAL|NOTE)(?:\ in\ .{1,200}|\ messages?)?\ ?:(?:\ [^A-Z]|$)
      | (?:CRITICAL\ )?(?:INFO|WARNING|ERROR|DEBUG):\ ?\[ | (?:Error:\ )?[\w.]{1,60}(?:Error|Exception):\s
      | Traceback\ \( | File\ ".{1,200}",\ line\ \d | at\ [\w.$<>]{3,200}\( | Caused\ by:\ \w+\.
      | [\w./\\-]{1,200}\.\w{1,4}:\d+[:,] | \#\d+\ +0x | ==\d+== | [\w.-]{1,40}\[\d+\]:\s
      | \[?\d{4}-\d\d-\d\d[\ T]\d\d:\d\d:\d\d | \w{3}\ [\ \d]\d\ \d\d:\d\d:\d\d\s
      | [-dl]r[-w][-x][-rwxst]{6}
      | \#\s?(?:include|define|ifn?def|endif)\b | /\*(?:\*?\ |\*?$) | \*/ | //\ | \#' | \#!/
      | (?:gcc|g\+\+|clang|gfortran|cc)\b.{0,80}\ -[IDOcoLl] | make(?:\[\d\])?:\s
      | --\ (?:Check|Detecting|Found|Looking|Performing|Configuring|Generating|Installing:)\s
      | </?[a-zA-Z][\w-]*(?:\ [\w:-]+=.*)?/?>(?:.*>)?$ | \|\s+\| | C[Cc]:\ .{1,80}<\S+@
    )""",
    re.VERBOSE,
)
_COMMAND = re.compile(
    r"""\s{0,80}(?:[#%]\ )?(?:
        sudo\ \S | \./\w
      | (?:git|apt|apt-\w+|pip3?|docker|npm|yum|dnf|conda|brew|cmake|mkdir|cd|ls|rm)\ \S
      | export\ \w+= | [\w./-]{2,80}(?:\ [\w./-]{1,40})?\ --?[a-zA-Z]
    )""",
    re.VERBOSE,
)
_STATEMENT = re.compile(
    r"""<- | [{}]$ | \);$ | ^\s{0,80}(?:
        [\w.:$@]{1,80}\(.*[),]$ | [)}\]]+[,;]?$ | [\w.$\[\]-]{1,80}\ ?[-+:]?=\ ?\S | (?:if|for|while)\ ?\(
      | import\ [\w.]+;?$ | from\ [\w.]+\ import\s | def\ \w+\( | class\ \w+[:(] | return\b.*[;)]$
      | (?:if|elif|for|while|with)\ .*[_(=].*:$ | (?:else|try|while\ (?:1|True)):$
    )""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"\s*\[[^\]]{1,30}\][-: ]{1,3}<?https?://")
_SETTING = re.compile(
    r"[\s-]*+(?:[a-z][a-z_\d]*+: ++[^\s#]++|(?:(?<=\s)[a-z]++|[a-z]++[_\d]\w*+):|\{.*\})(?:\s++#.*)?"
)  # YAML.
_PROGRESS = re.compile(r"\s*[A-Z][a-z]+ing .{0,60}[:=/_\d]")  # "Setting gain: 20 dB..."
_COMMENT = re.compile(r"\s*(?:#+ ?[^\W\d]|\|\s|\*\* [a-z])")
_DECLARATION = re.compile(r"\s*(?:[a-z]+ \**){1,3}\w+\(")
_COMMENTED = re.compile(r"([^#]*[^#\s])\s*#+ ")
_TWO_COLUMNS = re.compile(r"\s*[a-z][\w.]*\s{3,}\S+(?: \S+){0,3}")
_COLUMN_GAP = re.compile(r"[^\s.?!:,](?:\t| {2,80}| \| )(?=\S)")
_LINK = re.compile(r"[<(\[]?(?:https?://|www\.|ftp://)")
_NUMBER = re.compile(r"[($€£]?\d[\d,.:/%-]*\w{0,2}[),.;]?")
_CJK_TEXT = re.compile(f"[{CJK}]{{4}}")
_ADDRESSES_READER = re.compile(
    r"\bi(?:'m|'ve|'d| am| have| was| think)\b|\b(?:[Ww]e|[Tt]hanks?|[Rr]egards|[Cc]heers)\b|[a-z]{2} ?\?$"
)
_COMPLAINTS = ("Error", "ERROR", "Warning", "WARNING", "Failed to ")
_LONGEST_JUDGED = 500


def looks_like_code(text: str) -> bool:
    return look_of(text).value > 0


def is_log_line(text: str) -> bool:
    """Whether the line begins as only a program's output or a prompt does."""
    return bool(_LOG.match(text)) or is_shell_prompt(text)


def is_shell_prompt(text: str) -> bool:
    return ("$" in text or "#" in text or ">" in text) and bool(_SHELL_PROMPT.match(text))


@lru_cache(maxsize=8192)  # Each reply repeats the lines of those before it.
def look_of(text: str) -> Look:
    """Judge a line by how it begins, then by its symbols, then by its share of function words."""
    text = text[:_LONGEST_JUDGED]
    if is_log_line(text) or TRAILER.match(text):
        return Look.CODE
    bullet = BULLET.match(text)
    tokens = text.split()[bool(bullet) :]
    if "://" in text or "www." in text:
        tokens = [token for token in tokens if not _LINK.match(token)]
    if not tokens or is_rule(text):
        return Look.UNCLEAR
    if ":" in text and "://" not in text and _SETTING.fullmatch(text):
        return Look.CODE_LIKE
    if _REFERENCE.match(text):
        return Look.PROSE
    if text.endswith("...") and _PROGRESS.match(text) and not FIRST_PERSON.search(text):
        return Look.CODE_LIKE
    plain = [token for token in tokens if token.isalpha() or is_plain_word(token)]
    look = _by_symbols(text, tokens, len(plain), bool(bullet))
    if look is Look.CODE or not plain or (look is Look.CODE_LIKE and len(plain) < 8):
        return look
    if _COMMENT.match(text):
        return Look.CODE_LIKE if look is Look.UNCLEAR else Look.WORDS
    grammar = sum(map(function_words().__contains__, map(str.lower, plain)))
    is_sentence = grammar >= 4 and 5 * grammar >= 2 * len(tokens)
    if is_sentence and not (text[0].isspace() or text.startswith(_COMPLAINTS)):
        return Look.TALK
    if FIRST_PERSON.search(text) or _ADDRESSES_READER.search(text):
        return Look.TALK
    if is_sentence:
        return Look.PROSE
    if (grammar and text.endswith(":") and look is not Look.CODE_LIKE) or len(plain) > 30:
        return Look.PROSE
    if look is Look.PROSE and not bullet and text.isascii() and 4 * grammar < len(tokens):
        return Look.PROSE if text.endswith(":") else Look.WORDS
    return look


def _by_symbols(text: str, tokens: list[str], plain: int, is_item: bool) -> Look:
    is_spaced = "\t" in text.strip() or "   " in text.strip()
    if plain <= 4 and _COMMAND.match(text) and not text.endswith((".", "?", ":")):
        return Look.CODE if text.lstrip().startswith(("sudo ", "./", "#")) or plain <= 2 else Look.CODE_LIKE
    if text.endswith(");") and _DECLARATION.match(text):
        return Look.CODE
    if "#" in text and (code := _COMMENTED.match(text)) and look_of(code[1]) is Look.CODE:
        return Look.CODE
    if is_spaced and _TWO_COLUMNS.fullmatch(text):
        return Look.CODE_LIKE
    if (plain >= 5 and 3 * plain >= 2 * len(tokens) and not is_spaced) or (
        not text.isascii() and _CJK_TEXT.search(text) and "\t" not in text
    ):
        return Look.PROSE
    if _STATEMENT.search(text) and (plain <= 3 or 2 * plain < len(tokens)) and not is_item:
        return Look.CODE
    if len(_COLUMN_GAP.findall(text)) >= 2 and not (plain > 8 and "   " not in text.strip()):
        return Look.CODE_LIKE
    if plain >= 4 or (plain and text.endswith((".", "?", "!"))):
        return Look.PROSE
    symbols = len(tokens) - plain - sum(bool(_NUMBER.fullmatch(token)) for token in tokens)
    return Look.CODE_LIKE if 2 * symbols > len(tokens) and len(text) > 8 else Look.UNCLEAR


@cache
def function_words() -> frozenset[str]:
    """The stop words of all languages in the Latin script."""
    return frozenset().union(*map(stop_words, LATIN_LANGUAGES))
