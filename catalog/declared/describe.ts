import type { Caller } from "../access/caller.ts";
import { textGuard } from "../access/mentions.ts";
import { hiddenByName, isShutOut } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { WITHHELD } from "../curation/shown-text.ts";
import { resolveAsset } from "../inventory/resolve.ts";
import type { StoredNode } from "../model/declared.ts";
import { codeOf } from "./code.ts";
import { listDrift } from "./drift/findings.ts";
import { nodesOfAsset, nodesWithKeys } from "./nodes.ts";

/** What an asset's header needs, from the node that speaks for it. The caller may see the asset. */
export function declaredSummary(catalog: Catalog, assetId: number) {
  const [node] = nodesOfAsset(catalog, assetId);
  return node ? { tool: node.tool, resourceType: node.resourceType, url: node.url ?? null } : null;
}

/** Each node that names the asset, with its code, and how the warehouse differs from them. */
export function describeDeclarations(catalog: Catalog, caller: Caller, name: string) {
  const { id } = resolveAsset(catalog, caller, name);
  const namesHidden = textGuard(catalog, caller);
  const nodes = nodesOfAsset(catalog, id).map((node) => {
    // Parents, and the names of tests, can name restricted tables. Lineage and quality show those that may be seen.
    const { parents, parentTables, relation, assetId, managesDataset, tests, columns, ...shown } = node;
    const { raw = null, compiled = null } = codeOf(catalog, node);
    const isWithheld =
      (compiled !== null && namesHidden(compiled)) ||
      (raw !== null && (namesHidden(raw) || hasHiddenParent(catalog, caller, node)));
    return {
      ...shown,
      testCount: tests.length,
      code: isWithheld ? { raw: `-- ${WITHHELD}`, compiled: null } : { raw, compiled },
    };
  });
  return { nodes, drift: listDrift(catalog, caller, { assetId: id }) };
}

export type Declarations = ReturnType<typeof describeDeclarations>;

/** Code as written names its parents by `ref()`, which no look at the text would catch. */
function hasHiddenParent(catalog: Catalog, caller: Caller, { parents }: StoredNode): boolean {
  if (!isShutOut(catalog, caller)) return false;
  const isHidden = hiddenByName(catalog, caller);
  return nodesWithKeys(catalog, parents).some(({ relation }) => relation && isHidden(relation.ref));
}
