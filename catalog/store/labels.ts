import { isDeepStrictEqual } from "node:util";
import { and, eq, ne } from "drizzle-orm";
import { labelText } from "#catalog/model/fact-labels.ts";
import { LABEL_RULES_VERSION, type Label, LabelRules } from "#catalog/model/labels.ts";
import type { LabelMeaning } from "#catalog/model/settings/labels.ts";
import { inList, keyedBy, preparedFor } from "#db/queries.ts";
import { assets, recordLabels, records } from "#db/schema/inventory.ts";
import { write, writeInBatches } from "#db/write.ts";
import { type Catalog, stateOf, wholeOf } from "./catalog.ts";
import { markTablesChanged } from "./edits.ts";
import { markChanged } from "./feed.ts";
import { recordEvent } from "./history.ts";
import { progressOf } from "./progress.ts";

export const labelRulesOf = stateOf("label rules", ({ settings }) => new LabelRules(settings.labels));

/** Jumps from key to key in the index, where `distinct` would read every row. */
const KEYS = `with recursive keys (key) as (
    select min(key) from record_labels
    union all select (select min(key) from record_labels where key > keys.key) from keys where key is not null
  ) select key from keys where key is not null`;

/** Of the whole catalog. */
export const labelKeys = (catalog: Catalog): string[] =>
  wholeOf(catalog).db.$prepare(KEYS).pluck().all() as string[];

/**
 * The assets of the whole catalog that have a label with this meaning, each with that label. A family shows only its
 * newest shard's labels, but it is dropped whole, so a hold on any shard counts.
 */
export function assetsLabelled(catalog: Catalog, meaning: LabelMeaning): Map<number, Label> {
  const rules = labelRulesOf(catalog);
  const keys = labelKeys(catalog).filter((key) => rules.meaningsOfKey(key).includes(meaning));
  const { db } = wholeOf(catalog);
  const label = { key: recordLabels.key, value: recordLabels.value };
  const labels = db.selectDistinct(label).from(recordLabels).where(inList(label.key, keys)).all();
  const isCurrent = meaning === "hold" ? ne(records.status, "missing") : eq(records.id, assets.recordId);
  return new Map(
    labels
      .filter(({ key, value }) => rules.meaningsOf([key, value]).includes(meaning))
      .flatMap(({ key, value }) =>
        db
          .select({ id: assets.id })
          .from(recordLabels)
          .crossJoin(records)
          .crossJoin(assets)
          .where(
            and(
              eq(label.key, key),
              eq(label.value, value),
              eq(records.id, recordLabels.recordId),
              eq(assets.id, records.assetId),
              isCurrent,
            ),
          )
          .all()
          .map(({ id }): [number, Label] => [id, [key, value]]),
      ),
  );
}

const storedLabels = preparedFor((db) => ({
  ofRecord: db.select().from(recordLabels).where(keyedBy(recordLabels, "recordId")),
}));

/** Call before a record's labels are replaced. A dataset's tables inherit from its labels, and a deprecation is news. */
export function noteNewLabels(
  catalog: Catalog,
  record: { id: number; assetId: number },
  labels: Record<string, string> = {},
): void {
  const rows = storedLabels(catalog.db).ofRecord.all({ recordId: record.id });
  const former = Object.fromEntries(rows.map(({ key, value }) => [key, value]));
  if (isDeepStrictEqual(former, labels)) return;
  markTablesChanged(catalog, record.assetId);
  const rules = labelRulesOf(catalog);
  const { deprecated } = rules.read(labels);
  if (deprecated && !rules.read(former).deprecated && isShown(catalog, record))
    recordEvent(catalog, record.assetId, { type: "deprecated", label: labelText(deprecated) });
}

/** Of a family's shards, only the newest. */
const isShown = ({ db }: Catalog, { id, assetId }: { id: number; assetId: number }) =>
  db.select({ recordId: assets.recordId }).from(assets).where(eq(assets.id, assetId)).get()?.recordId === id;

const followedRules = progressOf<unknown>("label rules", null);

/** After a change in what labels mean, puts what has a label, or inherits from one, in the change feed. */
export async function followLabelRules(catalog: Catalog): Promise<void> {
  const { db, settings } = catalog;
  const rules = [LABEL_RULES_VERSION, settings.labels];
  if (isDeepStrictEqual(followedRules.read(catalog), rules)) return;
  const labelled = db
    .selectDistinct({ id: records.assetId })
    .from(recordLabels)
    .innerJoin(records, eq(records.id, recordLabels.recordId))
    .all();
  await writeInBatches(db, labelled, ({ id }) => {
    markChanged(catalog, id);
    markTablesChanged(catalog, id);
  });
  await write(db, () => followedRules.save(catalog, rules));
}
