import { eq } from "drizzle-orm";
import { resolveAsset } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import { type Asset, type AssetKind, type AssetStatus, idsOf } from "#catalog/model/asset.ts";
import { fullName } from "#catalog/model/names.ts";
import { assetsById, layerOf, nameFields } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { inListParam, listOf, preparedFor } from "#db/queries.ts";
import { lineageNames, lineageNodes } from "#db/schema/lineage.ts";
import type { LineageGraph } from "./graph.ts";

/** An asset, or a table that SQL names and the catalog does not hold. That has no kind, status or layer. */
export interface LineageNode {
  id: number;
  name: string;
  project: string;
  dataset: string;
  shortName: string;
  kind: AssetKind | null;
  status: AssetStatus | null;
  layer: string | null;
  /** Only a dashboard has one. */
  title?: string;
}

const namesOfNodes = preparedFor((db) =>
  db
    .select(nameFields)
    .from(lineageNodes)
    .innerJoin(lineageNames, eq(lineageNames.id, lineageNodes.nameId))
    .where(inListParam(lineageNodes.node, "nodes")),
);

/** By id. Those that do not exist or that the caller may not see are left out. */
export function describeNodes(graph: LineageGraph, ids: Iterable<number>): Map<number, LineageNode> {
  const { catalog } = graph;
  const wanted = [...ids];
  const assets = [...assetsById(catalog, wanted).values()];
  const dashboards = idsOf(assets.filter(({ kind }) => kind === "dashboard"));
  const profiles = dashboards.length > 0 ? readProfiles(catalog, dashboards) : [];
  const titles = new Map(profiles.map(({ id, title }) => [id, title && { title }]));
  const inside = assets.map((asset): LineageNode => {
    const { id, name, project, dataset, shortName, kind, status } = asset;
    return {
      id,
      name,
      project,
      dataset,
      shortName,
      kind,
      status,
      layer: layerOf(catalog, asset),
      ...(titles.get(id) || {}),
    };
  });
  const outside = namesOfNodes(catalog.db)
    .all({ nodes: listOf(wanted.filter((id) => id < 0)) })
    .map((name): LineageNode => {
      const { id, project, dataset, table: shortName } = name;
      return {
        id: -id,
        name: fullName(name),
        project,
        dataset,
        shortName,
        kind: null,
        status: null,
        layer: null,
      };
    });
  return new Map([...inside, ...outside].filter((node) => graph.canSee(node)).map((node) => [node.id, node]));
}

export function resolveStart({ catalog }: LineageGraph, name: string): Asset {
  const asset = resolveAsset(catalog, name);
  if (asset.kind !== "dataset") return asset;
  throw new HeliosError(
    "invalid",
    `${asset.name} is a dataset. Name one of its tables, or see the lineage map for datasets.`,
  );
}
