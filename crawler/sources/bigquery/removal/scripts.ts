// Names and text enter these scripts only through quoteName and quoteString.

import { isView } from "#catalog/model/facts.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { quoteString } from "#catalog/model/quoting.ts";
import { archiveOf, type PlannedDrop } from "#catalog/model/removal.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { HOUR } from "#catalog/util/time.ts";
import { regionView, timestamp } from "../api/query.ts";
import {
  createDefinitions,
  keywordOf,
  SCRIPT_VARIABLES,
  savedStatements,
  tryAndSave,
} from "./script-backup.ts";
import { cloneStatement, schemaView, sqlName } from "./statements.ts";

// What a drop script asks of the job log itself, since it runs some time after its plan.

/** Keeps the script's own reads from counting as use. */
const SCRIPT_LABEL = "helios:cleanup";

const literally = (name: string) => name.replace(/[^\p{L}\p{M}\p{N}_ ]/gu, ".");

/** Matches `dataset.table` however it is quoted, and the bare name, which a default dataset may complete. */
function patternOf(dataset: string, tables: string[]): string {
  return `(?i)([^.\\w\`]|\\b${literally(dataset)}\`?\\s*\\.)\`?(${tables.map(literally).join("|")})(\\W|$)`;
}

/** BigQuery may answer a query from a materialized view that the query does not name. */
const WITH_CHOSEN_VIEWS = `ARRAY_CONCAT(referenced_tables, ARRAY(
      SELECT AS STRUCT table_reference.project_id, table_reference.dataset_id, table_reference.table_id
      FROM UNNEST(materialized_view_statistics.materialized_view) WHERE chosen)) AS referenced_tables`;

/** A condition that holds while no job that the plan could not see has read one of an asset's `tables`. */
export function stillUnread(tables: PlannedDrop[]): string {
  const { ref, facts, location, observed } = tables[0] as PlannedDrop;
  const names = tables.map((table) => table.ref.table);
  const isLate = `creation_time >= ${timestamp(observed.until)}
      AND statement_type IS DISTINCT FROM 'SCRIPT'
      AND NOT EXISTS (SELECT 1 FROM UNNEST(labels) AS label WHERE label.key = 'helios')`;
  const listed = facts.kind === "materialized-view" ? WITH_CHOSEN_VIEWS : "referenced_tables";
  const logs = observed.projects.map(
    (project) => `SELECT ${listed}, query, job_type, creation_time
    FROM ${regionView(project, location, "JOBS")}
    WHERE ${isLate}`,
  );
  // Other projects' copies and extracts are left out, as they are from verdicts.
  if (observed.hasOrganizationLog) {
    logs.push(`SELECT ${listed}, '', job_type, creation_time
    FROM ${regionView(ref.project, location, "JOBS_BY_ORGANIZATION")}
    WHERE ${isLate} AND job_type = 'QUERY'`);
  }
  // The log lists no views, and no tables for a query that failed or is still running.
  const isUnlisted = isView(facts.kind) ? "" : "IFNULL(ARRAY_LENGTH(referenced_tables), 0) = 0 AND ";
  const pattern = patternOf(ref.dataset, names);

  // The log never names the source of a copy or extract, so those block a drop only for the hour that `apply` allows
  // any job.
  return `NOT EXISTS (SELECT 1 FROM (
    ${logs.join("\n    UNION ALL ")})
  WHERE EXISTS (
      SELECT 1 FROM UNNEST(referenced_tables) AS listed, UNNEST([${names.map(quoteString).join(", ")}]) AS dropped
      WHERE listed.project_id = ${quoteString(ref.project)} AND LOWER(listed.dataset_id) = LOWER(${quoteString(ref.dataset)})
        AND IF(ENDS_WITH(listed.table_id, '*'), STARTS_WITH(dropped, RTRIM(listed.table_id, '*')),
          LOWER(dropped) = LOWER(REGEXP_EXTRACT(listed.table_id, '^[^$@]*'))))
    OR (${isUnlisted}REGEXP_CONTAINS(query, ${quoteString(pattern)}) AND STRPOS(query, ${quoteString(SCRIPT_LABEL)}) = 0)
    OR (job_type IN ('COPY', 'EXTRACT') AND creation_time >= ${timestamp(observed.until + HOUR)}))`;
}

type Group = [PlannedDrop, ...PlannedDrop[]];

