-- 0.1.0 kept the quotes in an event's names, and a database in its namespace. A table looks for its names by place and stem.
UPDATE `lineage_names`
SET `place` = replace(replace(`place`, '"', ''), '`', ''), `stem` = replace(replace(`stem`, '"', ''), '`', '')
WHERE `namespace` <> 'bigquery' AND `table_name` GLOB '["`]*["`]';--> statement-breakpoint
UPDATE `lineage_names`
SET `place` = rtrim(lower(substr(`namespace`, length(rtrim(`namespace`, replace(`namespace`, '/', ''))) + 1)) || '.' || `place`, '.')
WHERE (`namespace` GLOB '*postgres*://*/?*' AND `project` = '') OR (`namespace` GLOB '*mysql://*/?*' AND `dataset` = '');--> statement-breakpoint
DELETE FROM `progress` WHERE `name` = 'lineage';
