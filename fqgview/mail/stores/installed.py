"""Finds the stores of the mail clients on this computer."""

from dataclasses import dataclass
from pathlib import Path

_THUNDERBIRD_HOMES = {
    ".thunderbird": "Thunderbird",
    ".config/thunderbird": "Thunderbird",
    "snap/thunderbird/common/.thunderbird": "Thunderbird (snap)",
    ".var/app/*.Thunderbird/.thunderbird": "Thunderbird (flatpak)",
    ".var/app/*.thunderbird*/.thunderbird": "Thunderbird (flatpak)",
    "Library/Thunderbird/Profiles": "Thunderbird",
    "AppData/Roaming/Thunderbird/Profiles": "Thunderbird",
}
_OTHER_STORES = {
    "Library/Mail/V[0-9]*": "Apple Mail",
    ".local/share/evolution/mail/local": "Evolution",
    ".cache/evolution/mail": "Evolution (IMAP)",
    ".var/app/org.gnome.Evolution/data/evolution/mail/local": "Evolution (flatpak)",
    "Maildir": "Maildir",
}


@dataclass(frozen=True, slots=True)
class Store:
    """A client's folder of mail, as it is offered to the user."""

    label: str
    path: Path


def find_stores() -> list[Store]:
    """Those of Thunderbird, Apple Mail and Evolution, and ~/Maildir."""
    home = Path.home()
    found = {
        folder.parent: f"{label}: {folder.parent.name.partition('.')[2] or folder.parent.name}"
        for pattern, label in _THUNDERBIRD_HOMES.items()
        for kind in ("Mail", "ImapMail")
        for folder in sorted(home.glob(f"{pattern}/*/{kind}/"))
    }
    found |= {
        path: label for pattern, label in _OTHER_STORES.items() for path in sorted(home.glob(f"{pattern}/"))
    }
    if (apple_mail := home / "Library/Mail").is_dir() and "Apple Mail" not in found.values():
        found[apple_mail] = "Apple Mail"  # macOS refuses to list it, and opening it will say what to do.
    return [Store(label, path) for path, label in found.items()]
