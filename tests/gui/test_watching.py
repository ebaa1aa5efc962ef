import shutil
from pathlib import Path

from mailbuilder import mail


def test_mail_behind_a_link_that_is_made_later_is_noticed(user, tmp_path):
    user.deliver(mail("One.", subject="First", date=9))
    user.start(user.folder).until(lambda: user.indexing.watcher.is_complete and user.subjects() == ["First"])
    user.deliver(mail("Two.", subject="Second", date=10), into="../elsewhere")
    (user.folder / "Linked").symlink_to(tmp_path / "elsewhere")
    user.until(lambda: "Second" in user.subjects() and not user.indexing.running)
    user.deliver(mail("Three.", subject="Third", date=11), into="../elsewhere")
    user.until(lambda: user.subjects() == ["Third", "Second", "First"])


def test_a_new_folder_is_watched_too_and_thunderbirds_lock_forces_no_polling(user):
    user.deliver(mail("One.", subject="First", date=9))
    (user.folder / "lock").symlink_to("127.0.1.1:+4242")
    user.start(user.folder).until(lambda: user.indexing.watcher.is_complete and user.subjects() == ["First"])
    (user.folder / "Club").mkdir()
    user.deliver(mail("Two.", subject="Second", date=10), into="Club/Inbox")
    user.until(lambda: "Second" in user.subjects() and user.indexing.watcher.is_complete)
    user.deliver(mail("Three.", subject="Third", date=11), into="Club/Inbox")
    user.until(lambda: user.subjects() == ["Third", "Second", "First"])


def test_a_change_to_thunderbirds_summary_is_noticed_beside_a_lone_mbox(user):
    saved = Path(__file__).parents[1] / "mail" / "thunderbird"
    inbox = shutil.copy(saved / "INBOX", user.folder)
    shutil.copy(saved / "flagged.msf", f"{inbox}.msf")
    user.start(Path(inbox)).until(lambda: user.indexing.watcher.is_complete and len(user.subjects()) == 8)
    shutil.copy(saved / "deleted.msf", f"{inbox}.msf")
    user.until(lambda: len(user.subjects()) == 5)
