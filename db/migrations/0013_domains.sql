CREATE TABLE `domains` (
	`key` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`description` text NOT NULL,
	`owner` text,
	`datasets` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL
);
