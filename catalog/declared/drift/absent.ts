import { and, eq } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { StoredNode } from "#catalog/model/declared.ts";
import type { TableRef } from "#catalog/model/names.ts";
import type { Source } from "#catalog/model/source.ts";
import { assetsNamed, type Catalog, isWildcard, Listings } from "#catalog/store";
import { param, preparedFor } from "#db/queries.ts";
import { assets, records } from "#db/schema/inventory.ts";

/** What a configured source's settings take in, or undefined where that cannot be told. */
export type CoverageOf = (source: string) => Promise<Source["covers"] | undefined>;

const statements = preparedFor((db) => ({
  projects: db
    .selectDistinct({ namespace: assets.namespace, project: assets.project })
    .from(assets)
    .crossJoin(records)
    .where(
      and(
        eq(assets.kind, "dataset"),
        eq(records.source, param("source")),
        eq(records.datasetId, assets.id),
        eq(records.tableName, ""),
      ),
    ),
  statuses: db
    .select({ status: records.status })
    .from(records)
    .where(
      and(
        eq(records.assetId, param("id")),
        eq(records.tableName, param("table")),
        eq(records.isDeclaration, false),
      ),
    ),
}));

/** Tells when a complete listing last looked where a table would be. */
export async function lastListings(catalog: Catalog, coverageOf: CoverageOf) {
  const all = await Promise.all(
    Listings.stored(catalog).map(async ({ source, listedAt, listings }) => {
      const covers = await coverageOf(source);
      // An export is a complete listing of its own projects alone.
      const projects = statements(catalog.db).projects.all({ source });
      const hasProject = (ref: TableRef) =>
        projects.some(({ namespace, project }) => namespace === ref.namespace && project === ref.project);
      return (ref: TableRef) =>
        covers?.(ref) && hasProject(ref) && listings.wouldHaveListed(ref) ? listedAt : 0;
    }),
  );
  return (ref: TableRef): number => Math.max(0, ...all.map((listedAt) => listedAt(ref)));
}

/** A table counts as absent only if a complete listing missed it after the tool last built it. */
export function absenceOf(
  catalog: Catalog,
  asset: Asset,
  { relation, builtAt = 0 }: StoredNode,
  listedAt: (ref: TableRef) => number,
): { wasSeen: boolean } | undefined {
  if (!relation) return undefined;
  const { ref } = relation;
  if (isWildcard(ref) && assetsNamed(catalog, ref).some(({ status }) => status === "present"))
    return undefined;
  if (asset.status === "missing") return { wasSeen: true };

  const isOneShard = asset.kind === "family" && asset.status === "present" && !isWildcard(ref);
  const shards = isOneShard ? statements(catalog.db).statuses.all({ id: asset.id, table: ref.table }) : [];
  const isUnfound = isOneShard
    ? shards.every(({ status }) => status === "missing")
    : asset.status === "declared";
  return isUnfound && listedAt(ref) > builtAt ? { wasSeen: shards.length > 0 } : undefined;
}
