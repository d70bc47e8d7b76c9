import {
  hiddenByName,
  isRestrictedFromAny,
  resolveAsset,
  sqlGuard,
  type VisibleCatalog,
} from "#catalog/access";
import type { StoredNode } from "#catalog/model/declared.ts";
import { WITHHELD } from "#catalog/model/prose.ts";
import {
  assetsById,
  type Catalog,
  codeOf,
  graphAbove,
  hasDeclarations,
  nodesOfAsset,
  usesOf,
} from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { listDrift } from "./drift/findings.ts";

/** What an asset's header needs, from its primary node. */
export function declaredSummary(catalog: Catalog, assetId: number) {
  const [node] = nodesOfAsset(catalog, assetId);
  if (!node) return null;
  const { tool, url = null } = node;
  return { tool, url, host: url && new URL(url).host };
}

/** Each node that names the asset, with its code, and how the warehouse differs from them. */
export function describeDeclarations(catalog: VisibleCatalog, name: string) {
  const { id, kind } = resolveAsset(catalog, name);
  const namesHidden = sqlGuard(catalog);
  const nodes = nodesOfAsset(catalog, id).map((node) => {
    // Parents, and the names of tests, can name restricted tables. Lineage and quality show those that may be seen.
    const { parents, parentTables, relation, assetId, managesDataset, tests, columns, ...shown } = node;
    const { raw = null, compiled = null } = codeOf(catalog, node);
    const isWithheld =
      (compiled !== null && namesHidden(compiled)) ||
      (raw !== null && (namesHidden(raw) || hasHiddenParent(catalog, node)));
    return {
      ...shown,
      testCount: tests.length,
      code: isWithheld ? { raw: `-- ${WITHHELD}`, compiled: null } : { raw, compiled },
    };
  });
  return {
    nodes,
    ...(kind === "dashboard" ? readsOf(catalog, id) : { reads: [], readCount: 0 }),
    drift: hasDeclarations(catalog) ? listDrift(catalog, { assetId: id }) : [],
  };
}

export type Declarations = ReturnType<typeof describeDeclarations>;

/** Code as written names its parents by `ref()`, which no look at the text would catch. */
function hasHiddenParent(catalog: VisibleCatalog, node: StoredNode): boolean {
  if (!isRestrictedFromAny(catalog)) return false;
  return graphAbove(catalog, node).parentTablesOf(node).some(hiddenByName(catalog));
}

const READS_SHOWN = 200;

/** The assets that a dashboard reads directly, by name. Only the job log tells of columns and times. */
function readsOf(catalog: VisibleCatalog, id: number) {
  const edges = groupBy([...usesOf(catalog, [id], "up")].map((edge) => [edge.from, edge]));
  const all = [...assetsById(catalog, edges.keys()).values()].sort((a, b) => a.name.localeCompare(b.name));
  const reads = all.slice(0, READS_SHOWN).map(({ id, name, kind, dataset, shortName }) => {
    const own = edges.get(id) ?? [];
    const times = own.flatMap(({ origin, lastSeenAt }) => (origin === "dashboard" ? lastSeenAt : []));
    return {
      ...{ name, kind, dataset, shortName },
      columns: [...new Set(own.flatMap(({ use }) => use.edges.map(([path]) => path || "*")))].sort(),
      isComplete: own.every(({ use }) => use.complete),
      lastReadAt: times.length > 0 ? Math.max(...times) : null,
    };
  });
  return { reads, readCount: all.length };
}
