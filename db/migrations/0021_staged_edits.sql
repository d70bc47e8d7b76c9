CREATE TABLE `staged_edits` (
	`id` integer PRIMARY KEY NOT NULL,
	`edits` text NOT NULL
);
