-- A digest of each forgotten source's address, so that no update or watch reads it again.
CREATE TABLE forgotten (address TEXT PRIMARY KEY) WITHOUT ROWID;
