"""Finds the attachments that Apple Mail keeps apart from a .partial.emlx."""

from pathlib import Path

from fqgview import limits


def separate_attachment(emlx: Path, section: str) -> bytes | None:
    """For "Messages/12.partial.emlx" and the MIME section "2.1", the file in "Attachments/12/2.1/".

    The name that the mail gives is not used, and links are not followed.
    """
    folder = emlx.resolve().parent.parent / "Attachments" / emlx.name.partition(".")[0] / section
    if not (emlx.name.endswith(".emlx") and folder.is_dir() and folder.resolve() == folder):
        return None
    files = [f for f in folder.iterdir() if f.is_file() and not f.is_symlink() and f.name != ".DS_Store"]
    if len(files) != 1:
        return None
    limits.require(files[0].stat().st_size, limits.MESSAGE_BYTES, "bytes in an attachment")
    return files[0].read_bytes()
