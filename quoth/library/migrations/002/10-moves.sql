-- The former addresses of files, and of the workspace itself.
CREATE TABLE moves (old TEXT PRIMARY KEY, new TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX moves_by_new ON moves (new);
