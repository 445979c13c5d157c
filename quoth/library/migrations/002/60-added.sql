-- The web pages that the user filed with `add`, as opposed to those that research came across.
CREATE TABLE added (source TEXT PRIMARY KEY REFERENCES sources ON DELETE CASCADE) WITHOUT ROWID;

CREATE INDEX sources_by_age ON sources (retrieved);
