ALTER TABLE `agenda_items` DROP COLUMN `outcome`;--> statement-breakpoint
-- What a keep called off joins that keep's batch, to be undone with it. It was logged straight after it.
UPDATE `cleanup_log` AS `reopened` SET `batch` = `kept`.`batch`
FROM `cleanup_log` AS `kept`
WHERE `reopened`.`action` = 'reopen' AND `kept`.`action` = 'keep'
	AND `kept`.`id` = `reopened`.`batch` - 1 AND `reopened`.`at` - `kept`.`at` < 5000;--> statement-breakpoint
-- A drop that answered a question remembers who was asked, so that they can take it back.
UPDATE `cleanup_cases` SET `asked` = `answer`.`before` -> 'asked'
FROM `cleanup_log` AS `answer`
WHERE `answer`.`id` = `cleanup_cases`.`revision` AND `cleanup_cases`.`state` = 'drop'
	AND `answer`.`action` = 'drop' AND `answer`.`before` ->> 'state' = 'ask'
	AND `answer`.`before` ->> 'announcedAt' IS NOT NULL;
