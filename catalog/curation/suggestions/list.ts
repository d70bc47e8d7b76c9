import { and, count, desc, eq, exists, ne, type SQL } from "drizzle-orm";
import { resolveAsset, shownText, type VisibleCatalog } from "#catalog/access";
import { canEdit, NOBODY, ownerNamed, readColumns, readProfile } from "#catalog/inventory";
import { hasRole } from "#catalog/model/caller.ts";
import { columnFinder } from "#catalog/model/column-names.ts";
import { textsOf } from "#catalog/model/fields/registry.ts";
import { revisionOf } from "#catalog/store";
import { counted, type Paging, rangeOf, sliceOf } from "#catalog/util/paging.ts";
import { inList, param, preparedFor, unindexed } from "#db/queries.ts";
import { suggestions } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";
import { holdings } from "#db/schema/stewardship.ts";
import { IS_OPEN, type Suggestion } from "./suggest.ts";

const SHOWN: Paging = { limit: 50 };

function listWhere(catalog: VisibleCatalog, condition: SQL | undefined, paging: Paging) {
  const { offset, limit } = rangeOf(paging);
  const { db } = catalog;
  const isShown = exists(db.select().from(assets).where(eq(assets.id, suggestions.assetId)));
  const where = and(condition, isShown);
  const rows = db
    .select()
    .from(suggestions)
    .where(where)
    .orderBy(desc(suggestions.id))
    .limit(limit)
    .offset(offset)
    .all();
  return {
    ...counted(db.select({ all: count() }).from(suggestions).where(where).get()?.all ?? 0, paging),
    items: rows.map((row) => describeSuggestion(catalog, row)),
  };
}

function describeSuggestion(catalog: VisibleCatalog, suggestion: Suggestion) {
  const { id, at, status, field, columnPath, author, decidedBy } = suggestion;
  const asset = readProfile(catalog, suggestion.assetId);
  const { name, kind, dataset, shortName } = asset;
  const subject = columnPath ? columnFinder(readColumns(catalog, asset.id))(columnPath)[0] : asset;
  const shown = (text: string) => shownText(catalog, text);
  return {
    id,
    at,
    status,
    field,
    column: columnPath || null,
    asset: { name, kind, dataset, shortName },
    author: ownerNamed(catalog, author),
    decidedBy: decidedBy ? ownerNamed(catalog, decidedBy) : null,
    current: subject ? textsOf(subject, field).join(", ") : "",
    suggested: shown([suggestion.value].flat().join(", ")),
    note: shown(suggestion.note),
    reply: shown(suggestion.reply ?? ""),
    revision: revisionOf(catalog, asset.id),
    canDecide: status === "open" && canEdit(catalog.caller, asset),
    canWithdraw: status === "open" && author === catalog.caller.id,
  };
}

export type ShownSuggestion = ReturnType<typeof describeSuggestion>;

/** Open ones for what the caller and their teams own. Stewards also get what nobody owns, or can ask for all. */
export function suggestionsToReview(
  catalog: VisibleCatalog,
  { everyones = false, ...paging }: Paging & { everyones?: boolean } = SHOWN,
) {
  const { caller } = catalog;
  const holders = hasRole(caller, "viewer") ? [caller.id, ...caller.teams] : [];
  if (hasRole(caller, "steward")) holders.push(NOBODY);
  const isHeld = and(eq(holdings.assetId, suggestions.assetId), inList(unindexed(holdings.holder), holders));
  const isMine = exists(catalog.db.select().from(holdings).where(isHeld));
  return listWhere(
    catalog,
    and(IS_OPEN, everyones && hasRole(caller, "steward") ? undefined : isMine),
    paging,
  );
}

const anyOpen = preparedFor((db) =>
  db
    .select({ id: suggestions.id })
    .from(suggestions)
    .where(and(IS_OPEN, eq(suggestions.assetId, param("id")))),
);

/** An asset's open ones: all of them for those who can decide, and otherwise the caller's own. */
export function listSuggestions(catalog: VisibleCatalog, name: string, paging = SHOWN) {
  const { id } = resolveAsset(catalog, name);
  if (!anyOpen(catalog.db).get({ id })) return sliceOf([], paging);
  const asset = readProfile(catalog, id);
  const whose = canEdit(catalog.caller, asset) ? undefined : eq(suggestions.author, catalog.caller.id);
  return listWhere(catalog, and(IS_OPEN, eq(suggestions.assetId, asset.id), whose), paging);
}

export function listOwnSuggestions(catalog: VisibleCatalog, paging: Paging) {
  const isMine = and(eq(suggestions.author, catalog.caller.id), ne(suggestions.status, "withdrawn"));
  return listWhere(catalog, isMine, paging);
}
