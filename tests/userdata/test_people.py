import pytest
from mailbuilder import mail, mbox, write

from fqgview import api
from fqgview.services import people
from fqgview.userdata import store

MAILS = {
    "work": "Ada Renner <ada@work.example>",
    "home": '"Renner, Ada" <potter@home.example>',
    "nickname": "Adie <adie@old.example>",
    "namesake": "Adie <adie@far.example>",
}


@pytest.fixture
def paths(tmp_path):
    mails = [mail("Hello.", sender=sender, subject=name, date=9) for name, sender in MAILS.items()]
    notice = mail("Closed.", sender="Ada Renner <bot@tracker.example>", headers={"Precedence": "bulk"})
    api.open_mail(write(tmp_path, {"box": mbox(*mails, notice)})).__exit__()
    return (tmp_path,)


def found(paths, query):
    with api.open_mail(*paths) as opened:
        return sorted(conversation.messages[0].subject for conversation in opened.conversations(query))


def holder(paths, address):
    directory, everybody = people.everybody(paths)
    return directory, next(person for person in everybody if address in person.addresses)


def test_a_full_name_joins_addresses_but_a_first_name_or_a_trackers_use_of_it_does_not(paths):
    assert sorted(len(person.addresses) for person in people.everybody(paths)[1]) == [1, 1, 1, 2]
    assert found(paths, people.query_for(holder(paths, "ada@work.example")[1])) == ["home", "work"]


def test_me_follows_claims_merges_splits_and_their_undoing(paths):
    directory, ada = holder(paths, "ada@work.example")
    store.apply(directory.claiming([ada], True, paths))
    assert found(paths, "from:me") == ["home", "work"]
    directory, adie = holder(paths, "adie@old.example")
    store.apply(directory.merging([ada, adie], paths))
    assert found(paths, "from:me") == ["home", "nickname", "work"]
    directory, ada = holder(paths, "ada@work.example")
    undo = store.apply(directory.splitting(ada, "potter@home.example", paths))
    assert found(paths, "from:me") == ["nickname", "work"]
    assert holder(paths, "potter@home.example")[1].addresses == ("potter@home.example",)
    store.apply(undo)
    assert found(paths, "from:me") == ["home", "nickname", "work"]


def test_me_is_guessed_from_delivery_headers_and_can_be_denied(tmp_path):
    on_list = {"To": "kilns@lists.example", "List-Id": "<kilns.lists.example>"}
    mails = [
        mail("Hello.", sender=sender, subject=name, headers=on_list | {"Delivered-To": "ada@work.example"})
        for name, sender in MAILS.items()
    ]
    paths = (write(tmp_path, {"box": mbox(*mails)}),)
    assert found(paths, "from:me") == ["home", "work"]
    directory, ada = holder(paths, "ada@work.example")
    store.apply(directory.claiming([ada], False, paths))
    with pytest.raises(api.FqgviewError, match="who 'me' is"):
        found(paths, "from:me")


@pytest.mark.parametrize("mailbox", ["kilns@lists.example", "archiver@lists.example"])
def test_neither_a_list_nor_its_archiver_is_me(tmp_path, mailbox):
    headers = {"To": "kilns@lists.example", "List-Id": "<kilns.lists.example>", "Delivered-To": mailbox}
    with pytest.raises(api.FqgviewError, match="who 'me' is"):
        found([write(tmp_path, {"box": mbox(mail("Hello.", headers=headers))})], "is:asked")
