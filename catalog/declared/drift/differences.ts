// How a table that exists differs from what is declared of it.

import { gapsOf } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { columnFinder } from "#catalog/model/column-names.ts";
import { fitsType, spellType } from "#catalog/model/column-types.ts";
import type { StoredNode } from "#catalog/model/declared.ts";
import { isView } from "#catalog/model/facts.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { systemOf } from "#catalog/model/systems.ts";
import {
  assetById,
  assetsNamed,
  type Catalog,
  codeOf,
  crawledColumns,
  type DerivedEdge,
  derivedEdgesOf,
} from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import type { DriftDetail } from "./wording.ts";

export function columnDifferences(catalog: Catalog, asset: Asset, node: StoredNode): DriftDetail[] {
  if (node.columns.length === 0 || asset.columnCount === 0) return [];
  const actual = crawledColumns(catalog, asset.id);
  const find = columnFinder(actual);
  const declared = new Set(node.columns.map(({ path }) => path.toLowerCase().split(".")[0]));

  // Pseudo-columns such as `_PARTITIONTIME` are in no schema, and neither are the fields of JSON.
  const couldBeListed = (path: string) =>
    !/^_(partition|table_suffix$|file_name$)/i.test(path) &&
    find(path.split(".")[0] ?? "")[0]?.type !== "JSON";
  const lacking = node.columns
    .map(({ path }) => path)
    .filter((path) => find(path).length === 0 && couldBeListed(path));
  const extra = node.hasContract
    ? actual.flatMap(({ path }) => (path.includes(".") || declared.has(path.toLowerCase()) ? [] : path))
    : [];
  const columns = node.columns.flatMap(({ path, type }) => {
    const [column] = find(path);
    return type && column && !fitsType(type, column, systemOf(asset.namespace))
      ? { path, declared: type, actual: spellType(column) }
      : [];
  });

  const found: DriftDetail[] = [];
  if (lacking.length + extra.length > 0) found.push({ kind: "columns", lacking, extra });
  if (columns.length > 0) found.push({ kind: "types", columns });
  return found;
}

/** Older jobs may have run older code. */
const RECENT_JOBS_MS = DAY;

/** What a view's definition, or the latest jobs that wrote a table, show it to read. */
function actualParents(catalog: Catalog, asset: Asset): DerivedEdge[] {
  const edges = derivedEdgesOf(catalog, [asset.id], "up").filter(
    ({ origin, from }) => origin === (isView(asset.kind) ? "view" : "job") && from !== asset.id,
  );
  const latest = edges.reduce((time, { lastSeenAt }) => Math.max(time, lastSeenAt), 0);
  return edges.filter(({ lastSeenAt }) => lastSeenAt > latest - RECENT_JOBS_MS);
}

/** Only tables in the catalog are compared: any other name may be a temporary table's. */
export function parentDifferences(
  catalog: Catalog,
  asset: Asset,
  node: StoredNode,
  declared: TableRef[],
): DriftDetail[] {
  const actual = new Set(actualParents(catalog, asset).map(({ from }) => from));
  if (actual.size === 0) return [];
  const meanings = declared.map((table) => ({ table, ids: assetsNamed(catalog, table).map(({ id }) => id) }));
  const declaredIds = new Set(meanings.flatMap(({ ids }) => ids));

  const undeclared = [...actual].flatMap((id) => {
    const parent = declaredIds.has(id) ? undefined : assetById(catalog, id);
    if (!parent || parent.kind === "routine" || isDbtScratch(parent.shortName)) return [];
    return {
      namespace: parent.namespace,
      project: parent.project,
      dataset: parent.dataset,
      table: parent.shortName,
    };
  });
  const unread = meanings.flatMap(({ table, ids }) =>
    ids.some((id) => actual.has(id)) || !wouldShow(catalog, asset, node, table) ? [] : table,
  );
  return undeclared.length + unread.length > 0 ? [{ kind: "parents", undeclared, unread }] : [];
}

/** Whether a read of this parent would be among the edges, so that its absence means something. */
function wouldShow(catalog: Catalog, asset: Asset, node: StoredNode, parent: TableRef): boolean {
  // One run of an incremental model need not read all that a full one does.
  if (node.materialization !== "view" && node.materialization !== "table") return false;
  // A parent that the model's own SQL does not name is read by a function or a hook.
  const sql = codeOf(catalog, node).compiled;
  if (sql === undefined) return !gapsOf(catalog, [asset.id]).get(asset.id);
  const wordsOf = (text: string) => ` ${text.toLowerCase().replace(/\W+/g, " ").trim()} `;
  return wordsOf(sql).includes(wordsOf(parent.table));
}

export const isDbtScratch = (table: string): boolean => /__dbt_(tmp|backup)[\d_]*$/.test(table);
