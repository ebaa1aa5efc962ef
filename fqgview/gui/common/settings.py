"""What the window remembers: its layout, the user's choices and the recent folders."""

import json
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from fqgview import paths

_MOST_RECENT = 8


class Settings(QSettings):
    """The settings file, with typed getters."""

    def text(self, key: str, default: str) -> str:
        return str(self.value(key, default))

    def number(self, key: str, default: int) -> int:
        value = self.value(key, default, int)
        assert isinstance(value, int)
        return value

    def state(self, key: str) -> QByteArray:
        value = self.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def recent(self) -> list[tuple[Path, ...]]:
        return [tuple(map(Path, opened)) for opened in json.loads(self.text("recent", "[]"))]

    def add_recent(self, opened: Sequence[Path]) -> None:
        others = [other for other in self.recent() if set(other) != set(opened)]
        self._save_recent([opened, *others][:_MOST_RECENT])

    def drop_recent(self, forgotten: Sequence[Path]) -> None:
        def is_forgotten(path: Path) -> bool:
            return any(paths.overlap(path.resolve(), other.expanduser().resolve()) for other in forgotten)

        self._save_recent([opened for opened in self.recent() if not any(map(is_forgotten, opened))])

    def _save_recent(self, recent: Sequence[Sequence[Path]]) -> None:
        self.setValue("recent", json.dumps([list(map(str, opened)) for opened in recent]))


def settings() -> Settings:
    return Settings(str(paths.data_folder() / "settings.ini"), QSettings.Format.IniFormat)
