CREATE TABLE `catalog_rules` (
	`id` integer PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`file` text,
	`settings` text NOT NULL,
	`sources` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `held_sources` (
	`name` text PRIMARY KEY NOT NULL,
	`held` integer NOT NULL,
	`loss` text NOT NULL
);
--> statement-breakpoint
-- 0.1.0 kept its restrictions in the file alone. Which datasets they covered tells that file from a narrower one.
INSERT INTO `propagation_premises` (`name`, `value`)
SELECT 'restricted before the rules were stored', `value` FROM `propagation_premises` WHERE `name` = 'restricted';
