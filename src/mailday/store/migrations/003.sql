-- Kept: how each typed rule was taken apart, so that no later model changes its meaning.

CREATE TABLE wishes (sentence TEXT PRIMARY KEY, reader TEXT NOT NULL, data BLOB NOT NULL /* JSON */) WITHOUT ROWID;

-- Derived: what each recent message is about.

CREATE TABLE vectors (message INTEGER PRIMARY KEY, data BLOB NOT NULL)
