-- A report's questions go by its first run, since its name may change. 0.1 knew only the name.
UPDATE runs SET input = json_set(input, '$.origin', (
    SELECT json_extract(report, '$.run') FROM reports WHERE name = json_extract(input, '$.about')
))
WHERE kind = 'ask' AND json_extract(input, '$.about') IS NOT NULL;

CREATE INDEX questions_by_report ON runs (json_extract(input, '$.origin'), created)
WHERE kind = 'ask';
