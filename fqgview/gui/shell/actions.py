"""Every action, once. The menus, the shortcuts, their sheet and the guide's table all come from here."""

from collections.abc import Callable
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple


class Needs(Enum):
    NOTHING = auto()
    MAILBOX = auto()
    SUMMARY = auto()  # A conversation or the digest.
    THREAD = auto()


class Action(NamedTuple):
    id: str
    label: str
    method: str  # Its path from the main window.
    arguments: tuple[object, ...] = ()
    keys: tuple[str, ...] = ()
    needs: Needs = Needs.NOTHING

    def handler(self, window: object) -> Callable[..., object]:
        method: Callable[..., object] = attrgetter(self.method)(window)
        return method


def _maker(needs: Needs, owner: str) -> Callable[..., Action]:
    def make(id: str, label: str, method: str, *arguments: object, keys: str = "") -> Action:
        return Action(id, label, owner + method, arguments, tuple(keys.split()), needs)

    return make


_always = _maker(Needs.NOTHING, "")
_window = _maker(Needs.MAILBOX, "")
_mailbox = _maker(Needs.MAILBOX, "reader.")
_summary = _maker(Needs.SUMMARY, "reader.")
_thread = _maker(Needs.THREAD, "reader.")

RECENT = "recent"

# None is a separator.
MENUS: dict[str, tuple[Action | str | None, ...]] = {
    "&File": (
        _always("open-folder", "Open a folder…", "choose_folder", False, keys="Ctrl+O"),
        _always("open-files", "Open mail files…", "choose_files", keys="Ctrl+Shift+O"),
        _window("add-folder", "Add a folder, such as Sent…", "choose_folder", True),
        RECENT,
        _always("open-demo", "Open the demo", "open_demo"),
        None,
        _mailbox("refresh", "Look for new mail", "indexing.refresh", keys="F5"),
        _mailbox("problems", "What could not be read…", "show_problems"),
        None,
        _summary("export", "Export the summary…", "sharing.export_summary", keys="Ctrl+E"),
        _thread("export-graph", "Export the graph…", "sharing.export_graph", keys="Ctrl+Shift+E"),
        None,
        _window("close", "Close the folder", "close_mail", keys="Ctrl+W"),
        _window("forget", "Forget this folder…", "ask_to_forget"),
        _always("quit", "Quit", "close", keys="Ctrl+Q"),
    ),
    "&Edit": (
        _summary("copy-summary", "Copy the summary", "sharing.copy_summary", keys="Ctrl+Shift+C"),
        None,
        _mailbox("search", "Search all mail", "list.begin_search", keys="/"),
        _thread("find", "Find in thread", "pane.begin_find", keys="Ctrl+F"),
        _thread("find-next", "Next match", "pane.step_match", 1, keys="F3"),
        _thread("find-previous", "Previous match", "pane.step_match", -1, keys="Shift+F3"),
        None,
        _thread("toggle-read", "Mark as read or unread", "marks.toggle", keys="M"),
        _mailbox("all-read", "Mark all listed as read…", "ask_to_mark_all"),
    ),
    "&View": (
        _mailbox("digest", "Digest of the list", "navigator.toggle_digest", keys="D"),
        _thread("source", "Message as sent, and its source", "sharing.show_current_message", keys="Ctrl+U"),
        _thread("endings", "Last words on each topic", "pane.show_details", "endings", keys="E"),
        _thread("questions", "Open questions", "pane.show_details", "questions", keys="Q"),
        None,
        _mailbox("list", "Hide or show the list", "toggle_list", keys="L"),
        _thread("graph", "Hide or show the graph", "pane.toggle_graph", keys="G"),
        None,
        _thread("zoom-in", "Zoom the graph in", "pane.graph.zoom_by", 1, keys="+ ="),
        _thread("zoom-out", "Zoom the graph out", "pane.graph.zoom_by", -1, keys="-"),
        _thread("fit", "Fit the graph, or return", "pane.graph.toggle_fit", keys="0"),
        None,
        _always("larger", "Larger text", "appearance.resize_text", 1, keys="Ctrl++ Ctrl+="),
        _always("smaller", "Smaller text", "appearance.resize_text", -1, keys="Ctrl+-"),
        _always("usual-size", "Usual text size", "appearance.resize_text", 0, keys="Ctrl+0"),
        None,
        _always("theme-system", "Follow the system's theme", "appearance.set_theme", "system"),
        _always("theme-light", "Light theme", "appearance.set_theme", "light"),
        _always("theme-dark", "Dark theme", "appearance.set_theme", "dark"),
    ),
    "&Go": (
        _mailbox("next-conversation", "Next conversation", "list.step", 1, keys="J"),
        _mailbox("previous-conversation", "Previous conversation", "list.step", -1, keys="K"),
        _thread("next-message", "Next message", "pane.step_message", 1, keys="N"),
        _thread("previous-message", "Previous message", "pane.step_message", -1, keys="P"),
        _mailbox("next-unread", "Next unread", "navigator.next_unread", keys="U"),
        _mailbox("read-on", "Read on: next page, then next unread", "navigator.read_on", keys="Space"),
        None,
        _mailbox("back", "Back", "navigator.travel", -1, keys="Alt+Left Backspace"),
        _mailbox("forward", "Forward", "navigator.travel", 1, keys="Alt+Right"),
        None,
        _mailbox("next-pane", "Next pane", "step_pane", 1, keys="F6"),
        _mailbox("previous-pane", "Previous pane", "step_pane", -1, keys="Shift+F6"),
    ),
    "&Summary": (
        _summary("shorter", "Shorter summary", "step_length", -1, keys="["),
        _summary("longer", "Longer summary", "step_length", 1, keys="]"),
        _thread("mode", "Highlight, or summary only", "pane.toggle_mode", keys="S"),
        None,
        _thread("fewer-topics", "Fewer topics", "loader.recut", -1, keys="<"),
        _thread("more-topics", "More topics", "loader.recut", 1, keys=">"),
        _thread("rename-topic", "Rename the topic…", "pane.legend.rename_current", keys="F2"),
        _thread("merge-topic", "Merge the topic…", "pane.legend.merge_current", keys="Shift+F2"),
        _thread("reset-topics", "Undo all topic edits", "loader.reset_topics"),
        None,
        _mailbox("methods", "Summarizer and segmenter…", "choose_methods"),
    ),
    "F&ocus": (
        _thread("focus-new", "New since I last read", "pane.focusing.on_new", keys="C"),
        _thread("focus-since", "Since a date…", "pane.focusing.ask_since", keys="Shift+C"),
        _thread("focus-person", "Only this person", "pane.focusing.on_person", keys="A"),
        _thread("focus-topic", "Only this topic", "pane.focusing.on_topic", keys="T"),
        _thread("focus-branch", "Only this branch", "pane.focusing.on_branch", keys="B"),
        None,
        _always("escape", "Leave the search, find or focus", "escape", keys="Esc"),
    ),
    "&Help": (
        _always("shortcuts", "Keyboard shortcuts", "show_shortcuts", keys="? F1"),
        _always("about", "About fqgview", "show_about"),
    ),
}

# Keys that the pane with the keyboard focus handles by itself.
PANE_KEYS = (
    ("Left, Right", "Previous or next sentence, fold or link; in the graph, fragment"),
    ("Up, Down", "Scroll; in the graph, what the fragment answers or its answer"),
    ("Enter", "Open the fold or link, or go to the place"),
)

ACTIONS = {item.id: item for items in MENUS.values() for item in items if isinstance(item, Action)}


def shortcut_sheet() -> dict[str, list[tuple[str, str]]]:
    """Keys and what they do, by menu."""
    sheet = {
        title.replace("&", ""): [
            (", ".join(item.keys), item.label.rstrip("…"))
            for item in items
            if isinstance(item, Action) and item.keys
        ]
        for title, items in MENUS.items()
    }
    return {**sheet, "In a pane": list(PANE_KEYS)}
