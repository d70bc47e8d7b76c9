CREATE TABLE `record_labels` (
	`record_id` integer NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`record_id`, `key`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `record_labels_label` ON `record_labels` (`key`,`value`);--> statement-breakpoint
INSERT INTO `record_labels`
SELECT records.id, label.key, label.value FROM records, json_each(facts, '$.labels') AS label;
