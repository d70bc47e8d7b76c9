-- 0.1.0 stored a hash and LOWER alike. The next crawl traces views and models again, and then sensitivity.
UPDATE `traces` SET `hash` = '';--> statement-breakpoint
UPDATE `declared_nodes` SET `traced_hash` = NULL;--> statement-breakpoint
DELETE FROM `change_cursors` WHERE `consumer` IN ('lineage', 'propagation');
