CREATE TABLE `usage_digests` (
	`asset_id` integer NOT NULL,
	`since` integer NOT NULL,
	`log_version` integer NOT NULL,
	`digest` text NOT NULL,
	PRIMARY KEY(`asset_id`, `since`)
);
