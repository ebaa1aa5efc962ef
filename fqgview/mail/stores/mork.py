"""Reads Mork, the format of Thunderbird's .msf files: dictionaries, tables of rows, and changes to both."""

import re
from collections import defaultdict
from collections.abc import Collection

Row = dict[str, str]
CUT = "cut"  # A column that marks the rows that a change took out of their table.

_Id = tuple[str, str]  # A scope and a number.
_CELL_TEXT = r"\((?>[^)\\]++|\\.)*+\)"
_ID = r"\s*+(-?)\s*+([0-9A-Fa-f]++)(?::(\^?[\w:]++))?"  # Whether it starts afresh, its number and its scope.
_ITEM = re.compile(
    rf"//[^\n]*+|@\$\$[^@]*+@"
    rf"|(?P<dictionary><(?P<columns>\s*+<[^>]*+>)?(?>[^(>/]++|{_CELL_TEXT}|//[^\n]*+)*+>)"
    rf"|(?P<table>\{{{_ID}\s*+(?P<kind>\{{(?>[^(}}]++|{_CELL_TEXT})*+\}})?)"
    rf"|(?P<end>\}})"
    rf"|(?P<row>(?P<cut>-\s*+)?\[{_ID}(?P<cells>(?>[^(\]\[]++|{_CELL_TEXT}|\[[^\]]*+\])*+)\])"
    rf"|(?P<mention>{_ID}(?:\s*+!\s*+\w++)?)",
    re.DOTALL,
)
_ALIAS = re.compile(r"\(\s*+([0-9A-Fa-f]++)\s*+=((?>[^)\\]++|\\.)*+)\)", re.DOTALL)
_CELL = re.compile(r"\(\s*+(\^?[^=^\s]++)\s*+(?:\^(\w++)[^)]*+|=((?>[^)\\]++|\\.)*+))\)", re.DOTALL)
_ESCAPE = re.compile(r"\\\r?\n|\\(.)|\$([0-9A-Fa-f]{2})", re.DOTALL)
_GROUP_START, _GROUP_END = "@$${", re.compile(r"@\$\$\}\w++\}@")


def read_tables(text: str, wanted: Collection[str]) -> dict[str, list[Row]]:
    """The rows of each kind of table, with the wanted columns as they are after the last change."""
    reader = _MorkReader(wanted)
    first, *groups = text.split(_GROUP_START)
    reader.read(first)
    for group in groups:
        if _GROUP_END.search(group):  # Otherwise it was given up, or is still being written.
            reader.read(_GROUP_START + group)
    tables: dict[str, list[Row]] = {}
    for table, kind in reader.kinds.items():
        tables.setdefault(kind, []).extend(
            reader.rows[row] | ({} if is_member else {CUT: "1"})
            for row, is_member in reader.members[table].items()
        )
    return tables


class _MorkReader:
    def __init__(self, wanted: Collection[str]) -> None:
        self._wanted = wanted
        self._columns: dict[str, str] = {}  # By "^80", as cells and scopes name them.
        self._values: dict[str, str] = {}
        self.rows: dict[_Id, Row] = defaultdict(dict)
        self.members: dict[_Id, dict[_Id, bool]] = defaultdict(dict)  # False for a row that was cut.
        self.kinds: dict[_Id, str] = {}

    def read(self, text: str) -> None:
        table = None
        for item in _ITEM.finditer(text):
            match item.lastgroup:
                case "dictionary" if "a=c" in (item["columns"] or ""):
                    aliases = _ALIAS.findall(text, item.end("columns"), item.end())
                    self._columns |= {f"^{number}": _unescaped(name) for number, name in aliases}
                case "dictionary":
                    self._values.update(_ALIAS.findall(item[0]))
                case "table":
                    is_afresh, table = self._identify(item, "table", None)
                    if is_afresh:
                        self.members[table].clear()
                    if kind := re.search(r"\(k(\^\w+)", item["kind"] or ""):
                        self.kinds[table] = self._columns.get(kind[1], "")
                case "end":
                    table = None
                case "row":
                    is_afresh, row = self._identify(item, "cut", table)
                    if is_afresh and not item["cut"]:
                        self.rows[row].clear()
                    self._fill(self.rows[row], item["cells"])
                    if table:
                        self.members[table][row] = not item["cut"]
                case "mention" if table:
                    is_cut, row = self._identify(item, "mention", table)
                    self.members[table][row] = not is_cut

    def _identify(self, item: re.Match[str], after: str, table: _Id | None) -> tuple[bool, _Id]:
        """Whether the id after that group has a minus, and its scope and number. A table lends its scope."""
        at = _ITEM.groupindex[after]
        minus, number, scope = item.group(at + 1, at + 2, at + 3)
        return bool(minus), (self._columns.get(scope, scope) or (table[0] if table else ""), number)

    def _fill(self, row: Row, cells: str) -> None:
        for column, alias, literal in _CELL.findall(cells):
            if (name := self._columns.get(column, column)) in self._wanted:
                row[name] = _unescaped(self._values.get(alias, "") if alias else literal)


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[2], 16)) if found[2] else found[1] or "", value)
