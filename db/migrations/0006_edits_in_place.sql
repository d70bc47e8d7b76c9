CREATE TABLE `import_previews` (
	`author` text NOT NULL,
	`file` text NOT NULL,
	`code` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`author`, `file`)
);
--> statement-breakpoint
-- Halves of characters become U+FFFD. `mended` and `mended_json` (db/mend-text.ts) give null for sound text.
INSERT OR REPLACE INTO asset_changes (asset_id)
SELECT asset_id FROM curated_values WHERE mended_json(value) IS NOT NULL
UNION SELECT asset_id FROM records WHERE instr(facts, '\ud') AND mended_json(facts) IS NOT NULL
UNION SELECT asset_id FROM declared_nodes WHERE asset_id IS NOT NULL AND mended_json(node) IS NOT NULL
UNION SELECT id FROM assets WHERE mended(CAST(name AS blob)) IS NOT NULL
  OR schema_hash IN (SELECT hash FROM schemas WHERE instr(columns, '\ud'))
UNION SELECT asset_id FROM holdings WHERE mended(CAST(holder AS blob)) IS NOT NULL;--> statement-breakpoint
DELETE FROM holdings WHERE mended(CAST(holder AS blob)) IS NOT NULL;--> statement-breakpoint
-- An owner with a half was read back with three U+FFFD, and its totals were lowered under that name.
DELETE FROM holding_totals WHERE (mended(CAST(holder AS blob)) IS NOT NULL OR instr(holder, char(65533)))
  AND holder NOT IN (SELECT holder FROM holdings);--> statement-breakpoint
DELETE FROM owner_labels WHERE mended(CAST(key || value || owner AS blob)) IS NOT NULL;--> statement-breakpoint
UPDATE curated_values SET `value` = mended_json(`value`) WHERE instr(`value`, '\ud') AND mended_json(`value`) IS NOT NULL;--> statement-breakpoint
UPDATE edits SET `before` = mended_json(`before`) WHERE instr(`before`, '\ud') AND mended_json(`before`) IS NOT NULL;--> statement-breakpoint
UPDATE edits SET `after` = mended_json(`after`) WHERE instr(`after`, '\ud') AND mended_json(`after`) IS NOT NULL;--> statement-breakpoint
UPDATE suggestions SET `value` = mended_json(`value`) WHERE instr(`value`, '\ud') AND mended_json(`value`) IS NOT NULL;--> statement-breakpoint
UPDATE records SET `facts` = mended_json(`facts`) WHERE instr(`facts`, '\ud') AND mended_json(`facts`) IS NOT NULL;--> statement-breakpoint
UPDATE schemas SET `columns` = mended_json(`columns`) WHERE instr(`columns`, '\ud') AND mended_json(`columns`) IS NOT NULL;--> statement-breakpoint
UPDATE declared_nodes SET `node` = mended_json(`node`) WHERE instr(`node`, '\ud') AND mended_json(`node`) IS NOT NULL;--> statement-breakpoint
UPDATE term_versions SET `content` = mended_json(`content`) WHERE instr(`content`, '\ud') AND mended_json(`content`) IS NOT NULL;--> statement-breakpoint
UPDATE definition_versions SET `content` = mended_json(`content`) WHERE instr(`content`, '\ud') AND mended_json(`content`) IS NOT NULL;--> statement-breakpoint
UPDATE definition_versions SET `baseline` = mended_json(`baseline`) WHERE instr(`baseline`, '\ud') AND mended_json(`baseline`) IS NOT NULL;--> statement-breakpoint
UPDATE OR IGNORE assets SET name = coalesce(mended(CAST(name AS blob)), name),
  project = coalesce(mended(CAST(project AS blob)), project),
  dataset = coalesce(mended(CAST(dataset AS blob)), dataset),
  short_name = coalesce(mended(CAST(short_name AS blob)), short_name),
  family_name = coalesce(mended(CAST(family_name AS blob)), family_name)
WHERE mended(CAST(name AS blob)) IS NOT NULL;--> statement-breakpoint
UPDATE OR IGNORE records SET table_name = coalesce(mended(CAST(table_name AS blob)), table_name)
WHERE mended(CAST(table_name AS blob)) IS NOT NULL;--> statement-breakpoint
UPDATE OR IGNORE curated_values SET column_key = coalesce(mended(CAST(column_key AS blob)), column_key),
  source_text = coalesce(mended(CAST(source_text AS blob)), source_text)
WHERE mended(CAST(column_key AS blob)) IS NOT NULL OR mended(CAST(source_text AS blob)) IS NOT NULL;--> statement-breakpoint
UPDATE OR IGNORE edits SET column_path = coalesce(mended(CAST(column_path AS blob)), column_path)
WHERE mended(CAST(column_path AS blob)) IS NOT NULL;--> statement-breakpoint
-- Where a system tells `"Total"` from `total`, a column's key is now its exact path. Such twins shared what was
-- stored, and nothing says which of them was meant, so each keeps it.
CREATE TEMP TABLE case_minding AS SELECT id, schema_hash FROM assets
WHERE namespace GLOB 'postgres:*' OR namespace GLOB 'mongodb:*' OR namespace GLOB 'kafka:*';--> statement-breakpoint
CREATE TEMP TABLE stored_keys AS
SELECT curated_values.asset_id, column_key, edits.column_path AS path
FROM curated_values JOIN edits ON edits.id = edit_id
WHERE column_key <> '' AND curated_values.asset_id IN (SELECT id FROM case_minding)
UNION SELECT asset_id, column_key, coalesce(path, column_key)
FROM dismissals LEFT JOIN column_findings USING (asset_id, column_key, kind)
WHERE asset_id IN (SELECT id FROM case_minding);--> statement-breakpoint
CREATE TEMP TABLE new_keys AS
SELECT DISTINCT asset_id, column_key, coalesce(listed.value ->> 'path', stored_keys.path) AS path
FROM stored_keys JOIN case_minding ON case_minding.id = asset_id
LEFT JOIN schemas ON hash = schema_hash
LEFT JOIN json_each(columns) AS listed ON lower(listed.value ->> 'path') IN (column_key, lower(stored_keys.path));--> statement-breakpoint
INSERT OR IGNORE INTO curated_values (asset_id, column_key, field, value, source_text, edit_id)
SELECT asset_id, path, field, value, source_text, edit_id FROM new_keys JOIN curated_values USING (asset_id, column_key);--> statement-breakpoint
INSERT OR IGNORE INTO dismissals (asset_id, column_key, kind, author, at)
SELECT asset_id, path, kind, author, at FROM new_keys JOIN dismissals USING (asset_id, column_key);--> statement-breakpoint
DELETE FROM curated_values WHERE (asset_id, column_key) IN
(SELECT asset_id, column_key FROM new_keys EXCEPT SELECT asset_id, path FROM new_keys);--> statement-breakpoint
DELETE FROM dismissals WHERE (asset_id, column_key) IN
(SELECT asset_id, column_key FROM new_keys EXCEPT SELECT asset_id, path FROM new_keys);--> statement-breakpoint
UPDATE column_findings SET column_key = path WHERE asset_id IN (SELECT id FROM case_minding);--> statement-breakpoint
INSERT OR REPLACE INTO asset_changes (asset_id) SELECT id FROM case_minding;--> statement-breakpoint
DROP TABLE case_minding;--> statement-breakpoint
DROP TABLE stored_keys;--> statement-breakpoint
DROP TABLE new_keys;
