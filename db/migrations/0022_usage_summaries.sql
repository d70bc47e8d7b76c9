CREATE TABLE `usage_summaries` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`summary` text NOT NULL
);
