CREATE TABLE `progress` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `outbox_calls` ON `outbox` (`recipient`) WHERE route = 'webhook';--> statement-breakpoint
INSERT INTO `progress` (`name`, `value`)
SELECT `consumer`, json_quote(`position`) FROM `change_cursors`
UNION ALL
SELECT iif(`name` IN ('settings', 'restricted'), 'propagation: ', '') || `name`, `value` FROM `propagation_premises`
UNION ALL
SELECT 'lineage: aging', json_object('ranAt', `ran_at`, 'jobsSince', `jobs_since`) FROM `lineage_upkeep`;--> statement-breakpoint
-- The key holds the call's old id, so that the receiver gets the idempotency key that it got before.
INSERT INTO `outbox` (`key`, `route`, `recipient`, `at`, `dataset_ids`, `message`, `status`, `attempts`, `due_at`, `problem`)
SELECT 'definition call ' || `id`, 'webhook', cast(`definition_id` AS text), `at`, '[]',
  json_object('definitionId', `definition_id`, 'version', `version`, 'event', `event`),
  `status`, `attempts`, `due_at`, `problem`
FROM `definition_calls` ORDER BY `id`;--> statement-breakpoint
DROP TABLE `change_cursors`;--> statement-breakpoint
DROP TABLE `propagation_premises`;--> statement-breakpoint
DROP TABLE `lineage_upkeep`;--> statement-breakpoint
DROP TABLE `definition_calls`;
