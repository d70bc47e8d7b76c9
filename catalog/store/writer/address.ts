// A server's address is part of its assets' identity. When a source is given another, its assets follow.
import { and, count, eq, inArray, ne, not } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { fullName, qualifiedName } from "#catalog/model/names.ts";
import { edits } from "#db/schema/curation.ts";
import { assets, formerNames, records } from "#db/schema/inventory.ts";
import { definitions } from "#db/schema/onboarding.ts";
import { writeInBatches } from "#db/write.ts";
import { assetByName, assetFields } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { markChanged } from "../feed.ts";

const LIVE = ["present", "unreachable", "declared"] as const;

/** Call once the source has answered under `namespace`, and before anything is stored there. */
export async function followAddress(catalog: Catalog, source: string, namespace: string): Promise<void> {
  const [scheme, address] = namespace.split("://");
  if (!address) return;
  const elsewhere = catalog.db
    .select({ dataset: assetFields, status: records.status })
    .from(records)
    .innerJoin(assets, eq(assets.id, records.datasetId))
    .where(and(eq(records.source, source), eq(records.tableName, ""), ne(assets.namespace, namespace)))
    .all()
    .filter(({ dataset }) => dataset.namespace.startsWith(`${scheme}://`))
    .map(({ dataset, status }) => ({ dataset, isLive: LIVE.some((live) => live === status) }));
  const former = new Set(elsewhere.filter(({ isLive }) => isLive).map(({ dataset }) => dataset.namespace));
  // Live datasets move last, so that a crawl which is killed midway still finds the former address next time.
  const moving = elsewhere
    .filter(({ dataset }) => former.has(dataset.namespace))
    .sort((a, b) => Number(a.isLive) - Number(b.isLive));
  await writeInBatches(catalog.db, moving, ({ dataset }) => moveDataset(catalog, source, dataset, namespace));
}

/** If a dataset already exists at the new address, as one declared by dbt may, it swaps to the former address. */
function moveDataset(catalog: Catalog, source: string, dataset: Asset, to: string): void {
  if (isCrawledByOthers(catalog, source, dataset)) return;
  const twin = assetByName(catalog, to, fullName(dataset));
  if (twin && keepsItsPlace(catalog, source, twin, dataset)) return;
  if (twin) setNamespace(catalog, twin, "");
  for (const asset of setNamespace(catalog, dataset, to)) {
    const former = {
      name: qualifiedName(asset.namespace, bareNameOf(asset)),
      assetId: asset.id,
      until: catalog.now(),
    };
    catalog.db.insert(formerNames).values(former).onConflictDoNothing().run();
  }
  if (twin) setNamespace(catalog, twin, dataset.namespace);
  // Lineage, runs and tests are stored under names. One that is known at both addresses stays as it is.
  catalog.db
    .$prepare(`update or ignore lineage_names set namespace = :to
      where place = :place and namespace = :namespace and project = :project and dataset = :dataset`)
    .run({ ...dataset, to, place: fullName(dataset).toLowerCase() });
}

function keepsItsPlace(catalog: Catalog, source: string, twin: Asset, dataset: Asset): boolean {
  const [theirs, ours] = [curationCountOf(catalog, twin), curationCountOf(catalog, dataset)];
  return isCrawledByOthers(catalog, source, twin) ? theirs > 0 || ours === 0 : theirs > ours;
}

function isCrawledByOthers({ db }: Catalog, source: string, dataset: Asset): boolean {
  const isOthers = and(ne(records.source, source), not(records.isDeclaration), inArray(records.status, LIVE));
  return (
    db
      .select({ id: records.id })
      .from(records)
      .where(and(eq(records.assetId, dataset.id), isOthers))
      .get() !== undefined
  );
}

/** How many edits and definitions people have made in a dataset. */
function curationCountOf({ db }: Catalog, dataset: Asset): number {
  const inDataset = db.select({ id: assets.id }).from(assets).where(eq(assets.datasetId, dataset.id));
  const counts = [
    db.select({ count: count() }).from(edits).where(inArray(edits.assetId, inDataset)).get(),
    db.select({ count: count() }).from(definitions).where(inArray(definitions.sourceId, inDataset)).get(),
  ];
  return counts.reduce((sum, row) => sum + (row?.count ?? 0), 0);
}

/** A name that begins with the namespace changes with it. Returns the assets as they were. */
function setNamespace(catalog: Catalog, dataset: Asset, namespace: string): Asset[] {
  const { db } = catalog;
  const moved = db.select(assetFields).from(assets).where(eq(assets.datasetId, dataset.id)).all();
  for (const asset of moved) {
    const bare = bareNameOf(asset);
    const name = asset.name === bare ? bare : qualifiedName(namespace, bare);
    db.update(assets).set({ namespace, name }).where(eq(assets.id, asset.id)).run();
    markChanged(catalog, asset.id);
  }
  return moved;
}

const bareNameOf = (asset: Asset) =>
  fullName({ ...asset, table: asset.kind === "dataset" ? undefined : asset.shortName });
