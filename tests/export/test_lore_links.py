import pytest
from mailbuilder import mail

from fqgview.export.archive_links import archive_link

LORE = "https://lore.kernel.org/all/a%2Fb+1%3F@x/"


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"List-Id": "<pumps.vger.kernel.org>"}, (LORE, True)),
        ({"List-Post": "<mailto:pumps@lists.linux.dev>"}, (LORE, True)),
        (
            {"List-Id": "<pumps.example.org>", "List-Archive": "<https://lore.kernel.org/pumps/>"},
            (LORE, True),
        ),
        ({"List-Id": "<pumps.vger.kernel.org.example.org>"}, None),
        ({"To": "pumps@vger.kernel.org"}, None),
    ],
)
def test_mail_of_a_list_that_lore_archives_is_found_by_its_id(headers, expected):
    assert archive_link(mail("Oil it.", headers=headers), "Oil it.", "a/b+1?@x") == expected
