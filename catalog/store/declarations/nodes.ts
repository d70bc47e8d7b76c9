import type { SQL } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { DeclaredNode, StoredNode } from "#catalog/model/declared.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { RESOURCE_TYPES, TOOLS } from "#catalog/model/tools/registry.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { inList, inListParam, keyedBy, listOf, preparedFor } from "#db/queries.ts";
import { declaredNodes } from "#db/schema/declared.ts";
import type { Catalog } from "../catalog.ts";
import { codeOf } from "./code.ts";

// Reads of declared nodes.

const fields = {
  source: declaredNodes.source,
  assetId: declaredNodes.assetId,
  builtAt: declaredNodes.builtAt,
  node: declaredNodes.node,
};
type Row = Pick<typeof declaredNodes.$inferSelect, keyof typeof fields>;

const statements = preparedFor((db) => ({
  ofAssets: db.select(fields).from(declaredNodes).where(inListParam(declaredNodes.assetId, "ids")),
  ofAsset: db.select(fields).from(declaredNodes).where(keyedBy(declaredNodes, "assetId")),
}));

const toNode = ({ node, source, assetId, builtAt }: Row): StoredNode =>
  Object.assign(node as DeclaredNode, { source, assetId, builtAt: builtAt ?? undefined });

export function nodesWhere({ db }: Catalog, condition?: SQL): StoredNode[] {
  return db.select(fields).from(declaredNodes).where(condition).all().map(toNode);
}

/** The node that builds the table comes first, and its own project before one that only refers to it. */
function byAuthority(a: StoredNode, b: StoredNode): number {
  const rank = (node: StoredNode) =>
    RESOURCE_TYPES.indexOf(node.resourceType) * 2 + Number(isFromPackage(node));
  return rank(a) - rank(b) || a.source.localeCompare(b.source) || a.key.localeCompare(b.key);
}

/** It comes from an installed package or another project, so it cannot be changed where it was read. */
export const isFromPackage = (node: DeclaredNode): boolean =>
  node.package !== undefined && node.package !== node.project;

export function allNodes(catalog: Catalog): StoredNode[] {
  return nodesWhere(catalog);
}

export function hasDeclarations({ db }: Catalog): boolean {
  return db.$prepare("select 1 from declared_nodes").get() !== undefined;
}

function nodesWithKeys(catalog: Catalog, keys: Iterable<string>): StoredNode[] {
  return nodesWhere(catalog, inList(declaredNodes.key, keys));
}

/** The primary node comes first. */
export function nodesOfAsset({ db }: Catalog, assetId: number): StoredNode[] {
  return statements(db).ofAsset.all({ assetId }).map(toNode).sort(byAuthority);
}

/** The names of a dashboard's sheets. */
export const partsOfAsset = (catalog: Catalog, { id, kind }: Pick<Asset, "id" | "kind">): string[] =>
  kind === "dashboard" ? nodesOfAsset(catalog, id).flatMap(({ parts = [] }) => parts) : [];

/** By asset id, for those that have any. Each asset's primary node comes first. */
export function nodesOfAssets(catalog: Catalog, ids: Iterable<number>): Map<number, StoredNode[]> {
  return byAsset(
    statements(catalog.db)
      .ofAssets.all({ ids: listOf(ids) })
      .map(toNode),
  );
}

export function byAsset(nodes: StoredNode[]): Map<number, StoredNode[]> {
  const placed = nodes.filter(({ assetId }) => assetId !== null).sort(byAuthority);
  return groupBy(placed.map((node) => [node.assetId as number, node] as const));
}

/** Finds parents among `nodes`. A key means the node of the same source, or else another project's. */
export class DeclaredGraph {
  private readonly byKey: Map<string, StoredNode[]>;

  constructor(
    private readonly catalog: Catalog,
    readonly nodes: StoredNode[],
  ) {
    this.byKey = groupBy(nodes.map((node) => [node.key, node] as const));
  }

  /** As declared, ephemeral models included. */
  parentsOf(child: StoredNode): StoredNode[] {
    return child.parents.flatMap((key) => {
      const found = this.byKey.get(key) ?? [];
      const own = found.find((node) => node.source === child.source);
      return (
        own ??
        this.inEnvironmentOf(
          child,
          found.filter((node) => TOOLS[node.tool].declares.hasGlobalKeys),
        ) ??
        []
      );
    });
  }

  /**
   * Another project may be a source once for each of its environments. The child's is the one whose table its SQL
   * names, or else the one that is built nearest to it.
   */
  private inEnvironmentOf(child: StoredNode, candidates: StoredNode[]): StoredNode | undefined {
    if (candidates.length < 2) return candidates[0];
    const sql = (codeOf(this.catalog, child).compiled ?? "").replace(/[`"]/g, "").toLowerCase();
    const names = new Set(sql.split(/[\s,;()]+/));
    const home = child.relation?.ref;
    const tests: ((ref: TableRef) => boolean)[] = [
      (ref) => names.has(fullName(ref).toLowerCase()),
      (ref) => ref.namespace === home?.namespace,
      (ref) => ref.project.toLowerCase() === home?.project.toLowerCase(),
      (ref) => ref.dataset.toLowerCase() === home?.dataset.toLowerCase(),
    ];
    return tests.reduce((left, test) => {
      const passed = left.filter(({ relation }) => relation && test(relation.ref));
      return passed.length > 0 ? passed : left;
    }, candidates.toSorted(byAuthority))[0];
  }

  /** The nearest ancestors that have an asset, so without ephemeral models. */
  builtParentsOf(node: StoredNode): StoredNode[] {
    const reached = new Set(this.parentsOf(node));
    for (const parent of reached) {
      if (!parent.relation) for (const further of this.parentsOf(parent)) reached.add(further);
    }
    return [...reached].filter((parent) => parent.relation && parent !== node);
  }

  /** Its declared parent tables and dashboards, each once. */
  parentTablesOf(node: StoredNode): TableRef[] {
    const built = this.builtParentsOf(node).flatMap(({ relation }) => relation?.ref ?? []);
    const tables = [...built, ...(node.parentTables ?? [])];
    return [...new Map(tables.map((table) => [`${table.namespace} ${fullName(table)}`, table])).values()];
  }
}

/** Just enough of the graph to find one node's built parents. */
export function graphAbove(catalog: Catalog, node: StoredNode): DeclaredGraph {
  const nodes = [node];
  const asked = new Set([node.key]);
  for (let keys = node.parents; keys.length > 0; ) {
    for (const key of keys) asked.add(key);
    const found = nodesWithKeys(catalog, keys);
    nodes.push(...found);
    keys = found
      .flatMap(({ relation, parents }) => (relation ? [] : parents))
      .filter((key) => !asked.has(key));
  }
  return new DeclaredGraph(catalog, nodes);
}
