-- New text in a version of a source that may undo what was quoted from an earlier one.
CREATE TABLE notices (
    source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    text TEXT NOT NULL,
    PRIMARY KEY (source, text)
);

CREATE INDEX sources_retracted ON sources (url) WHERE instr(source, '"retracted":true');
