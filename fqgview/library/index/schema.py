"""The tables of the index."""

from zlib import crc32

from fqgview.mail.message import Attachment, BodySpan, Message, Person

# Raise it when the decoding, the threading or the analysis change: the index is then rebuilt.
_REVISION = 13

# Vowel signs are inside words, as in "किताब". Accents have been taken off before.
_TOKENIZER = "unicode61 remove_diacritics 0 categories 'L* N* Co Mn Mc' separators '\ufe0e\ufe0f'"
_TERMS = f'subject, sender, recipients, cc, files, prose, rest, attached, tokenize = "{_TOKENIZER}"'

SCHEMA = f"""
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Where the mail lies. A file's stamp stays NULL until all of it has been read.
CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB UNIQUE NOT NULL, stamp INT, size INT, device INT);
CREATE TABLE problems (file INT, position INT, place TEXT, reason TEXT, PRIMARY KEY (file, position))
    WITHOUT ROWID;
CREATE TABLE folders (id INTEGER PRIMARY KEY, name TEXT UNIQUE, discarded INT);
CREATE TABLE copies (
    file INT, position INT, mail INT, start INT, size INT, read INT, starred INT, folder INT,
    PRIMARY KEY (file, position)
) WITHOUT ROWID;
CREATE INDEX copies_by_mail ON copies (mail);
CREATE INDEX copies_by_folder ON copies (folder);

-- A mail is a distinct run of bytes, wherever it lies. One that cannot be read has a flaw and no facts.
CREATE TABLE mails (
    id INTEGER PRIMARY KEY, checksum BLOB UNIQUE, facts BLOB, facts_crc INT, fingerprints TEXT
);
CREATE TABLE messages (mail INTEGER PRIMARY KEY, crc INT, terms_crc INT, message BLOB);
CREATE TABLE flaws (mail INTEGER PRIMARY KEY, reason TEXT);
CREATE TABLE fingerprints (fingerprint INT, mail INT, PRIMARY KEY (fingerprint, mail)) WITHOUT ROWID;
-- The attachments whose text is searched. That is NULL until they have been read.
CREATE TABLE attached (mail INT, number INT, name TEXT, flaw TEXT, text TEXT, PRIMARY KEY (mail, number));
CREATE INDEX attached_unread ON attached (mail) WHERE text IS NULL;
CREATE INDEX attached_flawed ON attached (mail) WHERE flaw != '';
-- What a patch or a cover letter says of itself.
CREATE TABLE patches (mail INTEGER PRIMARY KEY, record TEXT);
CREATE TABLE quotes (mail INTEGER PRIMARY KEY, words BLOB);
-- Mails that have lost a copy, and are erased if it was their last.
CREATE TABLE orphans (mail INTEGER PRIMARY KEY);
CREATE VIRTUAL TABLE terms USING fts5 ({_TERMS}, content = '', columnsize = 0);
-- Merging segments as they come would slow indexing.
INSERT INTO terms (terms, rank) VALUES ('automerge', 0), ('crisismerge', 48);

-- A rootset is a set of paths that are open together, with its own conversations.
CREATE TABLE rootsets (
    id INTEGER PRIMARY KEY AUTOINCREMENT, paths BLOB UNIQUE, used INT, changed INT, problems TEXT
);
CREATE TABLE roots (rootset INT, low BLOB, high BLOB, PRIMARY KEY (rootset, low)) WITHOUT ROWID;
CREATE VIEW covered AS
    SELECT rootset, files.id AS file, path FROM roots JOIN files ON path >= low AND path < high;
-- Mails whose copies have changed since the rootset was threaded, and stale ones, whose links may have.
CREATE TABLE pending (rootset INT, mail INT, is_stale INT, PRIMARY KEY (rootset, mail)) WITHOUT ROWID;
-- `flags` are those of the mail's own copies. `key`, `read` and `starred` are those of the merged message.
CREATE TABLE members (
    rootset INT, mail INT, flags INT, shown INT, key TEXT, links TEXT, conversation INT,
    read INT, starred INT, date REAL, bulk INT, has_attachment INT, PRIMARY KEY (rootset, mail)
) WITHOUT ROWID;
CREATE INDEX members_by_key ON members (key);
CREATE INDEX members_by_conversation ON members (conversation, rootset);
-- Those that the user has split from each other share a `family`.
CREATE TABLE conversations (
    rootset INT, number INT, family INT, id TEXT, revision TEXT, date REAL, size INT, people INT,
    is_unanswered INT, row TEXT, PRIMARY KEY (rootset, number)
) WITHOUT ROWID;
CREATE INDEX conversations_by_family ON conversations (rootset, family) WHERE family IS NOT NULL;
CREATE INDEX conversations_by_id ON conversations (id, rootset);
CREATE INDEX conversations_by_date ON conversations (rootset, date, id);
CREATE INDEX conversations_by_revision ON conversations (revision, rootset);
-- For each patch mail, the first mail of its sending and of its series. `is_superseded` holds for
-- its whole conversation.
CREATE TABLE versions (
    rootset INT, mail INT, conversation INT, sending INT, series INT, is_superseded INT,
    PRIMARY KEY (rootset, mail)
) WITHOUT ROWID;
CREATE INDEX versions_by_series ON versions (rootset, series);

-- What analysis has found out about a conversation in one revision, whichever rootsets hold it.
CREATE TABLE findings (revision TEXT PRIMARY KEY, recovered INT, headline TEXT, status TEXT) WITHOUT ROWID;
CREATE TABLE recovered (id INTEGER PRIMARY KEY, revision TEXT, date REAL);
CREATE INDEX recovered_by_revision ON recovered (revision);
CREATE VIRTUAL TABLE recovered_terms USING fts5 ({_TERMS}, columnsize = 0);
CREATE TABLE inclusive (revision TEXT, key TEXT, PRIMARY KEY (revision, key)) WITHOUT ROWID;
CREATE TABLE requests (
    revision TEXT, is_own INT, person TEXT, message TEXT, text TEXT, sentence INT, deadline TEXT, due TEXT,
    PRIMARY KEY (revision, is_own, person, message)
) WITHOUT ROWID;
CREATE TABLE analyses (revision TEXT, kind TEXT, crc INT, data BLOB, UNIQUE (revision, kind));

CREATE TRIGGER copy_added AFTER INSERT ON copies BEGIN
    INSERT INTO pending (rootset, mail) SELECT rootset, new.mail FROM covered WHERE file = new.file
    ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER copy_removed AFTER DELETE ON copies BEGIN
    INSERT OR IGNORE INTO pending (rootset, mail) SELECT rootset, old.mail FROM covered WHERE file = old.file;
    INSERT OR IGNORE INTO orphans VALUES (old.mail);
END;
CREATE TRIGGER rootset_removed AFTER DELETE ON rootsets BEGIN
    DELETE FROM roots WHERE rootset = old.id;
    DELETE FROM pending WHERE rootset = old.id;
    DELETE FROM members WHERE rootset = old.id;
    DELETE FROM conversations WHERE rootset = old.id;
    DELETE FROM versions WHERE rootset = old.id;
END;
"""

# The part of a member's key under which the user's marks are stored.
LASTING_NAME = "substr(members.key, 1, instr(members.key || '-', '-') - 1)"

# Messages are stored as pickles, so a change of these classes' places or fields is a new version too.
STORED_CLASSES = Message, Person, Attachment, BodySpan
VERSION = crc32(repr([_REVISION, SCHEMA, [(kind, kind.__slots__) for kind in STORED_CLASSES]]).encode()) >> 1
