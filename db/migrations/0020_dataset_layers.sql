CREATE TABLE `dataset_layers` (
	`dataset_id` integer PRIMARY KEY NOT NULL,
	`layer` text NOT NULL
);
