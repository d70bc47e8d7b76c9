import { and, count, desc, eq } from "drizzle-orm";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { Asset, AssetProfile } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { assetFields, type Catalog, wholeOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { inList } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { follows } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import type { Recipient } from "./notify.ts";

/** Following a dataset covers everything in it. */
export async function setFollowing(visible: VisibleCatalog, name: string, isFollowing: boolean) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "viewer", "follow data");
  const { db } = catalog;
  const asset = resolveAsset(visible, name);
  const row = { assetId: asset.id, follower: caller.id, since: catalog.now() };
  const isRow = and(eq(follows.assetId, asset.id), eq(follows.follower, caller.id));
  await write(db, () =>
    (isFollowing
      ? db.insert(follows).values(row).onConflictDoNothing()
      : db.delete(follows).where(isRow)
    ).run(),
  );
  return followState(visible, asset);
}

export interface FollowState {
  following: boolean;
  /** The caller follows the dataset that holds this asset. */
  throughDataset: boolean;
  followers: number;
}

export function followState(catalog: VisibleCatalog, asset: Pick<Asset, "id" | "datasetId">): FollowState {
  const { db } = catalog;
  const found = db
    .$prepare<[object], Record<keyof FollowState, number>>(`select
      exists (select 1 from follows where asset_id = :id and follower = :follower) as following,
      exists (select 1 from follows where asset_id = nullif(:datasetId, :id) and follower = :follower) as throughDataset,
      (select count(*) from follows where asset_id = :id) as followers`)
    .get({ id: asset.id, datasetId: asset.datasetId, follower: catalog.caller.id });
  return {
    following: found?.following === 1,
    throughDataset: found?.throughDataset === 1,
    followers: found?.followers ?? 0,
  };
}

/** What the caller follows, latest first. */
export function listFollowed(catalog: VisibleCatalog, paging: Paging = {}) {
  const { offset, limit } = rangeOf(paging);
  requireRole(catalog.caller, "viewer", "see what you follow");
  const { db } = catalog;
  const isAsset = eq(assets.id, follows.assetId);
  const isMine = eq(follows.follower, catalog.caller.id);
  return {
    ...counted(
      db.select({ all: count() }).from(follows).innerJoin(assets, isAsset).where(isMine).get()?.all ?? 0,
      paging,
    ),
    items: db
      .select({ ...assetFields, since: follows.since })
      .from(follows)
      .innerJoin(assets, isAsset)
      .where(isMine)
      .orderBy(desc(follows.since), desc(follows.assetId))
      .limit(limit)
      .offset(offset)
      .all(),
  };
}

/** For each asset's id: its owners, and those who follow it or its dataset. */
export function ownersAndFollowers(
  { db }: Catalog,
  profiles: Pick<AssetProfile, "id" | "datasetId" | "owners">[],
): Map<number, Recipient[]> {
  const ids = new Set(profiles.flatMap(({ id, datasetId }) => [id, datasetId]));
  const rows = db.select().from(follows).where(inList(follows.assetId, ids)).all();
  const followers = groupBy<number, Recipient>(
    rows.map((row) => [row.assetId, { name: row.follower, type: "person" }]),
  );
  return new Map(
    profiles.map(({ id, datasetId, owners }) => [
      id,
      [...owners, ...[...new Set([id, datasetId])].flatMap((followed) => followers.get(followed) ?? [])],
    ]),
  );
}
