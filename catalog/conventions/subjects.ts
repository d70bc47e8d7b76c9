import { and, inArray, notInArray } from "drizzle-orm";
import { LISTED } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import type { StoredNode } from "#catalog/model/declared.ts";
import type { Layer, LayerRole } from "#catalog/model/settings/layers.ts";
import {
  allNodes,
  assetFields,
  byAsset,
  type Catalog,
  DeclaredGraph,
  findLayer,
  IS_CURRENT,
  isFromPackage,
  JOINS,
  jobsSince,
} from "#catalog/store";
import { assets } from "#db/schema/inventory.ts";

/** What the rules check: an asset, or an ephemeral dbt model, which has no table. */
export interface CheckedModel {
  /** Survives a rename. */
  key: string;
  name: string;
  shortName: string;
  asset?: Asset;
  node?: StoredNode;
  layer?: Layer;
  role?: LayerRole;
  /** Sandboxes, installed packages, and tables in no layer or project are exempt from the rules. */
  isJudged: boolean;
  parents: Set<CheckedModel>;
  children: Set<CheckedModel>;
}

function subjectOf(catalog: Catalog, asset: Asset | undefined, node: StoredNode | undefined): CheckedModel {
  const shortName = asset?.shortName ?? node?.name ?? "";
  const isDashboard = asset?.kind === "dashboard";
  const layer = isDashboard
    ? undefined
    : findLayer(catalog, { dataset: asset?.dataset, table: shortName, folder: node?.folder });
  const isRawInput = node?.resourceType === "source" && !layer;
  return {
    key: asset ? String(asset.id) : `${node?.source} ${node?.key}`,
    name: asset?.name ?? shortName,
    shortName,
    asset,
    node,
    layer,
    role: isRawInput ? "source" : layer?.role,
    isJudged: (layer ? layer.role !== undefined : node !== undefined) && !(node && isFromPackage(node)),
    parents: new Set(),
    children: new Set(),
  };
}

/** Joined by every current edge: those of views and jobs as well as those that code declares. */
export function gatherModels(catalog: Catalog): CheckedModel[] {
  const { db } = catalog;
  const graph = new DeclaredGraph(catalog, allNodes(catalog));
  const nodes = byAsset(graph.nodes);
  const listed = db
    .select(assetFields)
    .from(assets)
    .where(and(notInArray(assets.kind, ["dataset", "routine"]), inArray(assets.status, LISTED)))
    .all();
  const built = new Map(
    listed.map((asset) => [asset.id, subjectOf(catalog, asset, nodes.get(asset.id)?.[0])]),
  );
  const ephemeral = new Map(
    graph.nodes
      .filter((node) => node.materialization === "ephemeral")
      .map((node) => [node, subjectOf(catalog, undefined, node)]),
  );
  const subjects = [...built.values(), ...ephemeral.values()];

  function link(parent: CheckedModel | undefined, child: CheckedModel | undefined): void {
    if (!parent || !child || parent === child) return;
    child.parents.add(parent);
    parent.children.add(child);
  }

  // Lineage runs straight through an ephemeral model, which must not be taken for skipping its layer.
  const reachedThroughEphemeral = new Set<string>();
  for (const subject of subjects) {
    const parents = subject.node ? graph.parentsOf(subject.node) : [];
    for (const parent of parents) link(ephemeral.get(parent) ?? built.get(parent.assetId ?? 0), subject);
    for (const parent of parents.filter((it) => ephemeral.has(it))) {
      for (const { assetId } of graph.builtParentsOf(parent))
        reachedThroughEphemeral.add(`${assetId} ${subject.key}`);
    }
  }

  // A snapshot or clone is a backup of its table, and no step in the model.
  const edges = db.$prepare<object, [number, number]>(
    `select distinct parent.node, child.node from ${JOINS.up} where d.origin <> 'copy' and ${IS_CURRENT}`,
  );
  for (const [from, to] of edges.raw().iterate({ jobsSince: jobsSince(catalog) })) {
    if (!reachedThroughEphemeral.has(`${from} ${to}`)) link(built.get(from), built.get(to));
  }
  return subjects;
}
