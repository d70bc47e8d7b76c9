import { and, eq, ne } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { canEdit, ownerNamed, readProfiles } from "#catalog/inventory";
import type { Field } from "#catalog/model/fields/registry.ts";
import { type Catalog, revisionOf } from "#catalog/store";
import { param, preparedFor } from "#db/queries.ts";
import { curatedValues, edits } from "#db/schema/curation.ts";
import { suggestOwners } from "./suggested-owners.ts";

/** Profiles with what a list needs in order to edit them in place. The caller may see the assets. */
export function forEditing(catalog: VisibleCatalog, ids: readonly number[]) {
  const profiles = readProfiles(catalog, ids);
  const suggested = suggestOwners(catalog, profiles);
  return profiles.map((asset) => ({
    ...asset,
    revision: revisionOf(catalog, asset.id),
    canEdit: canEdit(catalog.caller, asset),
    suggestedOwner: suggested.get(asset.id) ?? null,
  }));
}

export type EditableProfile = ReturnType<typeof forEditing>[number];

const lastEdits = preparedFor((db) =>
  db
    .select({ field: edits.field, author: edits.author, at: edits.at })
    .from(curatedValues)
    .innerJoin(edits, eq(edits.id, curatedValues.editId))
    .where(
      and(
        eq(curatedValues.assetId, param("assetId")),
        eq(curatedValues.columnKey, ""),
        ne(curatedValues.value, "null"),
      ),
    ),
);

/** Who set each of the asset's own fields, and when. */
export function lastEditsOf(
  catalog: Catalog,
  assetId: number,
): Partial<Record<Field, { by: string; at: number }>> {
  const entries = lastEdits(catalog.db).all({ assetId });
  return Object.fromEntries(
    entries.map(({ field, author, at }) => [field, { by: ownerNamed(catalog, author).title, at }]),
  );
}
