CREATE TABLE `logged_dashboards` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`tool` text NOT NULL,
	`origin` text NOT NULL,
	`last_used_at` integer NOT NULL,
	`reads` integer NOT NULL,
	`viewers` text NOT NULL,
	`places` text,
	`successor_id` integer
);
--> statement-breakpoint
CREATE INDEX `logged_dashboards_origin` ON `logged_dashboards` (`tool`,`origin`);