ALTER TABLE `spend` ADD `reserved_bytes` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `spend` ADD `reserved_slot_ms` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `usage_activity` ADD `reserved_bytes` integer;--> statement-breakpoint
ALTER TABLE `usage_activity` ADD `reserved_slot_ms` integer;