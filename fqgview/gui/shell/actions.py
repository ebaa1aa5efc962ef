"""Every action, once. The menus, the shortcuts, their dialog and the guide's table all come from here."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from fqgview.gui.common.appearance import Appearance
from fqgview.present.list_views import VIEW_LABELS

if TYPE_CHECKING:
    from fqgview.gui.shell.mail_view import MailView


class Window(Protocol):
    """What the actions ask of the main window, which is built from them."""

    appearance: Appearance
    mail_view: "MailView | None"

    def choose_folder(self, adding: bool) -> None: ...
    def choose_files(self) -> None: ...
    def open_demo(self) -> None: ...
    def close_mail(self) -> None: ...
    def ask_to_forget(self) -> None: ...
    def close(self) -> bool: ...
    def escape(self) -> None: ...
    def show_help(self, topic: str) -> None: ...
    def show_notes(self) -> None: ...


class Needs(Enum):
    """What must be on show for an action to be enabled."""

    NOTHING = auto()
    MAILBOX = auto()
    TEXT = auto()  # A conversation, the digest or the chronology.
    SUMMARY = auto()  # A conversation or the digest.
    THREAD = auto()


class Action(NamedTuple):
    """A menu item, with its shortcuts and what it does."""

    id: str
    label: str
    run: Callable[[Window], object]
    keys: tuple[str, ...]
    needs: Needs


def _always(
    id: str, label: str, run: Callable[[Window], object], keys: str = "", needs: Needs = Needs.NOTHING
) -> Action:
    return Action(id, label, run, tuple(keys.split()), needs)


def _on_view(
    needs: Needs, id: str, label: str, run: Callable[["MailView"], object], keys: str = ""
) -> Action:
    return _always(id, label, lambda window: window.mail_view and run(window.mail_view), keys, needs)


_window = partial(_always, needs=Needs.MAILBOX)
_mailbox = partial(_on_view, Needs.MAILBOX)
_text = partial(_on_view, Needs.TEXT)
_summary = partial(_on_view, Needs.SUMMARY)
_thread = partial(_on_view, Needs.THREAD)

RECENT = "recent"  # The submenu of the folders that were open last.


def _list_view(number: int, label: str) -> Action:
    return _mailbox(f"view-{number + 1}", label, lambda view: view.list.show_view(number), str(number + 1))


# None is a separator.
MENUS: dict[str, tuple[Action | str | None, ...]] = {
    "&File": (
        _always("open-folder", "Open a folder…", lambda window: window.choose_folder(False), keys="Ctrl+O"),
        _always("open-files", "Open mail files…", lambda window: window.choose_files(), keys="Ctrl+Shift+O"),
        _window("add-folder", "Add a folder, such as Sent…", lambda window: window.choose_folder(True)),
        RECENT,
        _always("open-demo", "Open the demo", lambda window: window.open_demo()),
        None,
        _mailbox("refresh", "Look for new mail", lambda view: view.indexing.refresh(), keys="F5"),
        _mailbox("problems", "What could not be read…", lambda view: view.show_problems()),
        None,
        _text("export", "Export…", lambda view: view.sharing.export_text(), keys="Ctrl+E"),
        _thread(
            "export-graph", "Export the graph…", lambda view: view.sharing.export_graph(), keys="Ctrl+Shift+E"
        ),
        _thread("save-mail", "Save as mail…", lambda view: view.message.save(), keys="Ctrl+S"),
        _mailbox(
            "save-listed",
            "Save the listed messages as mail…",
            lambda view: view.message.save_listed(view.list.model.ids, view.catalogue.filter.full_query),
            keys="Ctrl+Shift+S",
        ),
        _text("print", "Print…", lambda view: view.sharing.print(), keys="Ctrl+P"),
        None,
        _window("close", "Close the folder", lambda window: window.close_mail(), keys="Ctrl+W"),
        _window("forget", "Forget this folder…", lambda window: window.ask_to_forget()),
        _always("quit", "Quit", lambda window: window.close(), keys="Ctrl+Q"),
    ),
    "&Edit": (
        _mailbox("undo", "Undo", lambda view: view.marking.history.travel(-1), keys="Ctrl+Z"),
        _mailbox("redo", "Redo", lambda view: view.marking.history.travel(1), keys="Ctrl+Shift+Z"),
        None,
        _text("copy-summary", "Copy the summary", lambda view: view.sharing.copy(), keys="Ctrl+Shift+C"),
        _thread("copy-id", "Copy the Message-ID", lambda view: view.message.copy_message_id(), keys="Y"),
        _thread(
            "copy-link",
            "Copy the archive link",
            lambda view: view.message.copy_archive_link(),
            keys="Shift+Y",
        ),
        None,
        _thread("reply", "Reply…", lambda view: view.message.reply(to_all=False), keys="Ctrl+R"),
        _thread(
            "reply-all", "Reply to all…", lambda view: view.message.reply(to_all=True), keys="Ctrl+Shift+R"
        ),
        None,
        _mailbox("search", "Search all mail", lambda view: view.list.begin_search(), keys="/"),
        _thread("find", "Find in thread", lambda view: view.pane.begin_find(), keys="Ctrl+F"),
        _thread("find-next", "Next match", lambda view: view.pane.step_match(1), keys="F3"),
        _thread("find-previous", "Previous match", lambda view: view.pane.step_match(-1), keys="Shift+F3"),
    ),
    "&Mark": (
        _mailbox("toggle-read", "Mark as read or unread", lambda view: view.marking.toggle_read(), keys="M"),
        _mailbox(
            "all-read",
            "Mark all listed as read…",
            lambda view: view.marking.ask_to_mark_all(),
            keys="Shift+M",
        ),
        _mailbox("star", "Star or unstar", lambda view: view.marking.star(), keys="*"),
        _mailbox("mute", "Mute or unmute", lambda view: view.marking.mute(), keys="X"),
        _mailbox(
            "done",
            "Mark the request as done, or reopen it",
            lambda view: view.marking.finish_request(),
            keys="Shift+X",
        ),
        _mailbox("tag", "Tags…", lambda view: view.marking.tag(), keys="#"),
        None,
        _thread(
            "pin", "Pin the sentence, or unpin it", lambda view: view.marking.place(is_pin=True), keys="+"
        ),
        _thread(
            "drop",
            "Drop the sentence, or restore it",
            lambda view: view.marking.place(is_pin=False),
            keys="-",
        ),
        _thread("note", "Write a note…", lambda view: view.marking.write_note(), keys="W"),
        _thread(
            "withhold",
            "Withhold the sentence, or release it",
            lambda view: view.marking.withhold(),
            keys="Shift+W",
        ),
        _thread(
            "withhold-message",
            "Withhold the message, or release it",
            lambda view: view.marking.withhold_message(),
            keys="Ctrl+Shift+W",
        ),
        None,
        _mailbox("join", "Join the selected", lambda view: view.marking.join(), keys="Ctrl+J"),
        _mailbox("split", "Split off from here", lambda view: view.marking.split(), keys="Ctrl+Shift+J"),
        _mailbox("me", "This person is me, or is not", lambda view: view.list.people.claim(), keys="Ctrl+M"),
        None,
        _always("notes", "All notes…", lambda window: window.show_notes()),
        _mailbox("save-marks", "Save all marks…", lambda view: view.marking.save_to_file()),
        _mailbox("load-marks", "Load marks…", lambda view: view.marking.load_from_file()),
    ),
    "&View": (
        *(_list_view(number, label) for number, label in enumerate(VIEW_LABELS)),
        None,
        _mailbox(
            "digest",
            "Digest of the list",
            lambda view: view.navigator.toggle_list_page(view.digest),
            keys="D",
        ),
        _mailbox(
            "chronology",
            "Chronology of the list",
            lambda view: view.navigator.toggle_list_page(view.chronology),
            keys="H",
        ),
        _thread(
            "source",
            "Message as sent, and its source",
            lambda view: view.message.show_source(),
            keys="Ctrl+U",
        ),
        None,
        _thread(
            "order",
            "By time, or by reply",
            lambda view: view.pane.text.set_by_reply(not view.pane.text.by_reply),
            keys="R",
        ),
        _thread("fold", "Fold or unfold the replies", lambda view: view.pane.toggle_fold(), keys="Z"),
        None,
        _mailbox("list", "Hide or show the list", lambda view: view.toggle_list(), keys="L"),
        _thread("graph", "Hide or show the graph", lambda view: view.pane.body.toggle_graph(), keys="G"),
        _thread(
            "graph-only",
            "Give the graph the window, or return",
            lambda view: view.pane.body.toggle_graph_only(),
            keys="F",
        ),
        _thread("passage", "The passage with its answers", lambda view: view.pane.toggle_passage(), keys="E"),
        None,
        _always(
            "larger", "Larger text", lambda window: window.appearance.resize_text(1), keys="Ctrl++ Ctrl+="
        ),
        _always("smaller", "Smaller text", lambda window: window.appearance.resize_text(-1), keys="Ctrl+-"),
        _always(
            "usual-size", "Usual text size", lambda window: window.appearance.resize_text(0), keys="Ctrl+0"
        ),
        None,
        _always(
            "theme-system", "Follow the system's theme", lambda window: window.appearance.set_theme("system")
        ),
        _always("theme-light", "Light theme", lambda window: window.appearance.set_theme("light")),
        _always("theme-dark", "Dark theme", lambda window: window.appearance.set_theme("dark")),
    ),
    "&Go": (
        _mailbox("next-conversation", "Next conversation", lambda view: view.list.step(1), keys="J"),
        _mailbox("previous-conversation", "Previous conversation", lambda view: view.list.step(-1), keys="K"),
        _thread("brief", "The brief", lambda view: view.pane.go_to_brief(), keys="I"),
        _thread("next-message", "Next message", lambda view: view.pane.step_message(1), keys="N"),
        _thread("previous-message", "Previous message", lambda view: view.pane.step_message(-1), keys="P"),
        _mailbox("next-unread", "Next unread", lambda view: view.navigator.next_unread(), keys="U"),
        _mailbox(
            "read-on",
            "Read on: next page, then next unread",
            lambda view: view.navigator.read_on(),
            keys="Space",
        ),
        None,
        _mailbox("back", "Back", lambda view: view.navigator.travel(-1), keys="Alt+Left Backspace"),
        _mailbox("forward", "Forward", lambda view: view.navigator.travel(1), keys="Alt+Right"),
        None,
        _mailbox("next-pane", "Next pane", lambda view: view.step_pane(1), keys="F6"),
        _mailbox("previous-pane", "Previous pane", lambda view: view.step_pane(-1), keys="Shift+F6"),
    ),
    "&Summary": (
        _summary("shorter", "Shorter summary", lambda view: view.step_length(-1), keys="["),
        _summary("longer", "Longer summary", lambda view: view.step_length(1), keys="]"),
        _summary("usual-length", "Summary of about a minute", lambda view: view.length.reset(), keys="0"),
        _thread("mode", "Text, or Summary", lambda view: view.pane.toggle_mode(), keys="S"),
        None,
        _thread("fewer-topics", "Fewer topics", lambda view: view.loader.recut(-1), keys="<"),
        _thread("more-topics", "More topics", lambda view: view.loader.recut(1), keys=">"),
        _thread("rename-topic", "Rename the topic…", lambda view: view.pane.legend.rename(), keys="F2"),
        _thread("merge-topic", "Merge the topic…", lambda view: view.pane.legend.merge(), keys="Shift+F2"),
        _thread("reset-topics", "Undo all topic edits", lambda view: view.loader.reset_topics()),
        None,
        _mailbox(
            "summarizer-cws-plus",
            "By key points: what asks, answers and decides, as learned from real threads (CWS+)",
            lambda view: view.use_summarizer("cws-plus"),
        ),
        _mailbox(
            "summarizer-cws",
            "By repeated words: those that replies take up, and nothing else (CWS)",
            lambda view: view.use_summarizer("cws"),
        ),
        _mailbox("methods", "Summarizer and segmenter…", lambda view: view.choose_methods()),
        None,
        _thread(
            "read-closely", "Read closely", lambda view: view.close_reading.start([view.reading.graph.id])
        ),
        _mailbox(
            "read-listed-closely",
            "Read all listed conversations closely",
            lambda view: view.close_reading.start(view.list.model.ids),
        ),
        _mailbox("language-model", "Language model…", lambda view: view.close_reading.choose_model()),
    ),
    "F&ocus": (
        _summary("focus-new", "New since I last read", lambda view: view.focus_on_news(), keys="C"),
        _thread("focus-since", "Since a date…", lambda view: view.pane.focus_bar.ask_since(), keys="Shift+C"),
        _thread("focus-person", "Only this person", lambda view: view.pane.focus_bar.on_person(), keys="A"),
        _thread("focus-topic", "Only this topic", lambda view: view.pane.focus_bar.on_topic(), keys="T"),
        _thread("focus-branch", "Only this branch", lambda view: view.pane.focus_bar.on_branch(), keys="B"),
        None,
        _always("escape", "Leave the search, find or focus", lambda window: window.escape(), keys="Esc"),
    ),
    "&Help": (
        _always("guide", "User guide", lambda window: window.show_help("guide.md")),
        _always("getting-mail", "Getting mail in", lambda window: window.show_help("getting-mail.md")),
        _always("shortcuts", "Keyboard shortcuts", lambda window: window.show_help("shortcuts"), keys="? F1"),
        _always("about", "About fqgview", lambda window: window.show_help("about")),
    ),
}

# Keys that the pane with the keyboard focus handles by itself.
PANE_KEYS = (
    ("Left, Right", "Previous or next sentence, fold or link; in the graph, cell"),
    ("Up, Down", "Scroll; in the graph, go to what the passage answers, or to its answer"),
    ("Enter", "Open the fold or link, or go to the place"),
    ("+, -, Home", "In the graph, zoom in, zoom out or fit"),
    ("Shift+arrows", "In the graph, pan"),
)

ACTIONS = {item.id: item for items in MENUS.values() for item in items if isinstance(item, Action)}


def shortcut_table() -> dict[str, list[tuple[str, str]]]:
    """Keys and what they do, by menu."""
    table = {
        title.replace("&", ""): [
            (", ".join(item.keys), item.label.rstrip("…"))
            for item in items
            if isinstance(item, Action) and item.keys
        ]
        for title, items in MENUS.items()
    }
    return {**table, "In a pane": list(PANE_KEYS)}
