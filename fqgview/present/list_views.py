"""The views of the conversation list. Each is only a query, so that an export can list the same."""

from enum import Enum


class ListView(Enum):
    """A view's name, and the query that it stands for."""

    ALL = "All mail", ""
    UNREAD = "Unread", "is:unread -is:muted"
    STARRED = "Starred", "is:starred"
    ASKED = "Asked of me", "is:asked -is:muted -is:superseded"
    WAITING = "Waiting for others", "is:waiting -is:muted -is:superseded"
    UNANSWERED = "Nobody answered", "is:unanswered -is:muted -is:superseded"

    def __init__(self, label: str, query: str) -> None:
        self.label, self.query = label, query


VIEW_LABELS = (*(view.label for view in ListView), "People")  # That lists no conversations.
