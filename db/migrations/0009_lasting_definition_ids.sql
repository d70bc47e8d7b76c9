PRAGMA foreign_keys=OFF;--> statement-breakpoint
CREATE TABLE `__new_definitions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source_id` integer NOT NULL,
	`destination_id` integer NOT NULL,
	`version` integer NOT NULL,
	`created_by` text NOT NULL,
	`created_at` integer NOT NULL,
	`retirement` text
);
--> statement-breakpoint
INSERT INTO `__new_definitions`("id", "source_id", "destination_id", "version", "created_by", "created_at", "retirement") SELECT "id", "source_id", "destination_id", "version", "created_by", "created_at", "retirement" FROM `definitions`;--> statement-breakpoint
DROP TABLE `definitions`;--> statement-breakpoint
ALTER TABLE `__new_definitions` RENAME TO `definitions`;--> statement-breakpoint
PRAGMA foreign_keys=ON;--> statement-breakpoint
CREATE INDEX `definitions_source` ON `definitions` (`source_id`);--> statement-breakpoint
CREATE INDEX `definitions_destination` ON `definitions` (`destination_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `definitions_active` ON `definitions` (`destination_id`) WHERE retirement is null;