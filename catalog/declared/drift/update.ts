import { and, eq, notInArray } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { StoredNode } from "#catalog/model/declared.ts";
import {
  allNodes,
  assetsById,
  assetsNamed,
  byAsset,
  type Catalog,
  DeclaredGraph,
  isFromPackage,
  isWildcard,
} from "#catalog/store";
import { drift } from "#db/schema/declared.ts";
import { assets } from "#db/schema/inventory.ts";
import { writeInBatches } from "#db/write.ts";
import { absenceOf, type CoverageOf, lastListings } from "./absent.ts";
import { columnDifferences, isDbtScratch, parentDifferences } from "./differences.ts";
import type { DriftDetail } from "./wording.ts";

type Finding = Omit<typeof drift.$inferSelect, "since">;

function finding(assetId: number, node: StoredNode, detail: DriftDetail, isError = false): Finding {
  const severity = isError ? "error" : "warning";
  const file = detail.kind === "undeclared" ? null : (node.file ?? null);
  return { assetId, kind: detail.kind, source: node.source, severity, file, detail };
}

/** Compares every declaration with what crawls found. A finding that stays keeps its date. */
export async function updateDrift(catalog: Catalog, coverageOf: CoverageOf): Promise<void> {
  const graph = new DeclaredGraph(catalog, allNodes(catalog));
  const declared = byAsset(graph.nodes);
  const tables = [...assetsById(catalog, declared.keys()).values()].filter(
    ({ kind }) => kind !== "dashboard",
  );
  const listedAt = tables.length > 0 ? await lastListings(catalog, coverageOf) : () => 0;

  const found = tables.flatMap((asset) =>
    (declared.get(asset.id) ?? []).flatMap((node) => {
      const absence = absenceOf(catalog, asset, node, listedAt);
      if (!absence) return asset.status === "present" ? differences(catalog, graph, asset, node) : [];
      const isMade = node.resourceType !== "source";
      // A new model is absent until its first build, and packages declare sources that may not exist.
      const isError = absence.wasSeen || (!isMade && !isFromPackage(node));
      return finding(asset.id, node, { kind: "absent", ...absence, isMade }, isError);
    }),
  );
  await store(catalog, [...found, ...undeclaredTables(catalog, tables, declared)]);
}

function differences(catalog: Catalog, graph: DeclaredGraph, asset: Asset, node: StoredNode): Finding[] {
  // A model of another project has no file here, and its parents are not given. A family's shards may each have their own.
  const hasParents = node.resourceType === "model" && node.file !== undefined && asset.kind !== "family";
  const parents = hasParents ? parentDifferences(catalog, asset, node, graph.parentTablesOf(node)) : [];
  return [
    ...columnDifferences(catalog, asset, node).map((detail) =>
      finding(asset.id, node, detail, node.hasContract),
    ),
    ...parents.map((detail) => finding(asset.id, node, detail)),
  ];
}

function undeclaredTables(catalog: Catalog, tables: Asset[], declared: Map<number, StoredNode[]>): Finding[] {
  const managers = new Map<number, StoredNode>();
  const matched = new Set<number>();
  // The view that points at a model's latest version has no node.
  const versioned = new Set<string>();
  for (const { id, datasetId } of tables) {
    for (const node of declared.get(id) ?? []) {
      if (node.managesDataset) managers.set(datasetId, node);
      if (node.key.includes(`.${node.name}.v`)) versioned.add(`${datasetId} ${node.name}`);
      const ref = node.relation?.ref;
      if (ref && isWildcard(ref)) for (const match of assetsNamed(catalog, ref)) matched.add(match.id);
    }
  }
  return [...managers].flatMap(([datasetId, manager]) =>
    catalog.db
      .select({ id: assets.id, shortName: assets.shortName })
      .from(assets)
      .where(
        and(
          eq(assets.datasetId, datasetId),
          eq(assets.status, "present"),
          notInArray(assets.kind, ["dataset", "routine"]),
        ),
      )
      .all()
      .filter(({ id }) => !declared.has(id) && !matched.has(id))
      .filter(({ shortName }) => !isDbtScratch(shortName) && !versioned.has(`${datasetId} ${shortName}`))
      .map(({ id }) => finding(id, manager, { kind: "undeclared" })),
  );
}

async function store(catalog: Catalog, findings: Finding[]): Promise<void> {
  const { db } = catalog;
  const keyOf = ({ assetId, kind }: Finding) => `${assetId} ${kind}`;
  const contentOf = ({ source, severity, file, detail }: Finding) =>
    JSON.stringify([source, severity, file, detail]);
  const stored = new Map(
    db
      .select()
      .from(drift)
      .all()
      .map((row) => [keyOf(row), row]),
  );
  // Of several findings of one kind, keep that of the asset's primary node.
  const current = new Map(findings.toReversed().map((found) => [keyOf(found), found]));

  const gone = [...stored.values()].filter((row) => !current.has(keyOf(row)));
  await writeInBatches(db, gone, ({ assetId, kind }) => {
    db.delete(drift)
      .where(and(eq(drift.assetId, assetId), eq(drift.kind, kind)))
      .run();
  });
  const changed = [...current.values()].filter((found) => {
    const before = stored.get(keyOf(found));
    return !before || contentOf(before) !== contentOf(found);
  });
  await writeInBatches(db, changed, (found) => {
    db.insert(drift)
      .values({ ...found, since: catalog.now() })
      .onConflictDoUpdate({ target: [drift.assetId, drift.kind], set: found })
      .run();
  });
}
