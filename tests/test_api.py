import re
from pathlib import Path

import pytest

from fqgview import api, paths

MANUAL = Path(__file__).parents[1] / "docs/api.md"


@pytest.mark.parametrize(
    "example",
    re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL),
    ids=lambda text: text.split("\n")[0],
)
def test_the_examples_in_the_manual_run(capsys, example):
    exec(example.replace('"~/Mail"', repr(str(paths.resource("demo")))), {})
    assert len(capsys.readouterr().out.splitlines()) > 3


def test_a_longer_summary_contains_the_shorter():
    with api.open_mail(paths.resource("demo")) as mail:
        longest = max(mail.conversations(), key=lambda conversation: len(conversation.messages))
    analysis = api.analyse(longest, api.Options(summarizer="cws", topics=2))
    assert len(api.summarize(analysis, 3)) == 3
    assert set(api.summarize(analysis, 3)) < set(api.summarize(analysis, "50%"))


def test_a_query_is_finished_and_must_make_sense():
    with api.open_mail(paths.resource("demo")) as mail:
        assert list(mail.conversations("telescope")) and not list(mail.conversations("telesco"))
        with pytest.raises(api.FqgviewError, match="either of two days"):
            mail.conversations("after:03/04/2025")


def test_a_folder_without_mail_is_an_error(tmp_path):
    with pytest.raises(api.FqgviewError, match="no mail found"):
        api.open_mail(tmp_path)
