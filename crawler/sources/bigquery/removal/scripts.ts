// Names and text enter these scripts only through quoteName and quoteString.

import type { TableFacts } from "#catalog/model/facts.ts";
import { groupBy } from "#catalog/model/group-by.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { quoteName, quoteString } from "#catalog/model/quoting.ts";
import type { PlannedDrop } from "#catalog/model/removal.ts";
import { DAY } from "#catalog/model/time.ts";
import { regionView } from "../api/query.ts";

// Keeps the script's own reads from counting as use.
const LABEL = "SET @@query_label = 'helios:cleanup';";

const name = (ref: Omit<TableRef, "table"> & { table?: string }) => quoteName(fullName(ref));
const timestamp = (time: number) => `TIMESTAMP ${quoteString(new Date(time).toISOString())}`;
const assert = (condition: string, message: string) => `ASSERT ${condition}\n  AS ${quoteString(message)};`;

/** A pair of scripts for each location, since one script cannot span regions. `drops` are dependants first. */
export function scriptsFor(drops: PlannedDrop[], now: number) {
  return [...new Set(drops.map(({ location }) => location))].map((location) => {
    const here = drops.filter((drop) => drop.location === location);
    return { location, drop: dropScript(here, location, now), restore: restoreScript(here, location, now) };
  });
}

function dropScript(drops: PlannedDrop[], location: string, now: number): string {
  const archives = new Map(
    drops.flatMap(({ snapshot }) => (snapshot ? [[snapshot.project, snapshot] as const] : [])),
  );
  const assets = groupBy(drops.map((drop) => [drop.asset, drop] as const));

  return paragraphs([
    `-- Run this as one script in ${quoteString(location)}. Keep the restore script that came with it.`,
    LABEL,
    assert(
      `CURRENT_TIMESTAMP() < ${timestamp(now + DAY)}`,
      "This script is over a day old. Make a new one with: helios cleanup plan",
    ),
    ...[...archives.values()].flatMap((snapshot) => archiveChecks(snapshot, location)),
    // A family goes whole: no shard is dropped until every one is backed up.
    ...[...assets.values()].flatMap((tables) => [
      ...tables.flatMap(backUp),
      ...tables.map(({ ref, snapshot }) => `DROP ${snapshot ? "TABLE" : "VIEW"} ${name(ref)};`),
    ]),
  ]);
}

/** The script does not create the archive, because SQL would open it to all the project's viewers. */
function archiveChecks({ project, dataset }: TableRef, location: string): string[] {
  const exists = (view: string, condition = "") =>
    `EXISTS (SELECT 1 FROM ${regionView(project, location, view)} WHERE schema_name = ${quoteString(dataset)}${condition})`;
  return [
    assert(
      exists("SCHEMATA"),
      `Create the dataset ${project}.${dataset} in ${location} first, with no default expiration, and take the project's viewers and editors off its access list.`,
    ),
    assert(
      `NOT ${exists("SCHEMATA_OPTIONS", " AND option_name IN ('default_table_expiration_days', 'default_partition_expiration_days')")}`,
      `${project}.${dataset} has a default expiration, which would delete backups early.`,
    ),
  ];
}

function backUp({ ref, facts, snapshot, expiresAt }: PlannedDrop): string[] {
  if (!snapshot) {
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
  const isSnapshot = `EXISTS (SELECT 1 FROM ${name({ ...snapshot, table: undefined })}.INFORMATION_SCHEMA.TABLES WHERE table_name = ${quoteString(snapshot.table)} AND table_type = 'SNAPSHOT')`;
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
    `-- Run all of this in ${quoteString(location)}, or only the statements for what you want back.\n-- Grants on single tables are not put back.`,
    LABEL,
    ...drops.toReversed().map(({ ref, facts, snapshot }) => {
      const options = `OPTIONS (${optionsOf(facts, now).join(", ")})`;
      if (snapshot)
        return `CREATE TABLE ${name(ref)} CLONE ${name(snapshot)};\nALTER TABLE ${name(ref)} SET ${options};`;
      // As a string, so that nothing in the view's text can end the statement.
      return `EXECUTE IMMEDIATE ${quoteString(`CREATE VIEW ${name(ref)} ${options} AS\n${facts.view?.sql}`)};`;
    }),
  ]);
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
