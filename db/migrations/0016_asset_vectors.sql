CREATE TABLE `asset_vectors` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`asset_id` integer NOT NULL,
	`gist` text NOT NULL,
	`vector` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `asset_vectors_assetId_unique` ON `asset_vectors` (`asset_id`);