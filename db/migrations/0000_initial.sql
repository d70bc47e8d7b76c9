CREATE TABLE `access_changes` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`author` text NOT NULL,
	`summary` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `api_tokens` (
	`name` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`acts_as` text,
	`role` text NOT NULL,
	`teams` text NOT NULL,
	`created_by` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer,
	`used_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_tokens_hash_unique` ON `api_tokens` (`hash`);--> statement-breakpoint
CREATE TABLE `group_claims` (
	`email` text NOT NULL,
	`group_name` text NOT NULL,
	PRIMARY KEY(`email`, `group_name`)
);
--> statement-breakpoint
CREATE INDEX `group_claims_group` ON `group_claims` (`group_name`,`email`);--> statement-breakpoint
CREATE TABLE `people` (
	`email` text PRIMARY KEY NOT NULL,
	`name` text,
	`role` text DEFAULT 'viewer' NOT NULL,
	`deactivated` integer DEFAULT false NOT NULL,
	`signed_in_at` integer
);
--> statement-breakpoint
CREATE TABLE `restrictions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`pattern` text NOT NULL,
	`teams` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `restrictions_pattern_unique` ON `restrictions` (`pattern`);--> statement-breakpoint
CREATE TABLE `service_accounts` (
	`email` text PRIMARY KEY NOT NULL,
	`team` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`hash` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sessions_holder` ON `sessions` (`holder`);--> statement-breakpoint
CREATE INDEX `sessions_expiry` ON `sessions` (`expires_at`);--> statement-breakpoint
CREATE TABLE `team_members` (
	`email` text NOT NULL,
	`team` text NOT NULL,
	PRIMARY KEY(`email`, `team`)
);
--> statement-breakpoint
CREATE INDEX `team_members_team` ON `team_members` (`team`);--> statement-breakpoint
CREATE TABLE `agenda_items` (
	`session_id` integer NOT NULL,
	`position` integer NOT NULL,
	`asset_id` integer NOT NULL,
	`group_number` integer NOT NULL,
	`cost` real NOT NULL,
	`outcome` text,
	PRIMARY KEY(`session_id`, `position`)
);
--> statement-breakpoint
CREATE UNIQUE INDEX `agenda_items_asset` ON `agenda_items` (`asset_id`,`session_id`);--> statement-breakpoint
CREATE TABLE `backups` (
	`asset_id` integer NOT NULL,
	`table_name` text NOT NULL,
	`source` text NOT NULL,
	`step` text NOT NULL,
	`definition` text,
	`snapshot_dataset` text,
	`snapshot_table` text,
	`expires_at` integer,
	PRIMARY KEY(`asset_id`, `table_name`)
);
--> statement-breakpoint
CREATE TABLE `candidate_links` (
	`child_id` integer NOT NULL,
	`parent_id` integer NOT NULL,
	`ground` text NOT NULL,
	PRIMARY KEY(`child_id`, `parent_id`)
);
--> statement-breakpoint
CREATE INDEX `candidate_links_parent` ON `candidate_links` (`parent_id`);--> statement-breakpoint
CREATE TABLE `cleanup_cases` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`state` text NOT NULL,
	`reason` text NOT NULL,
	`decided_by` text NOT NULL,
	`decided_at` integer NOT NULL,
	`until` integer,
	`replacement_id` integer,
	`announced_at` integer,
	`asked` text NOT NULL,
	`deprecation_edit` integer,
	`acknowledged` text NOT NULL,
	`estimated_saving` real NOT NULL,
	`storage_cost` real NOT NULL,
	`removed_at` integer,
	`confirmed_at` integer
);
--> statement-breakpoint
CREATE INDEX `cleanup_cases_state` ON `cleanup_cases` (`state`);--> statement-breakpoint
CREATE TABLE `cleanup_log` (
	`id` integer PRIMARY KEY NOT NULL,
	`asset_id` integer NOT NULL,
	`session_id` integer,
	`batch` integer NOT NULL,
	`action` text NOT NULL,
	`actor` text NOT NULL,
	`at` integer NOT NULL,
	`note` text NOT NULL,
	`before` text
);
--> statement-breakpoint
CREATE INDEX `cleanup_log_asset` ON `cleanup_log` (`asset_id`);--> statement-breakpoint
CREATE INDEX `cleanup_log_batch` ON `cleanup_log` (`batch`);--> statement-breakpoint
CREATE INDEX `cleanup_log_session` ON `cleanup_log` (`session_id`);--> statement-breakpoint
CREATE TABLE `earlier_backups` (
	`asset_id` integer NOT NULL,
	`snapshot_table` text NOT NULL,
	`backup` text NOT NULL,
	PRIMARY KEY(`asset_id`, `snapshot_table`)
);
--> statement-breakpoint
CREATE TABLE `expiry_warnings` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `legal_holds` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`reason` text NOT NULL,
	`placed_by` text NOT NULL,
	`placed_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `review_sessions` (
	`id` integer PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`created_by` text NOT NULL,
	`created_at` integer NOT NULL,
	`closed_at` integer
);
--> statement-breakpoint
CREATE TABLE `verdict_totals` (
	`dataset_id` integer NOT NULL,
	`verdict` text NOT NULL,
	`asset_count` integer NOT NULL,
	`cost` real NOT NULL,
	PRIMARY KEY(`dataset_id`, `verdict`)
);
--> statement-breakpoint
CREATE TABLE `verdicts` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`dataset_id` integer NOT NULL,
	`verdict` text NOT NULL,
	`ground` text NOT NULL,
	`removable` integer NOT NULL,
	`only_refreshed` integer NOT NULL,
	`known_since` integer NOT NULL,
	`last_use_day` text,
	`expires_at` integer,
	`storage_cost` real NOT NULL,
	`cost` real NOT NULL,
	`group_kind` text,
	`group_id` integer,
	`hash` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `verdicts_queue` ON `verdicts` (`cost`,`dataset_id`) WHERE removable;--> statement-breakpoint
CREATE INDEX `verdicts_dataset` ON `verdicts` (`dataset_id`,`cost`);--> statement-breakpoint
CREATE INDEX `verdicts_group` ON `verdicts` (`group_kind`,`group_id`,`cost`,`dataset_id`,`removable`) WHERE group_kind is not null;--> statement-breakpoint
CREATE INDEX `verdicts_refreshed` ON `verdicts` (`cost`) WHERE only_refreshed;--> statement-breakpoint
CREATE INDEX `verdicts_expiring` ON `verdicts` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
CREATE TABLE `convention_findings` (
	`key` text PRIMARY KEY NOT NULL,
	`rule` text NOT NULL,
	`severity` text NOT NULL,
	`subject` text NOT NULL,
	`asset_id` integer,
	`dataset_id` integer,
	`other_dataset_id` integer,
	`file` text,
	`message` text NOT NULL,
	`since` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `convention_findings_rule` ON `convention_findings` (`rule`,`subject`);--> statement-breakpoint
CREATE TABLE `waivers` (
	`key` text PRIMARY KEY NOT NULL,
	`reason` text NOT NULL,
	`by` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `cost_advice` (
	`asset_id` integer NOT NULL,
	`kind` text NOT NULL,
	`column` text,
	`runs` integer NOT NULL,
	`cost` real NOT NULL,
	`saving` real NOT NULL,
	`ddl` text NOT NULL,
	`query_ids` text NOT NULL,
	PRIMARY KEY(`asset_id`, `kind`)
);
--> statement-breakpoint
CREATE TABLE `spend` (
	`day` text NOT NULL,
	`account` text NOT NULL,
	`bytes` integer NOT NULL,
	PRIMARY KEY(`day`, `account`)
);
--> statement-breakpoint
CREATE TABLE `added_sources` (
	`name` text PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`schedule` text,
	`settings` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `crawl_runs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source` text NOT NULL,
	`trigger` text NOT NULL,
	`full_sweep` integer NOT NULL,
	`outcome` text NOT NULL,
	`activity` text,
	`started_at` integer NOT NULL,
	`ended_at` integer,
	`tables` integer DEFAULT 0 NOT NULL,
	`added` integer DEFAULT 0 NOT NULL,
	`changed` integer DEFAULT 0 NOT NULL,
	`missing` integer DEFAULT 0 NOT NULL,
	`unreachable` integer DEFAULT 0 NOT NULL,
	`held` integer DEFAULT 0 NOT NULL,
	`api_calls` integer DEFAULT 0 NOT NULL,
	`retries` integer DEFAULT 0 NOT NULL,
	`bytes_billed` integer DEFAULT 0 NOT NULL,
	`problem_count` integer DEFAULT 0 NOT NULL,
	`problems` text DEFAULT '[]' NOT NULL
);
--> statement-breakpoint
CREATE INDEX `crawl_runs_source` ON `crawl_runs` (`source`,`id`);--> statement-breakpoint
CREATE TABLE `announcements` (
	`id` integer PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`body` text NOT NULL,
	`important` integer NOT NULL,
	`until` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	`withdrawn_by` text,
	`withdrawn_at` integer
);
--> statement-breakpoint
CREATE TABLE `curated_values` (
	`asset_id` integer NOT NULL,
	`column_key` text NOT NULL,
	`field` text NOT NULL,
	`value` text NOT NULL,
	`source_text` text,
	`edit_id` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `column_key`, `field`)
);
--> statement-breakpoint
CREATE INDEX `curated_values_certified` ON `curated_values` (`asset_id`) WHERE field = 'certified' and value = 'true';--> statement-breakpoint
CREATE INDEX `curated_values_tags` ON `curated_values` (`edit_id`) WHERE field = 'tags';--> statement-breakpoint
CREATE INDEX `curated_values_deprecations` ON `curated_values` (`edit_id`) WHERE field = 'deprecation';--> statement-breakpoint
CREATE TABLE `deprecation_reminders` (
	`edit_id` integer PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `edits` (
	`id` integer PRIMARY KEY NOT NULL,
	`asset_id` integer NOT NULL,
	`column_path` text NOT NULL,
	`field` text NOT NULL,
	`before` text NOT NULL,
	`after` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	`reason` text,
	`undoes` integer
);
--> statement-breakpoint
CREATE INDEX `edits_asset` ON `edits` (`asset_id`);--> statement-breakpoint
CREATE TABLE `suggestions` (
	`id` integer PRIMARY KEY NOT NULL,
	`asset_id` integer NOT NULL,
	`column_path` text NOT NULL,
	`field` text NOT NULL,
	`value` text NOT NULL,
	`note` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	`revision` integer NOT NULL,
	`status` text NOT NULL,
	`decided_by` text,
	`decided_at` integer,
	`reply` text
);
--> statement-breakpoint
CREATE INDEX `suggestions_open` ON `suggestions` (`asset_id`) WHERE status = 'open';--> statement-breakpoint
CREATE INDEX `suggestions_author` ON `suggestions` (`author`);--> statement-breakpoint
CREATE TABLE `declared_code` (
	`node_id` integer PRIMARY KEY NOT NULL,
	`raw` text,
	`compiled` text
);
--> statement-breakpoint
CREATE TABLE `declared_nodes` (
	`id` integer PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`key` text NOT NULL,
	`resource_type` text NOT NULL,
	`asset_id` integer,
	`name_key` text,
	`title_key` text,
	`hash` text NOT NULL,
	`traced_hash` text,
	`built_at` integer,
	`node` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `declared_nodes_key` ON `declared_nodes` (`key`,`source`);--> statement-breakpoint
CREATE INDEX `declared_nodes_source` ON `declared_nodes` (`source`);--> statement-breakpoint
CREATE INDEX `declared_nodes_asset` ON `declared_nodes` (`asset_id`);--> statement-breakpoint
CREATE INDEX `declared_nodes_type` ON `declared_nodes` (`resource_type`,`name_key`,`title_key`);--> statement-breakpoint
CREATE TABLE `drift` (
	`asset_id` integer NOT NULL,
	`kind` text NOT NULL,
	`source` text NOT NULL,
	`severity` text NOT NULL,
	`file` text,
	`since` integer NOT NULL,
	`detail` text NOT NULL,
	PRIMARY KEY(`asset_id`, `kind`)
);
--> statement-breakpoint
CREATE TABLE `listings` (
	`source` text PRIMARY KEY NOT NULL,
	`listed_at` integer NOT NULL,
	`outcomes` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `term_assets` (
	`asset_id` integer NOT NULL,
	`term_id` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `term_id`)
);
--> statement-breakpoint
CREATE INDEX `term_assets_term` ON `term_assets` (`term_id`);--> statement-breakpoint
CREATE TABLE `term_names` (
	`key` text NOT NULL,
	`term_id` integer NOT NULL,
	`is_synonym` integer NOT NULL,
	PRIMARY KEY(`key`, `term_id`)
);
--> statement-breakpoint
CREATE INDEX `term_names_term` ON `term_names` (`term_id`);--> statement-breakpoint
CREATE TABLE `term_versions` (
	`revision` integer PRIMARY KEY NOT NULL,
	`term_id` integer NOT NULL,
	`content` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	`undoes` integer
);
--> statement-breakpoint
CREATE INDEX `term_versions_term` ON `term_versions` (`term_id`);--> statement-breakpoint
CREATE TABLE `terms` (
	`id` integer PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`sort_key` text NOT NULL,
	`words` text NOT NULL,
	`removed` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `terms_order` ON `terms` (`removed`,`sort_key`);--> statement-breakpoint
CREATE TABLE `alerts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`signal` text NOT NULL,
	`key` text NOT NULL,
	`severity` text NOT NULL,
	`node` integer,
	`places` text NOT NULL,
	`title` text NOT NULL,
	`detail` text NOT NULL,
	`since` integer NOT NULL,
	`resolved_at` integer,
	`told` text NOT NULL,
	`told_at` integer
);
--> statement-breakpoint
CREATE INDEX `alerts_key` ON `alerts` (`signal`,`key`,`id`);--> statement-breakpoint
CREATE INDEX `alerts_state` ON `alerts` (`resolved_at`,`signal`,`severity`,`places`);--> statement-breakpoint
CREATE INDEX `alerts_node` ON `alerts` (`node`,`resolved_at`);--> statement-breakpoint
CREATE INDEX `alerts_told` ON `alerts` (`told`,`resolved_at`);--> statement-breakpoint
CREATE INDEX `alerts_told_at` ON `alerts` (`told_at`);--> statement-breakpoint
CREATE TABLE `freshness_limits` (
	`name_id` integer NOT NULL,
	`source` text NOT NULL,
	`warn_after` integer,
	`error_after` integer,
	PRIMARY KEY(`name_id`, `source`)
);
--> statement-breakpoint
CREATE TABLE `freshness_results` (
	`name_id` integer NOT NULL,
	`at` integer NOT NULL,
	`source` text NOT NULL,
	`loaded_at` integer,
	`outcome` text NOT NULL,
	PRIMARY KEY(`name_id`, `at`, `source`)
);
--> statement-breakpoint
CREATE TABLE `job_places` (
	`job_id` integer NOT NULL,
	`project` text NOT NULL,
	`dataset` text NOT NULL,
	PRIMARY KEY(`job_id`, `project`, `dataset`)
);
--> statement-breakpoint
CREATE TABLE `pipeline_jobs` (
	`id` integer PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`namespace` text NOT NULL,
	`name` text NOT NULL,
	`tool` text NOT NULL,
	`heard_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `pipeline_jobs_name` ON `pipeline_jobs` (`source`,`namespace`,`name`);--> statement-breakpoint
CREATE TABLE `pipeline_runs` (
	`id` integer PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`key` text NOT NULL,
	`job_id` integer NOT NULL,
	`parent_key` text,
	`first_at` integer NOT NULL,
	`started_at` integer,
	`restarted_at` integer,
	`attempt` integer NOT NULL,
	`reported` text NOT NULL,
	`outcome` text NOT NULL,
	`at` integer NOT NULL,
	`details_hash` text
);
--> statement-breakpoint
CREATE INDEX `pipeline_runs_failed` ON `pipeline_runs` (`job_id`) WHERE outcome = 'failed';--> statement-breakpoint
CREATE UNIQUE INDEX `pipeline_runs_key` ON `pipeline_runs` (`source`,`key`);--> statement-breakpoint
CREATE INDEX `pipeline_runs_job` ON `pipeline_runs` (`job_id`,`at`,`key`);--> statement-breakpoint
CREATE INDEX `pipeline_runs_parent` ON `pipeline_runs` (`source`,`parent_key`) WHERE parent_key is not null;--> statement-breakpoint
CREATE TABLE `run_details` (
	`hash` text PRIMARY KEY NOT NULL,
	`details` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `run_tables` (
	`run_id` integer NOT NULL,
	`role` text NOT NULL,
	`name_id` integer NOT NULL,
	PRIMARY KEY(`run_id`, `role`, `name_id`)
);
--> statement-breakpoint
CREATE INDEX `run_tables_name` ON `run_tables` (`name_id`,`role`,`run_id`);--> statement-breakpoint
CREATE TABLE `test_results` (
	`test_id` integer NOT NULL,
	`at` integer NOT NULL,
	`outcome` text NOT NULL,
	`failing_rows` integer,
	PRIMARY KEY(`test_id`, `at`)
);
--> statement-breakpoint
CREATE TABLE `tests` (
	`id` integer PRIMARY KEY NOT NULL,
	`name_id` integer NOT NULL,
	`source` text NOT NULL,
	`key` text NOT NULL,
	`tool` text NOT NULL,
	`name` text NOT NULL,
	`column` text,
	`at` integer NOT NULL,
	`outcome` text NOT NULL,
	`heard_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tests_key` ON `tests` (`name_id`,`source`,`key`);--> statement-breakpoint
CREATE TABLE `asset_changes` (
	`position` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`asset_id` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `asset_changes_assetId_unique` ON `asset_changes` (`asset_id`);--> statement-breakpoint
CREATE TABLE `asset_events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`asset_id` integer NOT NULL,
	`at` integer NOT NULL,
	`event` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `asset_events_asset` ON `asset_events` (`asset_id`);--> statement-breakpoint
CREATE INDEX `asset_events_at` ON `asset_events` (`at`);--> statement-breakpoint
CREATE TABLE `assets` (
	`id` integer PRIMARY KEY NOT NULL,
	`namespace` text NOT NULL,
	`name` text NOT NULL,
	`project` text NOT NULL,
	`dataset` text NOT NULL,
	`short_name` text NOT NULL,
	`dataset_id` integer NOT NULL,
	`family_name` text,
	`first_seen_at` integer NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`status_since` integer NOT NULL,
	`record_id` integer,
	`schema_hash` text,
	`modified_at` integer,
	`row_count` integer,
	`size_bytes` integer,
	`column_count` integer DEFAULT 0 NOT NULL,
	`shard_count` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `assets_name` ON `assets` (`name`,`namespace`);--> statement-breakpoint
CREATE INDEX `assets_short_name` ON `assets` ("short_name" collate nocase);--> statement-breakpoint
CREATE INDEX `assets_dataset` ON `assets` (`dataset_id`,`short_name`);--> statement-breakpoint
CREATE INDEX `assets_family` ON `assets` (`dataset_id`,`family_name`) WHERE family_name is not null;--> statement-breakpoint
CREATE INDEX `assets_datasets` ON `assets` (`kind`,`name`) WHERE kind = 'dataset';--> statement-breakpoint
CREATE INDEX `assets_views` ON `assets` (`id`,`status`,`kind`) WHERE kind in ('view', 'materialized-view');--> statement-breakpoint
CREATE TABLE `change_cursors` (
	`consumer` text PRIMARY KEY NOT NULL,
	`position` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `dataset_totals` (
	`dataset_id` integer NOT NULL,
	`status` text NOT NULL,
	`asset_count` integer NOT NULL,
	`size_bytes` integer NOT NULL,
	PRIMARY KEY(`dataset_id`, `status`)
);
--> statement-breakpoint
CREATE TABLE `foreign_key_targets` (
	`record_id` integer NOT NULL,
	`target` text NOT NULL,
	`asset_id` integer NOT NULL,
	PRIMARY KEY(`record_id`, `target`)
);
--> statement-breakpoint
CREATE INDEX `foreign_key_targets_target` ON `foreign_key_targets` (`target`);--> statement-breakpoint
CREATE TABLE `former_names` (
	`name` text NOT NULL,
	`asset_id` integer NOT NULL,
	`until` integer NOT NULL,
	PRIMARY KEY(`name`, `asset_id`)
);
--> statement-breakpoint
CREATE INDEX `former_names_asset` ON `former_names` (`asset_id`);--> statement-breakpoint
CREATE TABLE `records` (
	`id` integer PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`dataset_id` integer NOT NULL,
	`table_name` text NOT NULL,
	`asset_id` integer NOT NULL,
	`is_declaration` integer DEFAULT false NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`hash` text NOT NULL,
	`version` text,
	`schema_hash` text,
	`column_count` integer NOT NULL,
	`created_at` integer,
	`native_id` text,
	`modified_at` integer,
	`row_count` integer,
	`size_bytes` integer,
	`facts` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `records_name` ON `records` (`source`,`dataset_id`,`table_name`);--> statement-breakpoint
CREATE INDEX `records_asset` ON `records` (`asset_id`,`table_name`);--> statement-breakpoint
CREATE INDEX `records_created` ON `records` (`dataset_id`,`created_at`);--> statement-breakpoint
CREATE INDEX `records_native` ON `records` (`dataset_id`,`native_id`) WHERE native_id is not null;--> statement-breakpoint
CREATE INDEX `records_schema` ON `records` (`schema_hash`);--> statement-breakpoint
CREATE TABLE `schemas` (
	`hash` text PRIMARY KEY NOT NULL,
	`columns` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `size_history` (
	`asset_id` integer NOT NULL,
	`day` text NOT NULL,
	`row_count` integer,
	`size_bytes` integer,
	PRIMARY KEY(`asset_id`, `day`)
);
--> statement-breakpoint
CREATE INDEX `size_history_day` ON `size_history` (`day`);--> statement-breakpoint
CREATE TABLE `dataset_flows` (
	`from_dataset_id` integer NOT NULL,
	`to_dataset_id` integer NOT NULL,
	`edge_count` integer NOT NULL,
	PRIMARY KEY(`from_dataset_id`, `to_dataset_id`)
);
--> statement-breakpoint
CREATE TABLE `derivation_parents` (
	`id` integer PRIMARY KEY NOT NULL,
	`derivation_id` integer NOT NULL,
	`name_id` integer NOT NULL,
	`column_use` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `derivation_parents_up` ON `derivation_parents` (`derivation_id`,`name_id`);--> statement-breakpoint
CREATE INDEX `derivation_parents_down` ON `derivation_parents` (`name_id`,`derivation_id`);--> statement-breakpoint
CREATE TABLE `derivation_texts` (
	`derivation_id` integer PRIMARY KEY NOT NULL,
	`sql` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `derivations` (
	`id` integer PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`origin` text NOT NULL,
	`key` text NOT NULL,
	`target_id` integer NOT NULL,
	`replaces` integer NOT NULL,
	`superseded` integer DEFAULT false NOT NULL,
	`first_seen_at` integer NOT NULL,
	`last_seen_at` integer NOT NULL,
	`hash` text NOT NULL,
	`actor` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `derivations_key` ON `derivations` (`source`,`origin`,`key`,`target_id`);--> statement-breakpoint
CREATE INDEX `derivations_target` ON `derivations` (`target_id`,`superseded`,`last_seen_at`);--> statement-breakpoint
CREATE INDEX `derivations_rebuilds` ON `derivations` (`target_id`,`last_seen_at`) WHERE replaces;--> statement-breakpoint
CREATE INDEX `derivations_age` ON `derivations` (`last_seen_at`) WHERE origin = 'job';--> statement-breakpoint
CREATE TABLE `lineage_names` (
	`id` integer PRIMARY KEY NOT NULL,
	`namespace` text NOT NULL,
	`project` text NOT NULL,
	`dataset` text NOT NULL,
	`table_name` text NOT NULL,
	`place` text NOT NULL,
	`stem` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `lineage_names_name` ON `lineage_names` (`table_name`,`dataset`,`project`,`namespace`);--> statement-breakpoint
CREATE INDEX `lineage_names_stem` ON `lineage_names` (`place`,`stem`);--> statement-breakpoint
CREATE TABLE `lineage_nodes` (
	`name_id` integer NOT NULL,
	`node` integer NOT NULL,
	`schema_hash` text,
	PRIMARY KEY(`name_id`, `node`)
);
--> statement-breakpoint
CREATE INDEX `lineage_nodes_node` ON `lineage_nodes` (`node`,`name_id`);--> statement-breakpoint
CREATE TABLE `lineage_upkeep` (
	`id` integer PRIMARY KEY NOT NULL,
	`ran_at` integer NOT NULL,
	`jobs_since` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `traces` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`pending` integer NOT NULL,
	`gap` text,
	`detail` text
);
--> statement-breakpoint
CREATE INDEX `traces_pending` ON `traces` (`asset_id`) WHERE pending;--> statement-breakpoint
CREATE INDEX `traces_gap` ON `traces` (`gap`) WHERE gap is not null;--> statement-breakpoint
CREATE TABLE `follows` (
	`asset_id` integer NOT NULL,
	`follower` text NOT NULL,
	`since` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `follower`)
);
--> statement-breakpoint
CREATE INDEX `follows_follower` ON `follows` (`follower`,`since`);--> statement-breakpoint
CREATE TABLE `inbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`key` text NOT NULL,
	`recipient` text NOT NULL,
	`at` integer NOT NULL,
	`dataset_ids` text NOT NULL,
	`message` text NOT NULL,
	`read_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `inbox_key` ON `inbox` (`key`,`recipient`);--> statement-breakpoint
CREATE INDEX `inbox_recipient` ON `inbox` (`recipient`,`id`);--> statement-breakpoint
CREATE INDEX `inbox_unread` ON `inbox` (`recipient`) WHERE read_at is null;--> statement-breakpoint
CREATE INDEX `inbox_at` ON `inbox` (`at`);--> statement-breakpoint
CREATE TABLE `outbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`key` text NOT NULL,
	`recipient` text NOT NULL,
	`at` integer NOT NULL,
	`dataset_ids` text NOT NULL,
	`message` text NOT NULL,
	`route` text NOT NULL,
	`status` text NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`due_at` integer NOT NULL,
	`sent_at` integer,
	`problem` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `outbox_key` ON `outbox` (`key`,`route`,`recipient`);--> statement-breakpoint
CREATE INDEX `outbox_status` ON `outbox` (`status`,`due_at`);--> statement-breakpoint
CREATE INDEX `outbox_at` ON `outbox` (`at`);--> statement-breakpoint
CREATE TABLE `definition_calls` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`definition_id` integer NOT NULL,
	`event` text NOT NULL,
	`version` integer NOT NULL,
	`at` integer NOT NULL,
	`status` text NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`due_at` integer NOT NULL,
	`problem` text
);
--> statement-breakpoint
CREATE INDEX `definition_calls_definition` ON `definition_calls` (`definition_id`);--> statement-breakpoint
CREATE INDEX `definition_calls_waiting` ON `definition_calls` (`due_at`) WHERE status = 'waiting';--> statement-breakpoint
CREATE TABLE `definition_measures` (
	`definition_id` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`result` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `definition_versions` (
	`definition_id` integer NOT NULL,
	`version` integer NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	`note` text NOT NULL,
	`content` text NOT NULL,
	`baseline` text NOT NULL,
	PRIMARY KEY(`definition_id`, `version`)
);
--> statement-breakpoint
CREATE TABLE `definitions` (
	`id` integer PRIMARY KEY NOT NULL,
	`source_id` integer NOT NULL,
	`destination_id` integer NOT NULL,
	`version` integer NOT NULL,
	`created_by` text NOT NULL,
	`created_at` integer NOT NULL,
	`retirement` text
);
--> statement-breakpoint
CREATE INDEX `definitions_source` ON `definitions` (`source_id`);--> statement-breakpoint
CREATE INDEX `definitions_destination` ON `definitions` (`destination_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `definitions_active` ON `definitions` (`destination_id`) WHERE retirement is null;--> statement-breakpoint
CREATE TABLE `column_findings` (
	`asset_id` integer NOT NULL,
	`column_key` text NOT NULL,
	`kind` text NOT NULL,
	`path` text NOT NULL,
	`dataset_id` integer NOT NULL,
	`name` text NOT NULL,
	`category` text,
	`dismissed` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `column_key`, `kind`)
);
--> statement-breakpoint
CREATE INDEX `column_findings_list` ON `column_findings` (`kind`,`dismissed`,`name`,`category`,`dataset_id`);--> statement-breakpoint
CREATE TABLE `description_heirs` (
	`asset_id` integer NOT NULL,
	`origin_dataset_id` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `origin_dataset_id`)
);
--> statement-breakpoint
CREATE INDEX `description_heirs_origin` ON `description_heirs` (`origin_dataset_id`);--> statement-breakpoint
CREATE TABLE `dismissals` (
	`asset_id` integer NOT NULL,
	`column_key` text NOT NULL,
	`kind` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `column_key`, `kind`)
);
--> statement-breakpoint
CREATE TABLE `inheritances` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`offer_hash` text NOT NULL,
	`findings_hash` text NOT NULL,
	`claims` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `propagation_premises` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `propagation_queue` (
	`position` integer PRIMARY KEY NOT NULL,
	`asset_id` integer NOT NULL,
	`urgent` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `propagation_queue_assetId_unique` ON `propagation_queue` (`asset_id`);--> statement-breakpoint
CREATE INDEX `propagation_queue_urgent` ON `propagation_queue` (`urgent`);--> statement-breakpoint
CREATE TABLE `search_indexes` (
	`id` text PRIMARY KEY NOT NULL,
	`format` text NOT NULL,
	`ready` integer DEFAULT false NOT NULL,
	`revision` integer DEFAULT 0 NOT NULL,
	`position` integer DEFAULT 0 NOT NULL,
	`meilisearch_position` integer,
	`last_learned_word` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE `unanswered_searches` (
	`query` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`last_day` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `word_vectors` (
	`id` integer PRIMARY KEY NOT NULL,
	`word` text NOT NULL,
	`vector` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `word_vectors_word_unique` ON `word_vectors` (`word`);--> statement-breakpoint
CREATE TABLE `coverage_history` (
	`day` text PRIMARY KEY NOT NULL,
	`described` real NOT NULL,
	`owned` real NOT NULL,
	`columns` real NOT NULL
);
--> statement-breakpoint
CREATE TABLE `holding_totals` (
	`holder` text NOT NULL,
	`dataset_id` integer NOT NULL,
	`assets` integer NOT NULL,
	`reads` integer NOT NULL,
	`undescribed` integer NOT NULL,
	`undescribed_reads` integer NOT NULL,
	`unowned` integer NOT NULL,
	`unowned_reads` integer NOT NULL,
	`columns` integer NOT NULL,
	`undescribed_columns` integer NOT NULL,
	`with_column_gaps` integer NOT NULL,
	`with_source_changes` integer NOT NULL,
	PRIMARY KEY(`holder`, `dataset_id`)
);
--> statement-breakpoint
CREATE TABLE `holdings` (
	`asset_id` integer NOT NULL,
	`holder` text NOT NULL,
	`dataset_id` integer NOT NULL,
	`assets` integer NOT NULL,
	`reads` integer NOT NULL,
	`undescribed` integer NOT NULL,
	`unowned` integer NOT NULL,
	`columns` integer NOT NULL,
	`undescribed_columns` integer NOT NULL,
	`source_changes` integer NOT NULL,
	PRIMARY KEY(`asset_id`, `holder`)
);
--> statement-breakpoint
CREATE INDEX `holdings_all` ON `holdings` (`holder`,`reads`,`asset_id`);--> statement-breakpoint
CREATE INDEX `holdings_undescribed` ON `holdings` (`holder`,`reads`,`asset_id`) WHERE undescribed > 0;--> statement-breakpoint
CREATE INDEX `holdings_columns` ON `holdings` (`holder`,`reads`,`asset_id`) WHERE undescribed_columns > 0;--> statement-breakpoint
CREATE INDEX `holdings_changed` ON `holdings` (`holder`,`reads`,`asset_id`) WHERE source_changes > 0;--> statement-breakpoint
CREATE TABLE `owner_labels` (
	`key` text NOT NULL,
	`value` text NOT NULL,
	`owner` text NOT NULL,
	PRIMARY KEY(`key`, `value`)
);
--> statement-breakpoint
CREATE TABLE `usage_activity` (
	`day_id` integer NOT NULL,
	`pattern_id` integer NOT NULL,
	`reader_id` integer NOT NULL,
	`runs` integer NOT NULL,
	`last_at` integer NOT NULL,
	`bytes_billed` integer,
	`slot_ms` integer,
	PRIMARY KEY(`day_id`, `pattern_id`, `reader_id`)
);
--> statement-breakpoint
CREATE INDEX `usage_activity_pattern` ON `usage_activity` (`pattern_id`,`last_at`,`reader_id`,`runs`);--> statement-breakpoint
CREATE TABLE `usage_coverage` (
	`log` text NOT NULL,
	`project` text NOT NULL,
	`location` text NOT NULL,
	`from` integer NOT NULL,
	`to` integer NOT NULL,
	PRIMARY KEY(`log`, `project`, `location`, `from`)
);
--> statement-breakpoint
CREATE TABLE `usage_days` (
	`id` integer PRIMARY KEY NOT NULL,
	`day` text NOT NULL,
	`project` text NOT NULL,
	`location` text NOT NULL,
	`log` text NOT NULL,
	`job_count` integer NOT NULL,
	`first_at` integer NOT NULL,
	`last_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `usage_days_key` ON `usage_days` (`day`,`project`,`location`,`log`);--> statement-breakpoint
CREATE TABLE `usage_first_seen` (
	`name_id` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `usage_joins` (
	`pattern_id` integer NOT NULL,
	`name_id` integer NOT NULL,
	`other_name_id` integer NOT NULL,
	`keys` text NOT NULL,
	PRIMARY KEY(`pattern_id`, `name_id`, `other_name_id`)
);
--> statement-breakpoint
CREATE TABLE `usage_patterns` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`kind` text NOT NULL,
	`outcome` text NOT NULL,
	`query_id` integer,
	`target_id` integer,
	`incomplete` integer NOT NULL,
	`through` text,
	`strays` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `usage_patterns_hash_unique` ON `usage_patterns` (`hash`);--> statement-breakpoint
CREATE INDEX `usage_patterns_target` ON `usage_patterns` (`target_id`);--> statement-breakpoint
CREATE INDEX `usage_patterns_query` ON `usage_patterns` (`query_id`);--> statement-breakpoint
CREATE INDEX `usage_patterns_strays` ON `usage_patterns` (`id`) WHERE strays is not null;--> statement-breakpoint
CREATE TABLE `usage_queries` (
	`id` integer PRIMARY KEY NOT NULL,
	`shape` text NOT NULL,
	`sql` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `usage_queries_shape_unique` ON `usage_queries` (`shape`);--> statement-breakpoint
CREATE TABLE `usage_readers` (
	`id` integer PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`kind` text NOT NULL,
	`tool` text NOT NULL,
	`origin` text NOT NULL,
	`trigger` text NOT NULL,
	`last_seen_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `usage_readers_identity` ON `usage_readers` (`account`,`kind`,`tool`,`origin`,`trigger`);--> statement-breakpoint
CREATE TABLE `usage_reads` (
	`pattern_id` integer NOT NULL,
	`name_id` integer NOT NULL,
	`route` integer NOT NULL,
	`unexplained` integer NOT NULL,
	`columns` text NOT NULL,
	PRIMARY KEY(`pattern_id`, `name_id`)
);
--> statement-breakpoint
CREATE INDEX `usage_reads_name` ON `usage_reads` (`name_id`,`pattern_id`);--> statement-breakpoint
CREATE TABLE `usage_sources` (
	`source` text PRIMARY KEY NOT NULL,
	`projects` text NOT NULL,
	`version` text
);
--> statement-breakpoint
CREATE TABLE `usage_totals` (
	`asset_id` integer PRIMARY KEY NOT NULL,
	`reads` integer NOT NULL,
	`readers` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `usage_totals_rank` ON `usage_totals` (`readers`,`reads`);--> statement-breakpoint
CREATE TABLE `description_writes` (
	`id` integer PRIMARY KEY NOT NULL,
	`asset_id` integer NOT NULL,
	`source` text NOT NULL,
	`target` text NOT NULL,
	`column` text,
	`before` text,
	`after` text NOT NULL,
	`outcome` text NOT NULL,
	`detail` text,
	`author` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `description_writes_asset` ON `description_writes` (`asset_id`);--> statement-breakpoint
CREATE TABLE `own_modifications` (
	`target` text NOT NULL,
	`stamped_at` integer NOT NULL,
	`modified_at` integer NOT NULL,
	PRIMARY KEY(`target`, `stamped_at`)
);
