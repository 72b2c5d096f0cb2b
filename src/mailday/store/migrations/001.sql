-- Sources: kept, and migrated.

CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE messages (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    written TEXT NOT NULL,          -- the same instant, with the writer's offset
    preference INTEGER NOT NULL,    -- of copies that differ, the one with the lowest is kept
    flags INTEGER NOT NULL DEFAULT 0,
    first_import REAL NOT NULL,     -- of the files or the account that it came from
    -- From here on derived, like the readings.
    matters_until REAL NOT NULL,
    billing INTEGER NOT NULL,
    author TEXT NOT NULL,
    recipients TEXT NOT NULL,
    delivered_to TEXT NOT NULL,
    topic INTEGER NOT NULL
);
CREATE INDEX messages_by_time ON messages (at);
CREATE INDEX messages_by_horizon ON messages (matters_until);
CREATE INDEX messages_by_author ON messages (author, at);
CREATE INDEX billing_messages ON messages (at) WHERE billing;

CREATE TABLE sources (message INTEGER PRIMARY KEY, data BLOB NOT NULL /* zlib */);

CREATE TABLE message_ids (message INTEGER, id TEXT, PRIMARY KEY (message, id)) WITHOUT ROWID;
CREATE INDEX messages_by_id ON message_ids (id);

CREATE TABLE fingerprints (fingerprint INTEGER PRIMARY KEY, message INTEGER NOT NULL);

CREATE TABLE places (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE copies (
    message INTEGER,
    place INTEGER,
    flags INTEGER NOT NULL,
    run INTEGER NOT NULL,           -- the import that last saw it
    PRIMARY KEY (message, place)
) WITHOUT ROWID;

CREATE TABLE calendar_entries (
    calendar TEXT NOT NULL,
    uid TEXT NOT NULL,
    ical TEXT NOT NULL,
    -- Derived.
    likeness INTEGER NOT NULL,
    last_day TEXT NOT NULL,
    reader TEXT NOT NULL,
    entry BLOB NOT NULL
);
CREATE INDEX entries_by_calendar ON calendar_entries (calendar);
CREATE INDEX entries_by_uid ON calendar_entries (uid);
CREATE INDEX entries_by_last_day ON calendar_entries (last_day, uid);

CREATE TABLE accounts (
    name TEXT PRIMARY KEY,
    data TEXT NOT NULL,             -- JSON
    added TEXT NOT NULL,
    synced TEXT,
    fault TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT ''  -- a calendar reader's own
);

CREATE TABLE folders (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    validity INTEGER NOT NULL,
    role INTEGER NOT NULL,
    next_uid INTEGER NOT NULL DEFAULT 1,
    modseq INTEGER,
    messages INTEGER NOT NULL DEFAULT 0,
    UNIQUE (account, name)
);

CREATE TABLE uids (
    folder INTEGER,
    uid INTEGER,
    recent INTEGER NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 1,
    message INTEGER,
    flags INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (folder, uid)
) WITHOUT ROWID;
CREATE INDEX waiting_uids ON uids (folder, recent) WHERE waiting;
CREATE INDEX uids_by_message ON uids (message);

CREATE TABLE answers (prompt INTEGER PRIMARY KEY /* a digest */, text TEXT NOT NULL);
CREATE TABLE opinions (message INTEGER PRIMARY KEY /* a digest */, data BLOB NOT NULL /* JSON */);
CREATE TABLE model_usage (day TEXT PRIMARY KEY, calls INTEGER NOT NULL, tokens INTEGER NOT NULL) WITHOUT ROWID;

-- Each write to a server is noted here before it is made.
CREATE TABLE writes (
    account TEXT,
    kind TEXT,
    name TEXT,
    data BLOB NOT NULL,
    state TEXT NOT NULL,
    receipt TEXT,
    PRIMARY KEY (account, kind, name)
);

-- Decisions: only ever added to.

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    decision TEXT NOT NULL,         -- JSON
    voids INTEGER REFERENCES decisions
);

-- Derived: can be rebuilt from the above.

CREATE TABLE readings (message INTEGER PRIMARY KEY, reader TEXT NOT NULL, data BLOB NOT NULL);

CREATE TABLE links (link INTEGER, message INTEGER, PRIMARY KEY (link, message)) WITHOUT ROWID;
CREATE INDEX links_by_message ON links (message);

CREATE TABLE letters (
    author TEXT,
    recipient TEXT,
    at REAL,
    topic INTEGER,
    PRIMARY KEY (author, recipient, at, topic)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE search USING fts5 (
    subject, sender, recipients, body, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE cache (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, data BLOB NOT NULL);
