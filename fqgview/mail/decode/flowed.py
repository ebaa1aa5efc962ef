"""Rejoins the lines of format=flowed text (RFC 3676)."""


def unflow(text: str, delete_space: bool) -> str:
    """A line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_delimiter = content == "-- "
        if depth != open_depth or is_delimiter or not content:
            # A ">" that was stuffed stays apart from the real quote marks.
            pieces.append("\n" + ">" * depth + " " * (depth > 0 or content.startswith(">")))
        flows = content.endswith(" ") and not is_delimiter and not content.isspace()
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
