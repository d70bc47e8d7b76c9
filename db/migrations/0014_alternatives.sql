CREATE TABLE `alternatives` (
	`id` integer PRIMARY KEY NOT NULL,
	`dataset_id` integer NOT NULL,
	`main_id` integer NOT NULL,
	`main_dataset_id` integer NOT NULL,
	`reason` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `alternatives_main` ON `alternatives` (`main_id`);--> statement-breakpoint
CREATE TABLE `table_links` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`dataset_id` integer NOT NULL,
	`stem` text,
	`backing_id` integer
);
--> statement-breakpoint
CREATE INDEX `table_links_stem` ON `table_links` (`dataset_id`,`stem`) WHERE stem is not null;--> statement-breakpoint
CREATE INDEX `table_links_backing` ON `table_links` (`backing_id`) WHERE backing_id is not null;--> statement-breakpoint
-- The next crawl traces the views again, to see which of them pass a table through.
UPDATE `traces` SET `pending` = true;
