import pytest

from fqgview.mail.decode.charsets import to_text


@pytest.mark.parametrize(
    ("declared", "codec"),
    [("utf-16", "utf-16"), ("UTF-16", "utf-16-be"), ("utf-16", "utf-16-le"), ("x-mac-ce", "mac-latin2")],
)
def test_names_that_browsers_read_otherwise_or_not_at_all(declared, codec):
    assert to_text("Schůze v pátek".encode(codec), declared) == "Schůze v pátek"
