import pytest

from fqgview.present.links import with_short_links

LONG = "https://lists.example.org/archive/2025/March/000123.html?view=thread"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"See {LONG}.", "See lists.example.org/…."),
        (f"the minutes <{LONG}> say so", "the minutes <lists.example.org/…> say so"),
        ("See https://example.org/fair.", "See https://example.org/fair."),
    ],
)
def test_only_long_addresses_are_shortened(text, shown):
    assert with_short_links(text) == shown
