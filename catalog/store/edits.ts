import { isDeepStrictEqual } from "node:util";
import { max } from "drizzle-orm";
import { type Field, fieldNamed, type Values } from "#catalog/model/fields/registry.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { highest, keyedBy, preparedFor } from "#db/queries.ts";
import { edits } from "#db/schema/curation.ts";
import { assetById } from "./assets.ts";
import type { Catalog } from "./catalog.ts";
import { keyOfTarget, storedValue, type Target } from "./curated-values.ts";
import { markChanged } from "./feed.ts";

export interface Edit<F extends Field = Field> extends Target<F> {
  /** Null withdraws what people said, so that the source's or the dataset's shows again. */
  value: Values[F] | null;
  /** For a field that overrides it, what the source says now. */
  sourceText?: string | null;
  /** It adds to or removes from the current list, so it cannot overwrite anyone's edit. */
  isAmendment?: boolean;
}

export interface Authorship {
  author: string;
  reason?: string;
  undoes?: number;
}

const statements = preparedFor((db) => ({
  log: db.$prepare(
    `insert into edits (asset_id, column_path, field, before, after, author, at, reason, undoes)
     values (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ),
  store: db.$prepare(
    `insert or replace into curated_values (asset_id, column_key, field, value, source_text, edit_id)
     values (?, ?, ?, ?, ?, ?)`,
  ),
  markTables: db.$prepare(
    "insert or replace into asset_changes (asset_id) select id from assets where dataset_id = ?",
  ),
  revision: db
    .select({ id: max(edits.id) })
    .from(edits)
    .where(keyedBy(edits, "assetId")),
}));

/**
 * The one way in which a curated value changes. Call it inside a transaction, with permission checked.
 * Returns the id of the log's new entry, or nothing if the value was already so.
 */
export function recordEdit(catalog: Catalog, edit: Edit, by: Authorship): number | undefined {
  const { assetId, column, field, value } = edit;
  const stored = storedValue(catalog, edit);
  const before = JSON.stringify(stored?.value ?? null);
  const after = JSON.stringify(value);
  const sourceText = value === null ? null : (edit.sourceText ?? null);
  if (before === after && sourceText === (stored?.sourceText ?? null)) return undefined;

  const { log, store } = statements(catalog.db);
  const { author, reason = null, undoes = null } = by;
  const entry = log.run(assetId, column, field, before, after, author, catalog.now(), reason, undoes);
  store.run(assetId, keyOfTarget(catalog, edit), field, after, sourceText, entry.lastInsertRowid);
  markChanged(catalog, assetId);
  if (fieldNamed(field).isInherited) markTablesChanged(catalog, assetId);
  return Number(entry.lastInsertRowid);
}

/** For a change that a dataset's tables inherit. Any other asset's id matches nothing. */
export function markTablesChanged({ db }: Catalog, datasetId: number): void {
  statements(db).markTables.run(datasetId);
}

/** Rises with every edit of the asset or its columns. An editor sends back the one that it saw. */
export function revisionOf({ db }: Catalog, assetId: number): number {
  return statements(db).revision.get({ assetId })?.id ?? 0;
}

/** The revision of the catalog as a whole. */
export function latestEdit({ db }: Catalog): number {
  return highest(db, edits.id) ?? 0;
}

/** Refuses an edit that would overwrite one made after the revision that its author saw. */
export function requireUnchanged(catalog: Catalog, edit: Edit, seen: number): void {
  const stored = storedValue(catalog, edit);
  if (!stored || stored.editId <= seen || isDeepStrictEqual(stored.value, edit.value)) return;
  const subject = edit.column || assetById(catalog, edit.assetId)?.shortName;
  throw new HeliosError("stale", `Someone else has changed the ${edit.field} of ${subject} in the meantime.`);
}
