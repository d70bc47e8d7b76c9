import type { z } from "zod";
import type { Caller } from "../access/caller.ts";
import type { Catalog } from "../catalog.ts";
import { sourceColumns, sourceDescription } from "../declared/source-text.ts";
import type { Asset } from "../model/asset.ts";
import { HeliosError } from "../model/errors.ts";
import type { changesInput } from "./changes.ts";
import { deprecationToStore } from "./deprecation.ts";
import { directoryOf } from "./directory.ts";
import type { Edit } from "./log.ts";
import { columnKey } from "./values.ts";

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

export function findColumn<C extends { path: string }>(
  asset: Asset,
  columns: ReadonlyMap<string, C>,
  path: string,
): C {
  const column = columns.get(columnKey(path));
  if (!column) throw new HeliosError("invalid", `${asset.name} has no column named "${path}".`);
  return column;
}

export function byColumnKey<C extends { path: string }>(columns: C[]): Map<string, C> {
  return new Map(columns.map((column) => [columnKey(column.path), column]));
}

/** Turns what a person entered into the values to store. */
export function editsOf(
  catalog: Catalog,
  caller: Caller,
  asset: Asset,
  { owners, certified, deprecation, columns = [], ...own }: z.output<typeof changesInput>,
): Edit[] {
  const edits: Edit[] = [];
  const describe = (column: string, { description, tags }: typeof own, sourceText?: string) => {
    const place = { assetId: asset.id, column };
    if (description !== undefined) edits.push(descriptionEdit(place, description, sourceText));
    if (tags !== undefined) edits.push(tagsEdit(place, tags));
  };

  describe("", own, sourceDescription(catalog, asset.id));
  const crawled = byColumnKey(columns.length > 0 ? sourceColumns(catalog, asset.id) : []);
  for (const changes of columns) {
    const { path, description } = findColumn(asset, crawled, changes.path);
    describe(path, changes, description);
  }

  const place = { assetId: asset.id, column: "" };
  if (owners !== undefined) edits.push(ownersEdit(catalog, asset.id, owners));
  if (certified !== undefined) edits.push({ ...place, field: "certified", value: certified || null });
  if (deprecation !== undefined) {
    const value = deprecation && deprecationToStore(catalog, caller, asset, deprecation);
    edits.push({ ...place, field: "deprecation", value });
  }
  return edits;
}
