// What would be written for one asset. It asks no source: the catalog knows what each last said.
import { hash as digest } from "node:crypto";
import { and, desc, eq, ne } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { Facts } from "#catalog/model/facts.ts";
import { fullName, type Ref } from "#catalog/model/names.ts";
import type { DescriptionChange, DescriptionWriter, DescriptionWriters } from "#catalog/model/write-back.ts";
import {
  type Catalog,
  columnKeyFor,
  columnsOfSchema,
  crawledFacts,
  curatedColumns,
  lastFinishedRun,
  type Stored,
  storedValue,
} from "#catalog/store";
import { inListParam, listOf, param, preparedFor, unindexed } from "#db/queries.ts";
import { records } from "#db/schema/inventory.ts";
import { descriptionWrites } from "#db/schema/write-back.ts";

export interface PlannedChange extends DescriptionChange {
  /** Why it will not be written. */
  held: string | null;
}

export interface WritePlan {
  source: string;
  writer: DescriptionWriter;
  ref: Ref;
  changes: PlannedChange[];
  /** Differs as soon as anything else would be written or overwritten. */
  fingerprint: string;
}

type Attempt = typeof descriptionWrites.$inferSelect;

const CHANGED_AT_SOURCE =
  "Someone changed this in the warehouse after it was edited here. After a crawl, the asset's page shows both texts to choose from.";

const statements = preparedFor((db) => ({
  newestRecord: db
    .select()
    .from(records)
    .where(
      and(
        eq(records.assetId, param("id")),
        eq(records.status, "present"),
        inListParam(unindexed(records.source), "sources"),
      ),
    )
    .orderBy(desc(records.tableName)),
  attempts: db
    .select()
    .from(descriptionWrites)
    .where(and(eq(descriptionWrites.assetId, param("id")), ne(descriptionWrites.outcome, "failed")))
    .orderBy(descriptionWrites.id),
}));

export const fingerprintOf = (value: unknown): string => digest("sha256", JSON.stringify(value)).slice(0, 16);

/** Undefined where nothing differs. A family's descriptions go to its newest shard, whose schema it shows. */
export function writePlanFor(
  catalog: Catalog,
  writers: DescriptionWriters,
  asset: Asset,
): WritePlan | undefined {
  const { id, namespace, project, dataset } = asset;
  const record = statements(catalog.db).newestRecord.get({
    id,
    sources: listOf(writers.keys()),
  });
  const writer = record && writers.get(record.source);
  if (!record || !writer || record.kind === "routine") return undefined;
  const ref = { namespace, project, dataset, table: record.tableName || undefined };
  const target = { kind: record.kind, isLinked: Boolean(crawledFacts(catalog, asset.datasetId).linkedFrom) };
  const past = pastWrites(catalog, id, record.source, fullName(ref));

  function changeOf(
    column: string | null,
    crawled?: string,
    edited?: Stored<"description">,
  ): PlannedChange[] {
    if (!edited?.value) return [];
    const change = { column, before: past.textOf(column, crawled ?? null), after: edited.value };
    const { before, after } = change;
    if (before === after) return [];
    const isDisputed = before !== null && before !== edited.sourceText && !past.wrote(column, before);
    return [
      { ...change, held: isDisputed ? CHANGED_AT_SOURCE : (writer?.objection(change, target) ?? null) },
    ];
  }

  const own = storedValue(catalog, { assetId: id, column: "", field: "description" });
  const curated = curatedColumns(catalog, id);
  const columns = curated ? columnsOfSchema(catalog, record.schemaHash) : [];
  const changes = [
    ...changeOf(null, (record.facts as Facts).description, own),
    ...columns.flatMap(({ path, description }) => changeOf(path, description, curated?.(path)?.description)),
  ];
  if (changes.length === 0) return undefined;
  return { source: record.source, writer, ref, changes, fingerprint: fingerprintOf([ref, changes]) };
}

function pastWrites(catalog: Catalog, assetId: number, source: string, target: string) {
  const attempts = statements(catalog.db).attempts.all({ id: assetId });
  const crawledAt = attempts.length > 0 ? (lastFinishedRun(catalog, source)?.startedAt ?? 0) : 0;
  const columnKey = columnKeyFor(catalog, assetId);
  const keyOf = (column: string | null) => columnKey(column ?? "");
  const sinceCrawl = new Map<string, Attempt>();
  const written = new Set<string>();
  for (const attempt of attempts) {
    if (attempt.target === target && attempt.at >= crawledAt) sinceCrawl.set(keyOf(attempt.column), attempt);
    if (attempt.outcome !== "conflict") written.add(`${keyOf(attempt.column)}\n${attempt.after}`);
  }
  return {
    wrote: (column: string | null, text: string) => written.has(`${keyOf(column)}\n${text}`),
    /** Until the next crawl, what Helios last wrote is newer than what was crawled. */
    textOf(column: string | null, crawled: string | null): string | null {
      const attempt = sinceCrawl.get(keyOf(column));
      if (!attempt) return crawled;
      return attempt.outcome === "conflict" ? attempt.detail : attempt.after;
    },
  };
}
