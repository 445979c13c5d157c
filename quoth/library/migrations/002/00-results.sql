-- A batch tells a spent budget from a model that failed by `cause`, which 0.1 only put in words.
UPDATE runs SET result = json_set(result, '$.cause', 'budget')
WHERE status = 'partial' AND json_extract(result, '$.message') LIKE 'The budget of%';
