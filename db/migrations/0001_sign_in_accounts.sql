ALTER TABLE `people` ADD `account` text;--> statement-breakpoint
ALTER TABLE `people` ADD `claimant` text;