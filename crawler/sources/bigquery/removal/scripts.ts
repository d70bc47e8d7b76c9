// Names and text enter these scripts only through quoteName and quoteString.

import type { TableFacts } from "#catalog/model/facts.ts";
import { groupBy } from "#catalog/model/group-by.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { quoteName, quoteString } from "#catalog/model/quoting.ts";
import { type PlannedDrop, snapshotRefFor } from "#catalog/model/removal.ts";
import { DAY } from "#catalog/model/time.ts";
import { regionView, timestamp } from "../api/query.ts";
import { SCRIPT_LABEL, stillUnread } from "./late-reads.ts";

const LABEL = `SET @@query_label = ${quoteString(SCRIPT_LABEL)};`;

const name = (ref: Omit<TableRef, "table"> & { table?: string }) => quoteName(fullName(ref));
const assert = (condition: string, message: string) => `ASSERT ${condition}\n  AS ${quoteString(message)};`;
const listing = (ref: TableRef, condition = "") =>
  `FROM ${name({ ...ref, table: undefined })}.INFORMATION_SCHEMA.TABLES WHERE table_name = ${quoteString(ref.table)}${condition}`;

/** The kind in SQL's words. */
const keywordOf = ({ kind }: TableFacts) =>
  kind === "external" ? "EXTERNAL TABLE" : kind.replace("-", " ").toUpperCase();

/** A table's snapshot, or the table that keeps the DDL of a materialized view or external table. A view needs neither. */
const archivedAs = ({ ref, facts, location, snapshot }: PlannedDrop): TableRef | undefined =>
  snapshot ?? (facts.kind === "view" ? undefined : snapshotRefFor(ref, location, facts.modifiedAt));

/** A pair of scripts for each location, since one script cannot span regions. `drops` are dependants first. */
export function scriptsFor(drops: PlannedDrop[], now: number) {
  return [...new Set(drops.map(({ location }) => location))].map((location) => {
    const here = drops.filter((drop) => drop.location === location);
    return { location, drop: dropScript(here, location, now), restore: restoreScript(here, location, now) };
  });
}

function dropScript(drops: PlannedDrop[], location: string, now: number): string {
  const archives = new Map(
    drops.flatMap((drop) => archivedAs(drop) ?? []).map((backup) => [backup.project, backup]),
  );
  const assets = groupBy(drops.map((drop) => [drop.asset, drop] as const));

  return paragraphs([
    `-- Run this as one script in ${quoteString(location)}. Keep the restore script that came with it.`,
    LABEL,
    assert(
      `CURRENT_TIMESTAMP() < ${timestamp(now + DAY)}`,
      "This script is over a day old. Make a new one with: helios cleanup plan",
    ),
    ...[...archives.values()].flatMap((backup) => prepareArchive(backup, location)),
    // A family goes whole: no shard is dropped until every one is backed up.
    ...[...assets].flatMap(([asset, tables]) => [
      ...tables.flatMap(backUp),
      assert(
        stillUnread(tables),
        `${asset} may have been read since this script was made. Make a new one with: helios cleanup plan`,
      ),
      ...tables.map(({ ref, facts }) => `DROP ${keywordOf(facts)} ${name(ref)};`),
    ]),
  ]);
}

/** BigQuery opens a new dataset to the project's viewers and editors, who may have had no access to the table. */
function prepareArchive({ namespace, project, dataset }: TableRef, location: string): string[] {
  const archive = name({ namespace, project, dataset });
  const lacks = (view: string, condition: string) =>
    `NOT EXISTS (SELECT 1 FROM ${regionView(project, location, view)} WHERE ${condition})`;
  const isOpen = `object_name = ${quoteString(dataset)} AND REGEXP_CONTAINS(grantee, 'project(Viewer|Editor|Reader|Writer)')`;
  const revoke = (role: string, group: string) =>
    `  REVOKE ${quoteName(`roles/bigquery.${role}`)} ON SCHEMA ${archive} FROM ${quoteString(`${group}:${project}`)};`;
  return [
    [
      `IF ${lacks("SCHEMATA", `schema_name = ${quoteString(dataset)}`)} THEN`,
      `  CREATE SCHEMA ${archive} OPTIONS (location = ${quoteString(location)});`,
      revoke("dataViewer", "projectViewer"),
      revoke("dataEditor", "projectEditor"),
      "END IF;",
    ].join("\n"),
    assert(
      lacks("OBJECT_PRIVILEGES", isOpen),
      `Take the project's viewers and editors off the access list of ${project}.${dataset}, and run this again.`,
    ),
    assert(
      lacks(
        "SCHEMATA_OPTIONS",
        `schema_name = ${quoteString(dataset)} AND option_name IN ('default_table_expiration_days', 'default_partition_expiration_days')`,
      ),
      `${project}.${dataset} has a default expiration, which would delete backups early.`,
    ),
  ];
}

