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
  derivedEdgesOf,
  graphAbove,
  hasDeclarations,
  nodesOfAsset,
} from "#catalog/store";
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
    reads: kind === "dashboard" ? readsOf(catalog, id) : [],
    drift: hasDeclarations(catalog) ? listDrift(catalog, { assetId: id }) : [],
  };
}

export type Declarations = ReturnType<typeof describeDeclarations>;

/** Code as written names its parents by `ref()`, which no look at the text would catch. */
function hasHiddenParent(catalog: VisibleCatalog, node: StoredNode): boolean {
  if (!isRestrictedFromAny(catalog)) return false;
  return graphAbove(catalog, node).parentTablesOf(node).some(hiddenByName(catalog));
}

/** The assets that a dashboard reads directly. */
function readsOf(catalog: VisibleCatalog, id: number) {
  const ids = derivedEdgesOf(catalog, [id], "up").map(({ from }) => from);
  return [...assetsById(catalog, ids).values()]
    .map(({ name, kind, dataset, shortName }) => ({ name, kind, dataset, shortName }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
