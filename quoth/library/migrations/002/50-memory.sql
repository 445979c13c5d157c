-- Chroma holds each entry's source and date, which may change while its words stay.
CREATE TRIGGER entry_moved AFTER UPDATE OF source, url, day ON entries
WHEN new.embedded AND (old.source, old.url, old.day) IS NOT (new.source, new.url, new.day)
BEGIN
    INSERT INTO vector_changes (entry) VALUES (new.id);
END;

-- Properties and aliases have become entries.
INSERT OR IGNORE INTO notes_to_index SELECT id FROM notes;
