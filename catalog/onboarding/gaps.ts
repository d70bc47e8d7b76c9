// Compares a destination in the warehouse with its definition and its source.

import { eq } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { fitsType, spellType } from "#catalog/model/column-types.ts";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { Measurement } from "#catalog/model/source.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { type Catalog, crawledColumns, isOnlyDeclared } from "#catalog/store";
import { formatDuration, formatNumber } from "#catalog/util/format.ts";
import { HOUR, MINUTE } from "#catalog/util/time.ts";
import { upsert } from "#db/queries.ts";
import { definitionMeasures } from "#db/schema/onboarding.ts";
import { write } from "#db/write.ts";
import { type Definition, definitionById, endsOf } from "./store.ts";

export type Measured =
  | { problem: string }
  | {
      source: Measurement;
      destination: Partial<Measurement>;
      /** The warehouse's rows were not read, so its `newestAt` is the time of the last write. */
      fromMetadata: boolean;
    };

interface Gap {
  kind: "absent" | "columns" | "rows" | "newest" | "unmeasured";
  message: string;
}

/** Drops the result if the definition has changed while it was being measured. */
export function storeMeasure(catalog: Catalog, { id, version }: Definition, result: Measured): Promise<void> {
  const row = { definitionId: id, at: catalog.now(), result };
  return write(catalog.db, () => {
    if (definitionById(catalog, id)?.version !== version) return;
    upsert(catalog.db, definitionMeasures, ["definitionId"], row);
  });
}

export function lastMeasure({ db }: Catalog, id: number) {
  const row = db.select().from(definitionMeasures).where(eq(definitionMeasures.definitionId, id)).get();
  return row ? { at: row.at, ...(row.result as Measured) } : null;
}

function columnGaps(catalog: Catalog, { content, destinationId }: Definition): string[] {
  const left = new Map(
    crawledColumns(catalog, destinationId)
      .filter(({ path }) => !path.includes("."))
      .map((column) => [column.path.toLowerCase(), column]),
  );
  // An export may leave a schema out, which says nothing against it.
  if (left.size === 0) return [];
  const unmet = content.columns.flatMap(({ name, type }) => {
    const actual = left.get(name.toLowerCase());
    left.delete(name.toLowerCase());
    if (!actual) return `${name} is not in the warehouse.`;
    const fits = fitsType(type, actual, systemOf(BIGQUERY)) && actual.mode !== "repeated";
    return fits ? [] : `${name} is ${spellType(actual)} in the warehouse, and defined as ${type}.`;
  });
  // Loaders add columns of their own, such as `_fivetran_synced`.
  const extra = [...left.values()].filter(({ path }) => !path.startsWith("_"));
  return [...unmet, ...extra.map(({ path }) => `${path} is in the warehouse, and not defined.`)];
}

function measuredGaps({ compare }: Definition["content"], measured: Measured & { at: number }): Gap[] {
  if ("problem" in measured) return [{ kind: "unmeasured", message: measured.problem }];
  const { source, destination, fromMetadata } = measured;
  const gaps: Gap[] = [];
  const { rowCount = source.rowCount } = destination;
  if (
    compare.rowCount &&
    Math.abs(source.rowCount - rowCount) * 100 > source.rowCount * compare.tolerancePercent
  ) {
    const counts = `${formatNumber(source.rowCount)} in the source and ${formatNumber(rowCount)} in the warehouse`;
    gaps.push({
      kind: "rows",
      message: `The rows number ${counts}, more than ${compare.tolerancePercent}% apart.`,
    });
  }
  if (!source.newestAt || destination.newestAt === undefined) return gaps;
  // A row may be dated in the future, or in a zone ahead of UTC. No write can be later than the measurement.
  const newestAt = fromMetadata ? Math.min(source.newestAt, measured.at) : source.newestAt;
  const lag = newestAt - (destination.newestAt ?? 0);
  if (lag <= compare.toleranceMinutes * MINUTE) return gaps;
  const what = fromMetadata ? "last write" : `newest ${compare.timestampColumn}`;
  const message =
    destination.newestAt === null
      ? `The warehouse has no ${compare.timestampColumn} yet.`
      : `The warehouse's ${what} is ${formatDuration(lag)} behind the source's newest row.`;
  return [...gaps, { kind: "newest", message }];
}

/** Why one end can no longer be watched, as after its source was removed from Helios. */
export function whyUncrawled(catalog: Catalog, definition: Definition): string | undefined {
  const ends = Object.entries(endsOf(catalog, definition));
  const [end] = ends.find(([, asset]) => isUncrawled(catalog, asset)) ?? [];
  return (
    end &&
    `No crawl covers the ${end} any more, so nobody would hear of a change to it. Crawl it again, or retire the definition.`
  );
}

const isUncrawled = (catalog: Catalog, { id, status }: Asset) =>
  status === "out-of-scope" && !isOnlyDeclared(catalog, id);

/** As of the last crawl of the warehouse. */
export function compareWithWarehouse(catalog: Catalog, definition: Definition) {
  const { destination } = endsOf(catalog, definition);
  if (isUncrawled(catalog, destination)) return { hasArrived: true, gaps: [] };
  const hasArrived = !isOnlyDeclared(catalog, destination.id);
  // A table that was gone before the definition was made has yet to arrive.
  const isGone = destination.status === "missing";
  if (!hasArrived || (isGone && destination.statusSince <= definition.createdAt)) {
    const { arrivalHours } = catalog.settings.onboarding;
    const isLate = catalog.now() - definition.createdAt > arrivalHours * HOUR;
    const message =
      "No crawl has found the destination. Check that the flow runs, and that a source covers it.";
    return { hasArrived: false, gaps: isLate ? [{ kind: "absent", message } as Gap] : [] };
  }
  if (isGone) {
    const gap: Gap = { kind: "absent", message: "The destination is no longer in the warehouse." };
    return { hasArrived, gaps: [gap] };
  }
  const measured = lastMeasure(catalog, definition.id);
  const inColumns = columnGaps(catalog, definition).map((message): Gap => ({ kind: "columns", message }));
  return {
    hasArrived,
    gaps: [...inColumns, ...(measured ? measuredGaps(definition.content, measured) : [])],
  };
}
