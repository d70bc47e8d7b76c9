CREATE TABLE `identifiers` (
	`name` text NOT NULL,
	`dataset_id` integer NOT NULL,
	`is_column` integer NOT NULL,
	PRIMARY KEY(`name`, `dataset_id`, `is_column`)
) WITHOUT ROWID;
--> statement-breakpoint
ALTER TABLE `restrictions` ADD `upcoming` integer DEFAULT false NOT NULL;--> statement-breakpoint
INSERT OR IGNORE INTO `identifiers`
SELECT lower(short_name), dataset_id, false FROM assets
UNION ALL SELECT lower(project), id, false FROM assets WHERE kind = 'dataset' AND project <> '';--> statement-breakpoint
INSERT OR IGNORE INTO `identifiers`
SELECT lower(substr(former.name, length(rtrim(former.name, replace(former.name, '.', ''))) + 1)), dataset_id, false
FROM former_names AS former JOIN assets ON assets.id = former.asset_id;--> statement-breakpoint
INSERT OR IGNORE INTO `identifiers`
SELECT lower(substr(path, length(rtrim(path, replace(path, '.', ''))) + 1)), dataset_id, true
FROM (
	SELECT dataset_id, value ->> 'path' AS path
	FROM (SELECT DISTINCT dataset_id, schema_hash FROM records) JOIN schemas ON hash = schema_hash, json_each(columns)
);
