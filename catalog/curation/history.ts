import { and, desc, eq, isNotNull, lt } from "drizzle-orm";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { canEdit, ownerNamed, readProfile } from "#catalog/inventory";
import { columnFinder } from "#catalog/model/column-names.ts";
import { type Field, fieldNamed } from "#catalog/model/fields/registry.ts";
import {
  assetById,
  type Catalog,
  commitEdits,
  keyOfTarget,
  sourceColumns,
  sourceDescription,
  storedValue,
  type Target,
  wholeOf,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { mapItems, type Paging, uncounted } from "#catalog/util/paging.ts";
import { edits } from "#db/schema/curation.ts";
import { applyEdits } from "./edit.ts";
import { lookupsFor } from "./edits-of.ts";

type Entry = typeof edits.$inferSelect;

const targetOf = ({ assetId, columnPath, field }: Entry): Target => ({
  assetId,
  column: columnPath,
  field: field as Field,
});

/** An edit can be undone only while its value is current, so that an undo never discards a later edit. */
function stillStands(catalog: Catalog, entry: Entry): boolean {
  const current = JSON.stringify(storedValue(catalog, targetOf(entry))?.value ?? null);
  return entry.before !== entry.after && current === entry.after;
}

function actionOf(field: Field, before: string | null, after: string | null): string {
  const { title, action } = fieldNamed(field);
  const verb = before === after ? "kept" : after ? (before ? "changed" : "set") : "withdrew";
  return action({ had: before !== null, has: after !== null }) ?? `${verb} the ${title.toLowerCase()}`;
}

/** The asset's edits that were undone, and those that are an undo. To undo an undo is to redo, which counts as an edit. */
function undoingOf({ db }: Catalog, assetId: number) {
  const entries = db
    .select({ id: edits.id, undoes: edits.undoes })
    .from(edits)
    .where(and(eq(edits.assetId, assetId), isNotNull(edits.undoes)))
    .orderBy(edits.id)
    .all();
  const undos = new Set<number | null>();
  for (const { id, undoes } of entries) if (!undos.has(undoes)) undos.add(id);
  return { undos, undone: new Set(entries.map(({ undoes }) => undoes)) };
}

/** An asset's edits, newest first. Each field offers one step back and one step forward, as an editor does. */
export function listEdits(catalog: VisibleCatalog, name: string, { limit = 50, cursor }: Paging = {}) {
  const profile = readProfile(catalog, resolveAsset(catalog, name).id);
  const entries = catalog.db
    .select()
    .from(edits)
    .where(and(eq(edits.assetId, profile.id), cursor ? lt(edits.id, cursor) : undefined))
    .orderBy(desc(edits.id))
    .limit(limit + 1)
    .all();

  const lookups = lookupsFor(catalog, profile.id);
  const { undos, undone } = undoingOf(catalog, profile.id);
  const offered = new Set<string>();
  return mapItems(
    uncounted(entries, { limit }, ({ id }) => id),
    (entry) => {
      const { column, field } = targetOf(entry);
      const { inWords, kind } = fieldNamed(field);
      const shown = (json: string) =>
        json === "null" ? null : inWords(JSON.parse(json), lookups) || "(none)";
      const isUndo = undos.has(entry.id);
      const key = `${isUndo} ${field} ${keyOfTarget(catalog, targetOf(entry))}`;
      // Deprecations made by cleanup cannot be undone here: they follow their drop decisions.
      const mayUndo = canEdit(catalog.caller, profile, field) && entry.reason !== "Cleanup";
      const canUndo = mayUndo && !undone.has(entry.id) && !offered.has(key) && stillStands(catalog, entry);
      if (canUndo) offered.add(key);
      const { id, at, author, reason, undoes } = entry;
      const authorName = ownerNamed(catalog, author).title;
      const [before, after] = [shown(entry.before), shown(entry.after)];
      return {
        id,
        at,
        author,
        authorName,
        reason,
        undoes,
        /** Undoing it redoes the edit that it undid. */
        isUndo,
        column: column || null,
        field,
        before,
        after,
        /** What its author did: "changed the tags". */
        action: actionOf(field, before, after),
        /** Whether `before` and `after` say more than that. */
        hasDetail: kind !== "flag" && before !== after,
        canUndo,
      };
    },
  );
}

export function undoEdit(visible: VisibleCatalog, id: number): Promise<void> {
  const catalog = wholeOf(visible);
  return commitEdits(catalog, () => {
    const entry = catalog.db.select().from(edits).where(eq(edits.id, id)).get();
    const asset = entry && assetById(visible, entry.assetId);
    if (!entry || !asset) {
      throw new HeliosError("not-found", "There is no such edit.");
    }
    const target = targetOf(entry);
    const stands = stillStands(catalog, entry);
    const edit = { ...target, value: JSON.parse(entry.before), sourceText: sourceTextOf(catalog, target) };
    applyEdits(visible, asset.id, stands ? [edit] : [], { undoes: id });
    if (!stands)
      throw new HeliosError("conflict", "That has been changed again since. Undo the later edit first.");
  });
}

function sourceTextOf(catalog: Catalog, { assetId, column, field }: Target): string | undefined {
  if (!fieldNamed(field).overridesSource) return undefined;
  if (!column) return sourceDescription(catalog, assetId);
  return columnFinder(sourceColumns(catalog, assetId))(column)[0]?.description;
}