function backUp(drop: PlannedDrop): string[] {
  const { ref, facts, snapshot, expiresAt } = drop;
  const archived = archivedAs(drop);
  if (!archived) {
    // The restore script holds a view's only backup.
    const views = `${name({ ...ref, table: undefined })}.INFORMATION_SCHEMA.VIEWS`;
    const isSame = `table_name = ${quoteString(ref.table)} AND TRIM(view_definition) = TRIM(${quoteString(facts.view?.sql ?? "")})`;
    return [
      assert(
        `EXISTS (SELECT 1 FROM ${views} WHERE ${isSame})`,
        `${fullName(ref)} has changed since this script was made.`,
      ),
    ];
  }
  if (!snapshot) {
    return [
      `CREATE TABLE IF NOT EXISTS ${name(archived)} AS\n  SELECT ddl ${listing(ref)};`,
      assert(
        `(SELECT ddl FROM ${name(archived)}) = (SELECT ddl ${listing(ref)})`,
        `The definition of ${fullName(ref)} could not be saved.`,
      ),
    ];
  }
  const isSnapshot = `EXISTS (SELECT 1 ${listing(snapshot, " AND table_type = 'SNAPSHOT'")})`;
  const rowsIn = (table: TableRef) => `(SELECT COUNT(*) FROM ${name(table)})`;
  // BigQuery refuses to count the rows of a table that requires a partition filter.
  const sameRows = facts.partitioning?.filterRequired ? "" : `\n  AND ${rowsIn(snapshot)} = ${rowsIn(ref)}`;
  return [
    `CREATE SNAPSHOT TABLE ${name(snapshot)}\n  CLONE ${name(ref)}\n  OPTIONS (expiration_timestamp = ${timestamp(expiresAt)});`,
    assert(isSnapshot + sameRows, `The snapshot of ${fullName(ref)} is missing or incomplete.`),
  ];
}

function restoreScript(drops: PlannedDrop[], location: string, now: number): string {
  return paragraphs([
    `-- Run all of this in ${quoteString(location)}, or only the statements for what you want back.\n-- It skips any name that exists. Grants on single tables are not put back.`,
    LABEL,
    // A drop script that stopped half way has left some tables in place.
    ...drops
      .toReversed()
      .map(
        (drop) =>
          `IF NOT EXISTS (SELECT 1 ${listing(drop.ref)}) THEN\n  ${putBack(drop, now).join("\n  ")}\nEND IF;`,
      ),
  ]);
}

function putBack(drop: PlannedDrop, now: number): string[] {
  const { ref, facts, snapshot } = drop;
  const options = `OPTIONS (${optionsOf(facts, now).join(", ")})`;
  if (snapshot)
    return [`CREATE TABLE ${name(ref)} CLONE ${name(snapshot)};`, `ALTER TABLE ${name(ref)} SET ${options};`];
  const archived = archivedAs(drop);
  if (archived) return [`EXECUTE IMMEDIATE (SELECT ddl FROM ${name(archived)});`];
  // As a string, so that nothing in the view's text can end the statement.
  return [`EXECUTE IMMEDIATE ${quoteString(`CREATE VIEW ${name(ref)} ${options} AS\n${facts.view?.sql}`)};`];
}

function optionsOf(
  { description, title, labels = {}, expiresAt = 0, partitioning }: TableFacts,
  now: number,
): string[] {
  const pairs = Object.entries(labels).map((pair) => `(${pair.map(quoteString).join(", ")})`);
  return [
    `expiration_timestamp = ${expiresAt > now ? timestamp(expiresAt) : "NULL"}`,
    description && `description = ${quoteString(description)}`,
    title && `friendly_name = ${quoteString(title)}`,
    pairs.length > 0 && `labels = [${pairs.join(", ")}]`,
    partitioning?.expiresAfterMs && `partition_expiration_days = ${partitioning.expiresAfterMs / DAY}`,
  ].flatMap((option) => option || []);
}

const paragraphs = (parts: string[]) => `${parts.join("\n\n")}\n`;
