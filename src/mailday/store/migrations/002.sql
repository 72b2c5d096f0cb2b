-- Kept for good: each claim on a source that a record was opened or joined under, with the anchor that it was given.

CREATE TABLE anchors (
    source INTEGER NOT NULL,        -- a message, or a negative digest of a series and a day
    kind TEXT NOT NULL,
    anchor INTEGER NOT NULL,
    record INTEGER NOT NULL,
    data BLOB NOT NULL              -- JSON
);
CREATE INDEX anchors_by_source ON anchors (source);

-- What has changed since the last fold.

CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name NOT NULL,
    UNIQUE (kind, name)
);

-- Derived: the last fold, step by step, and the records that it ended with.

DROP TABLE cache;

CREATE TABLE steps (name INTEGER PRIMARY KEY, at REAL NOT NULL, tie BLOB NOT NULL, outcome BLOB NOT NULL);
CREATE INDEX series_steps ON steps (at) WHERE name & 3 = 2;

CREATE TABLE reads (key INTEGER, at REAL, step INTEGER, PRIMARY KEY (key, at, step)) WITHOUT ROWID;

CREATE TABLE versions (
    state INTEGER NOT NULL,
    step INTEGER NOT NULL,
    place INTEGER NOT NULL,
    type TEXT NOT NULL,
    data BLOB NOT NULL,
    history BLOB NOT NULL,
    UNIQUE (state, step)
);

CREATE TABLE filings (
    key INTEGER,
    step INTEGER,
    place INTEGER,
    state INTEGER NOT NULL,
    PRIMARY KEY (key, step, place)
) WITHOUT ROWID;
CREATE INDEX filings_by_state ON filings (state);

CREATE TABLE records (
    state INTEGER PRIMARY KEY,
    step INTEGER NOT NULL,          -- with `place`, where it was opened
    place INTEGER NOT NULL,
    first REAL NOT NULL,            -- from and until when everyday views need it
    until REAL NOT NULL,
    type TEXT NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX records_by_time ON records (until, first)
