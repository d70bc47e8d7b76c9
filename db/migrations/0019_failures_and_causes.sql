CREATE TABLE `__new_spend` (
	`day` text NOT NULL,
	`account` text NOT NULL,
	`location` text DEFAULT '' NOT NULL,
	`bytes` integer NOT NULL,
	`reserved_bytes` integer DEFAULT 0 NOT NULL,
	`reserved_slot_ms` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`day`, `account`, `location`)
);
--> statement-breakpoint
INSERT INTO `__new_spend`("day", "account", "bytes", "reserved_bytes", "reserved_slot_ms") SELECT "day", "account", "bytes", "reserved_bytes", "reserved_slot_ms" FROM `spend`;--> statement-breakpoint
DROP TABLE `spend`;--> statement-breakpoint
ALTER TABLE `__new_spend` RENAME TO `spend`;--> statement-breakpoint
ALTER TABLE `alerts` ADD `cause_id` integer;--> statement-breakpoint
ALTER TABLE `alerts` ADD `failure` text;--> statement-breakpoint
ALTER TABLE `freshness_results` ADD `failure` text;--> statement-breakpoint
ALTER TABLE `pipeline_runs` ADD `failure` text;--> statement-breakpoint
ALTER TABLE `tests` ADD `failure` text;--> statement-breakpoint
ALTER TABLE `usage_activity` ADD `failure` text;--> statement-breakpoint
CREATE INDEX `alerts_cause` ON `alerts` (`cause_id`) WHERE cause_id is not null;
