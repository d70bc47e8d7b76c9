import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { caseOf, isAnnouncedDrop } from "#catalog/cleanup";
import { declaredSummary } from "#catalog/declared";
import { canEdit, readRelationships, visibleFacts } from "#catalog/inventory";
import { isWithin } from "#catalog/lineage";
import type { ColumnProfile } from "#catalog/model/asset.ts";
import { ancestorsOf } from "#catalog/model/column-names.ts";
import { type Field, fieldNamed, fieldsWith, textsOf } from "#catalog/model/fields/registry.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { followState } from "#catalog/notifications";
import { annotatedColumns, isPropagating } from "#catalog/sensitivity";
import { type EditableProfile, forEditing, lastEditsOf } from "#catalog/stewardship";
import { assetById, isOnlyDeclared, locationsOf, summariseShards, termsOfAsset } from "#catalog/store";
import { describeDashboard } from "#catalog/usage";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { dayOf } from "#catalog/util/time.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { describeLogicalTable } from "./logical-table.ts";
import { starterQuery } from "./starter-query.ts";

export const columnsQuery = z.object({
  filter: filterParam,
  column: z.string().optional().describe("Only the column with this path, and the fields within it"),
});

/** One page of the column tree. A filter keeps the parents of what it matches, so the tree stays a tree. */
export function listColumns(
  catalog: VisibleCatalog,
  name: string,
  { filter, column, ...paging }: z.output<typeof columnsQuery> & Paging,
) {
  const { id, namespace } = resolveAsset(catalog, name);
  const all = annotatedColumns(catalog, id);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ path, type, description = "", tags = [] }: ColumnProfile) => {
    const text = `${path} ${type} ${description} ${tags.join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };

  const chosen = column ? all.filter(({ path }) => isWithin(path, column)) : all;
  const matching = words.length > 0 ? chosen.filter(matches) : chosen;
  const kept = new Set(matching.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const tree = all.filter(({ path }) => kept.has(path));
  const list = sliceOf(tree, paging);
  const above = systemOf(namespace).hasFlatColumns ? [] : ancestorsOf(list.items[0]?.path ?? "");
  return {
    ...list,
    /** The structs, from earlier pages, that hold the first item. */
    parents: tree.filter(({ path }) => above.includes(path)),
    columnCount: all.length,
    matching: matching.length,
  };
}

/** Everything about an asset except its columns, of which there may be ten thousand. */
export function describeAsset(catalog: VisibleCatalog, name: string) {
  const asset = resolveAsset(catalog, name);
  const [profile] = forEditing(catalog, [asset.id]) as [EditableProfile];
  const { description, labels, title, grants, nativeId, ...facts } = visibleFacts(catalog, asset);
  const shards = asset.shardCount > 0 ? summariseShards(catalog, asset) : null;
  const canBeQueried =
    asset.kind !== "dataset" &&
    asset.kind !== "routine" &&
    asset.status !== "missing" &&
    (asset.kind !== "family" || shards !== null);
  const removal = caseOf(catalog, asset.id);
  return {
    ...profile,
    ...describeLogicalTable(catalog, asset),
    /** The day from which cleanup may drop it, while that is announced. */
    removalDate: isAnnouncedDrop(removal) ? dayOf(removal.until) : null,
    lastEdited: lastEditsOf(catalog, asset.id),
    glossary: termsOfAsset(catalog, asset.id),
    follow: followState(catalog, asset),
    declared: declaredSummary(catalog, asset.id),
    /** What the job log says of a dashboard, if it names it. */
    dashboard: describeDashboard(catalog, profile),
    /** Descriptions and tags of columns are still on their way downstream, so inherited ones may be out of date. */
    isPropagating: isPropagating(catalog),
    isOnlyDeclared: isOnlyDeclared(catalog, asset.id),
    datasetName: (assetById(catalog, asset.datasetId) ?? asset).name,
    facts: {
      ...facts,
      location: locationsOf(catalog, [asset.id])(asset.id),
    } as typeof facts,
    shards,
    starterQuery: canBeQueried ? starterQuery(catalog, asset, shards) : null,
  };
}

export type AssetDetail = ReturnType<typeof describeAsset>;

export function describeAssetInFull(catalog: VisibleCatalog, name: string) {
  const detail = describeAsset(catalog, name);
  const columns = annotatedColumns(catalog, detail.id).map((column) => ({
    ...column,
    description: column.description ?? null,
  }));
  return { ...detail, columns, relationships: readRelationships(catalog, name) };
}

/** The fields that have no editor of their own, less those that are empty and not the caller's to fill. */
export function plainFieldsOf({ caller }: VisibleCatalog, asset: AssetDetail) {
  const names: Field[] = fieldsWith({ isPlain: true });
  if (asset.kind === "dashboard") names.unshift("title");
  return names.flatMap((name) => {
    const { title, kind } = fieldNamed(name);
    const field = {
      name,
      title,
      isList: kind === "list",
      text: textsOf(asset, name).join(", "),
      canEdit: canEdit(caller, asset, name),
    };
    return field.text || field.canEdit ? field : [];
  });
}

export type PlainField = ReturnType<typeof plainFieldsOf>[number];
