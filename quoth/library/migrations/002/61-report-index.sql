-- What lists and searches know of the files in reports/. It has none of their text, which `forget`
-- would otherwise clear only to see it read in again.
CREATE TABLE report_files (
    id INTEGER PRIMARY KEY,
    deleted INTEGER NOT NULL,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    created TEXT,  -- NULL if its record is damaged
    facts TEXT,
    UNIQUE (deleted, name)
);
CREATE INDEX report_files_by_age ON report_files (deleted, created);

-- Each word is here as a checksum of its stem.
CREATE VIRTUAL TABLE report_terms USING fts5 (title, body, tokenize = ascii);

CREATE TRIGGER report_file_removed AFTER DELETE ON report_files BEGIN
    DELETE FROM report_terms WHERE rowid = old.id;
END;
