"""How much a single line looks like code, a log or a table, and how much like somebody talking."""

import re
from enum import Enum
from functools import cache, lru_cache

from fqgview.mail.phrases import any_pattern, phrases
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_plain_word, is_rule
from fqgview.text.archive_quirks import SPELLED_AT
from fqgview.text.language import LATIN_LANGUAGES, stop_words
from fqgview.text.patterns import BULLET, URL, has_url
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
_LOG = re.compile(r"\s{0,80}" + any_pattern("log_lines"))
_COMMAND = re.compile(r"\s{0,80}(?:[#%] )?" + any_pattern("commands"))
_STATEMENT = re.compile(
    r"""<- | [{}]$ | [)}];$ | ^\s{0,80}(?:
        [\w.:$@]{1,80}\(.*[),]$ | [)}\]]+[,;]?$ | [\w.$\[\]-]{1,80}\ ?[-+:]?=\ ?\S | (?:if|for|while)\ ?\(
      | import\ [\w.]+;?$ | from\ [\w.]+\ import\s | def\ \w+\( | class\ \w+[:(] | return\b.*[;)]$
      | (?:if|elif|for|while|with)\ .*[_(=].*:$ | (?:else|try|while\ (?:1|True)):$
    )""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"\s*\[[^\]]{1,30}\][-: ]{1,3}(?:\S+ )?<?" + URL.pattern)
_SETTING = re.compile(
    r"[\s-]*+(?:[a-z][a-z_\d]*+: ++[^\s#]++|(?:(?<=\s)[a-z]++|[a-z]++[_\d]\w*+):|\{.*\})(?:\s++#.*)?"
)  # YAML.
_PROGRESS = re.compile(r"\s*[A-Z][a-z]+ing .{0,60}[:=/_\d]")  # "Setting gain: 20 dB..."
_COMMENT = re.compile(r"\s*(?:#+ ?[^\W\d]|\|\s|\*\* [a-z])")
_DECLARATION = re.compile(r"\s*(?:[a-z]+ \**){1,3}\w+\(")
_COMMENTED = re.compile(r"([^#]*[^#\s])\s*#+ ")
_TWO_COLUMNS = re.compile(r"\s*[a-z][\w.-]*(?:\t|\s{3,})\S+(?: \S+){0,3}")
_COLUMN_GAP = re.compile(r"[^\s.?!:,](?:\t| {2,80}| \| )(?=\S)")
_NUMBER = re.compile(r"[($€£]?\d[\d,.:/%-]*\w{0,2}[),.;]?")
_CJK_TEXT = re.compile(f"[{CJK}]{{4}}")
_ADDRESSES_READER = re.compile(rf"\b{any_pattern('talk')}\b|[a-z]{{2}} ?\?$")
_COMPLAINTS = tuple(phrases("complaints"))
_LONGEST_JUDGED = 500


def looks_like_code(text: str) -> bool:
    return look_of(text).value > 0


@lru_cache(maxsize=4096)
def is_log_line(text: str) -> bool:
    """Whether the line begins as only a program's output or a prompt does."""
    return bool(_LOG.match(text)) or is_shell_prompt(text)


def is_shell_prompt(text: str) -> bool:
    return ("$" in text or "#" in text or ">" in text) and bool(_SHELL_PROMPT.match(text))


@lru_cache(maxsize=8192)  # Each reply repeats the lines of those before it.
def look_of(text: str) -> Look:
    """Judge a line by how it begins, then by its symbols, then by its share of function words."""
    text = text[:_LONGEST_JUDGED]
    if is_log_line(text):
        return Look.CODE
    bullet = BULLET.match(text)
    tokens = text.split()[bool(bullet) :]
    if has_url(text):
        tokens = [token for token in tokens if not URL.match(token.lstrip("<(["))]
    if not tokens or is_rule(text):
        return Look.UNCLEAR
    if _REFERENCE.match(text):
        return Look.PROSE
    if _is_setting_or_progress(text):
        return Look.CODE_LIKE
    plain = [token for token in tokens if token.isalpha() or is_plain_word(token)]
    look = _by_symbols(text, tokens, len(plain), bool(bullet))
    if look is Look.CODE or not plain or (look is Look.CODE_LIKE and len(plain) < 8):
        return look
    if _COMMENT.match(text):
        return Look.CODE_LIKE if look is Look.UNCLEAR else Look.WORDS
    return _by_grammar(text, len(tokens), plain, look, bool(bullet))


def _is_setting_or_progress(text: str) -> bool:
    if text.endswith("...") and _PROGRESS.match(text):
        return not FIRST_PERSON.search(text)
    return ":" in text and "://" not in text and bool(_SETTING.fullmatch(text))


def _by_grammar(text: str, size: int, plain: list[str], look: Look, is_item: bool) -> Look:
    """Correct the look of a line's symbols by its function words. It has `size` tokens."""
    grammar = sum(map(function_words().__contains__, map(str.lower, plain)))
    is_sentence = grammar >= 4 and 5 * grammar >= 2 * size
    may_be_printed = text[0].isspace() or text.startswith(_COMPLAINTS)
    if (is_sentence and not may_be_printed) or FIRST_PERSON.search(text) or _ADDRESSES_READER.search(text):
        return Look.TALK
    announces = grammar and text.endswith(":") and look is not Look.CODE_LIKE
    if is_sentence or announces or len(plain) > 30:
        return Look.PROSE
    is_terse = not is_item and text.isascii() and 4 * grammar < size and not text.endswith(":")
    return Look.WORDS if look is Look.PROSE and is_terse else look


def _by_symbols(text: str, tokens: list[str], plain: int, is_item: bool) -> Look:
    is_spaced = "\t" in text.strip() or "   " in text.strip()
    if plain <= 4 and _COMMAND.match(text) and not text.endswith((".", "?", ":")):
        return Look.CODE if text.lstrip().startswith(("sudo ", "./", "#")) or plain <= 2 else Look.CODE_LIKE
    if _is_declaration(text) or _is_commented_code(text):
        return Look.CODE
    if is_spaced and not is_item and _TWO_COLUMNS.fullmatch(text):
        return Look.CODE_LIKE
    is_mostly_words = plain >= 5 and 3 * plain >= 2 * len(tokens) and not is_spaced
    if is_mostly_words or _is_cjk_text(text):
        return Look.PROSE
    if _STATEMENT.search(text) and (plain <= 3 or 2 * plain < len(tokens)) and not is_item:
        return Look.CODE
    if _is_table_row(text, plain):
        return Look.CODE_LIKE
    if plain >= 4 or (plain and text.endswith((".", "?", "!"))):
        return Look.PROSE
    symbols = len(tokens) - plain - sum(bool(_NUMBER.fullmatch(token)) for token in tokens)
    is_listed_name = is_item and len(tokens) == 1 and "=" not in text
    is_symbolic = 2 * symbols > len(tokens) and len(text) > 8
    return Look.CODE_LIKE if is_symbolic and not is_listed_name else Look.UNCLEAR


def _is_declaration(text: str) -> bool:
    return text.endswith(");") and bool(_DECLARATION.match(text))


def _is_commented_code(text: str) -> bool:
    return bool("#" in text and (code := _COMMENTED.match(text)) and look_of(code[1]) is Look.CODE)


def _is_cjk_text(text: str) -> bool:
    return not text.isascii() and bool(_CJK_TEXT.search(text)) and "\t" not in text


def _is_table_row(text: str, plain: int) -> bool:
    return len(_COLUMN_GAP.findall(text)) >= 2 and not (plain > 8 and "   " not in text.strip())


@cache
def function_words() -> frozenset[str]:
    """The stop words of all languages in the Latin script."""
    return frozenset().union(*map(stop_words, LATIN_LANGUAGES))
