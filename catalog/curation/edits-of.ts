import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { audienceOf, matchAssets, resolveAsset, type VisibleCatalog, WITHHELD } from "#catalog/access";
import {
  deprecationFor,
  directoryOf,
  readColumns,
  readProfile,
  type StoredDeprecation,
} from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { type changesInput, type deprecationInput, LONGEST_LIST } from "#catalog/model/changes.ts";
import { columnFinder, findColumn } from "#catalog/model/column-names.ts";
import { type Catalog, deprecationOf, type Edit, sourceDescription, storedValue } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";

type Place = Pick<Edit, "assetId" | "column">;

/** Blank text, or the source's own, withdraws the edit, so that the source's later changes show. */
export function descriptionEdit(place: Place, text: string | null, sourceText?: string | null): Edit {
  const value = text?.trim() && text !== sourceText ? text : null;
  return { ...place, field: "description", value, sourceText };
}

function distinct(items: string[] | null): string[] | null {
  const byKey = new Map<string, string>();
  for (const item of items ?? []) if (!byKey.has(item.toLowerCase())) byKey.set(item.toLowerCase(), item);
  return byKey.size > 0 ? [...byKey.values()] : null;
}

export function tagsEdit(place: Place, tags: string[] | null): Edit<"tags"> {
  return { ...place, field: "tags", value: distinct(tags) };
}

export function ownersEdit(catalog: Catalog, assetId: number, typed: string[] | null): Edit<"owners"> {
  const directory = directoryOf(catalog);
  const names = typed?.map((name) => directory.match(name, "person").name) ?? null;
  return { assetId, column: "", field: "owners", value: distinct(names) };
}

interface ListChanges {
  whole?: string[] | null;
  added?: string[];
  removed?: string[];
}

/** Undefined where it stays as it is, so that what a source or a dataset gives does not harden into an edit. */
function listAfter(shown: string[], { whole, added = [], removed = [] }: ListChanges): string[] | undefined {
  if (whole === undefined && added.length + removed.length === 0) return undefined;
  const gone = new Set(removed.map((item) => item.toLowerCase()));
  const kept = (whole === undefined ? shown : (whole ?? [])).filter((item) => !gone.has(item.toLowerCase()));
  const items = distinct([...kept, ...added]) ?? [];
  if (items.length > LONGEST_LIST)
    throw new HeliosError("invalid", `A list holds at most ${LONGEST_LIST} items.`);
  return whole === undefined && isDeepStrictEqual(items, shown) ? undefined : items;
}

/** Turns what a person entered into the values to store. */
export function editsOf(
  catalog: Catalog,
  asset: Asset,
  {
    owners,
    addOwners,
    removeOwners,
    certified,
    deprecation,
    columns = [],
    ...own
  }: z.output<typeof changesInput>,
): Edit[] {
  const edits: Edit[] = [];
  function describe(column: string, changes: typeof own, sourceText?: string, shownTags: string[] = []) {
    const { description, tags, addTags, removeTags } = changes;
    const place = { assetId: asset.id, column };
    if (description !== undefined) edits.push(descriptionEdit(place, description, sourceText));
    const list = listAfter(shownTags, { whole: tags, added: addTags, removed: removeTags });
    if (list) edits.push({ ...tagsEdit(place, list), isAmendment: tags === undefined });
  }

  const profile = readProfile(catalog, asset.id);
  describe("", own, sourceDescription(catalog, asset.id), profile.tags);
  const shown = columnFinder(columns.length > 0 ? readColumns(catalog, asset.id) : []);
  for (const changes of columns) {
    const { path, description, override, tags } = findColumn(asset, shown, changes.path);
    describe(path, changes, override ? (override.sourceText ?? undefined) : description, tags);
  }

  const place = { assetId: asset.id, column: "" };
  const shownOwners = profile.owners.map(({ name }) => name);
  const names = listAfter(shownOwners, { whole: owners, added: addOwners, removed: removeOwners });
  if (names) edits.push({ ...ownersEdit(catalog, asset.id, names), isAmendment: owners === undefined });
  if (certified !== undefined) edits.push({ ...place, field: "certified", value: certified || null });
  if (deprecation !== undefined) {
    const value = deprecation && deprecationToStore(audienceOf(catalog), asset, deprecation);
    edits.push({ ...place, field: "deprecation", value });
  }
  return edits;
}

/** An absent part stays as it was. So does what the editor was not shown, unless they put something in its place. */
export function deprecationToStore(
  catalog: VisibleCatalog,
  asset: Asset,
  { note, replacement, date }: z.output<typeof deprecationInput>,
): StoredDeprecation {
  const stored = storedValue(catalog, deprecationOf(asset.id))?.value;
  const isRemoved = replacement !== undefined && deprecationFor(catalog, stored)?.replacement;
  const keptId = isRemoved ? null : (stored?.replacementId ?? null);
  return {
    note: stored && note === WITHHELD ? stored.note : (note ?? stored?.note ?? ""),
    replacementId: replacement ? replacementFor(catalog, asset, replacement) : keptId,
    date: date === undefined ? (stored?.date ?? null) : date,
  };
}

function replacementFor(catalog: VisibleCatalog, asset: Asset, name: string): number {
  if (matchAssets(catalog, name).length === 0) {
    throw new HeliosError("invalid", "Nothing in the catalog has the replacement's name.");
  }
  const { id } = resolveAsset(catalog, name);
  if (id === asset.id) throw new HeliosError("invalid", "An asset cannot replace itself.");
  return id;
}