const LABEL = `SET @@query_label = ${quoteString(SCRIPT_LABEL)};`;
/** BigQuery refuses a longer one. */
const MAX_BYTES = 1_000_000;
const PLAN_AGAIN = "Make a new one with: helios cleanup plan";

const assert = (condition: string, message: string) => `ASSERT ${condition}\n  AS ${quoteString(message)};`;
const isListed = (ref: TableRef, view: string, condition = "") =>
  `EXISTS (SELECT 1 FROM ${schemaView(ref, view)} WHERE table_name = ${quoteString(ref.table)}${condition && ` AND ${condition}`})`;
const groupsOf = (drops: PlannedDrop[], keyOf: (drop: PlannedDrop) => string) =>
  [...groupBy(drops.map((drop) => [keyOf(drop), drop] as const)).values()] as Group[];

/** Sets aside the assets for which a script has no room, with what they depend on. */
export function fitIntoScripts(drops: PlannedDrop[], now: number) {
  const bytesFor = (tables: Group) => Buffer.byteLength(dropScript(tables, now));
  const leftOut = new Map<string, string>();
  for (const here of groupsOf(drops, ({ location }) => location)) {
    if (bytesFor(here) <= MAX_BYTES) continue;
    let room = MAX_BYTES;
    for (const tables of groupsOf(here, ({ asset }) => asset)) {
      // An asset takes no more room among others than in a script of its own.
      const [{ asset, dependants }, bytes] = [tables[0], bytesFor(tables)];
      if (bytes > MAX_BYTES) leftOut.set(asset, 'It is too large for a script. Use "helios cleanup apply".');
      else if (bytes > room) leftOut.set(asset, "The script is full. Make a new plan once it has run.");
      else if (dependants.some((name) => leftOut.has(name)))
        leftOut.set(asset, "What depends on it is left out.");
      else room -= bytes;
    }
  }
  return {
    drops: drops.filter(({ asset }) => !leftOut.has(asset)),
    leftOut: [...leftOut].map(([name, problem]) => ({ name, problem })),
  };
}

/** A pair of scripts for each location, since one script cannot span regions. `drops` are dependants first. */
export function scriptsFor(drops: PlannedDrop[], now: number) {
  return groupsOf(drops, ({ location }) => location).map((here) => {
    const { location } = here[0];
    return { location, drop: dropScript(here, now), restore: restoreScript(here, location) };
  });
}

/** Everything is backed up before anything is dropped, since a view's restore can be tried only while its tables stand. */
function dropScript(drops: Group, now: number): string {
  const { location } = drops[0];
  return paragraphs([
    `-- Run this as one script in ${quoteString(location)}. Keep the restore script that came with it.`,
    SCRIPT_VARIABLES,
    LABEL,
    // SQL cannot check the audit log again.
    assert(
      `CURRENT_TIMESTAMP() < ${timestamp(now + HOUR)}`,
      `This script is over an hour old. ${PLAN_AGAIN}`,
    ),
    ...groupsOf(drops, ({ ref }) => `${ref.project}.${ref.dataset}`).map(([drop]) => requireNoReplica(drop)),
    ...groupsOf(drops, ({ ref }) => ref.project).flatMap(([{ ref }]) => prepareArchive(ref, location)),
    ...drops.flatMap((drop) => takeSnapshot(drop, now)),
    ...groupsOf(drops, ({ ref, facts }) => `${ref.project}.${ref.dataset} ${facts.kind}`).map(tryAndSave),
    ...groupsOf(drops, ({ asset }) => asset).map((tables) => dropAsset(tables, now)),
    `IF ARRAY_LENGTH(kept) > 0 THEN
  RAISE USING MESSAGE = CONCAT('The rest is dropped, but these stay, with what they depend on. ', ARRAY_TO_STRING(reasons, ' '));
END IF;`,
  ]);
}

/** A replica's reads are logged in its own region, and another tool's export may not tell of it. */
function requireNoReplica({ ref: { project, dataset }, location }: PlannedDrop): string {
  return assert(
    `NOT EXISTS (SELECT 1 FROM ${regionView(project, location, "SCHEMATA_REPLICAS")}
  WHERE schema_name = ${quoteString(dataset)} AND LOWER(location) != ${quoteString(location.toLowerCase())})`,
    `Nothing was dropped. ${fullName({ project, dataset })} has a replica, whose reads were not seen. An export must note it as helios#replicas.`,
  );
}

