ALTER TABLE `usage_sources` ADD `organization` integer;--> statement-breakpoint
-- Any row of a sink made this claim. It is made again where known reads are found in the log.
DELETE FROM `usage_coverage` WHERE `log` = 'audit';
