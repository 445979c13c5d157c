-- The finished cells of tables, so that a table with one more column fills only that column.
CREATE TABLE cells (key TEXT PRIMARY KEY, made TEXT NOT NULL, cell TEXT NOT NULL);
