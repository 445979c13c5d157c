-- A digest of what the watch last had to warn of, so that a lasting fault is told once.
ALTER TABLE watches ADD COLUMN trouble TEXT NOT NULL DEFAULT '';

-- A watch that cannot even start has news too, but no run.
ALTER TABLE news RENAME TO news_of_runs;
CREATE TABLE news (
    id TEXT PRIMARY KEY,
    run TEXT UNIQUE REFERENCES runs ON DELETE CASCADE,
    watch TEXT NOT NULL,
    found TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    send_at TEXT,  -- NULL when no webhook is owed
    failure TEXT NOT NULL DEFAULT '',
    topic TEXT NOT NULL DEFAULT '',  -- these two only where there is no run to tell them
    message TEXT NOT NULL DEFAULT ''
);
INSERT INTO news (id, run, watch, found, attempts, send_at, failure)
SELECT run, run, watch, found, attempts, send_at, failure FROM news_of_runs;
DROP TABLE news_of_runs;
CREATE INDEX news_by_age ON news (found);