/**
 * BigQuery opens a new dataset to the project's viewers and editors, who may have had no access to the table.
 * REVOKE has no name for them, so a person has to take them off, once.
 */
function prepareArchive(ref: TableRef, location: string): string[] {
  const archive = archiveOf(ref, location);
  const lacks = (view: string, condition: string) =>
    `NOT EXISTS (SELECT 1 FROM ${regionView(archive.project, location, view)} WHERE ${condition})`;
  const isOpen = `object_name = ${quoteString(archive.dataset)} AND REGEXP_CONTAINS(grantee, 'project(Viewer|Editor|Reader|Writer)')`;
  return [
    `CREATE SCHEMA IF NOT EXISTS ${sqlName(archive)} OPTIONS (location = ${quoteString(location)});`,
    assert(
      lacks("OBJECT_PRIVILEGES", isOpen),
      `Nothing was dropped. Take the project's viewers and editors off the access list of ${fullName(archive)}, and run this again.`,
    ),
    assert(
      lacks(
        "SCHEMATA_OPTIONS",
        `schema_name = ${quoteString(archive.dataset)} AND option_name IN ('default_table_expiration_days', 'default_partition_expiration_days')`,
      ),
      `${fullName(archive)} has a default expiration, which would delete backups early.`,
    ),
    createDefinitions(ref, location),
  ];
}

/** A snapshot from an interrupted run is replaced, but only while its source table still exists. */
function takeSnapshot({ ref, snapshot, expiresAt }: PlannedDrop, now: number): string[] {
  if (!snapshot) return [];
  return [
    `${assert(isListed(ref, "TABLES", `creation_time < ${timestamp(now)}`), `${fullName(ref)} is gone, or newer than this script.`)}
DROP SNAPSHOT TABLE IF EXISTS ${sqlName(snapshot)};
${cloneStatement("SNAPSHOT TABLE", ref, snapshot, [`expiration_timestamp = ${timestamp(expiresAt)}`])};`,
  ];
}

function isUnchanged({ ref, facts, snapshot }: PlannedDrop, now: number): string {
  if (snapshot) return `NOT ${isListed(ref, "PARTITIONS", `last_modified_time >= ${timestamp(now)}`)}`;
  if (facts.kind !== "view") return isListed(ref, "TABLES", `creation_time < ${timestamp(now)}`);
  return isListed(ref, "VIEWS", `TRIM(view_definition) = TRIM(${quoteString(facts.view?.sql ?? "")})`);
}

/** A family is dropped whole or not at all. An asset that stays also keeps what it depends on. */
function dropAsset(tables: Group, now: number): string {
  const { asset, dependants } = tables[0];
  return `IF EXISTS (SELECT 1 FROM UNNEST(kept) AS asset WHERE asset IN (${[asset, ...dependants].map(quoteString).join(", ")})) THEN
SET kept = ARRAY_CONCAT(kept, [${quoteString(asset)}]);
ELSE
${[
  ...tables.map((table) =>
    assert(isUnchanged(table, now), `${fullName(table.ref)} has changed since this script was made.`),
  ),
  assert(stillUnread(tables), `${asset} may have been read since this script was made. ${PLAN_AGAIN}`),
  ...tables.map(({ ref, facts }) => `DROP ${keywordOf(facts.kind)} ${sqlName(ref)};`),
].join("\n")}
END IF;`;
}

function restoreScript(drops: PlannedDrop[], location: string): string {
  return paragraphs([
    `-- Run all of this in ${quoteString(location)}, or only the blocks for what you want back. It skips any name that exists.
-- It stops at a table that differs from what was saved, and says how. Run it again to go on with the next.`,
    LABEL,
    ...drops.toReversed().map(
      ({ ref, snapshot }) => `IF NOT ${isListed(ref, "TABLES")} THEN
  FOR step IN (SELECT statement FROM UNNEST(IFNULL((
    ${savedStatements(ref, location, snapshot)}), ["SELECT ERROR('No drop script has saved this table.')"]))
    AS statement WITH OFFSET AS position ORDER BY position) DO
    EXECUTE IMMEDIATE step.statement;
  END FOR;
END IF;`,
    ),
  ]);
}

const paragraphs = (parts: string[]) => `${parts.join("\n\n")}\n`;
