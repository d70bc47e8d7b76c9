// Possible savings that are not cleanup candidates, because each needs a choice that Helios cannot make.

import { and, asc, between, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { listDatasets, readProfiles } from "#catalog/inventory";
import { idsOf } from "#catalog/model/asset.ts";
import { assetPath } from "#catalog/model/paths.ts";
import { quoteName } from "#catalog/model/quoting.ts";
import { usesGoogleSql } from "#catalog/model/systems.ts";
import { notify } from "#catalog/notifications";
import { assetById, assetFields, type Catalog, crawledFacts, earliestNow } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { type Paging, rangeOf, uncounted, WHOLE } from "#catalog/util/paging.ts";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { upsert } from "#db/queries.ts";
import { expiryWarnings, verdicts } from "#db/schema/cleanup.ts";
import { assets, records } from "#db/schema/inventory.ts";
import { currentVerdictOf, readExemptions } from "./current-verdict.ts";
import { peopleToAsk } from "./stakeholders.ts";

const ROWS_SHOWN = 100;
const EXPIRY_WARNING_MS = 14 * DAY;

function judgedAssets(catalog: Catalog, where: SQL | undefined, order: SQL, paging: Paging) {
  const { offset, limit } = rangeOf(paging);
  const rows = catalog.db
    .select({
      ...assetFields,
      monthlyCost: verdicts.cost,
      expiresAt: verdicts.expiresAt,
      verdict: verdicts.verdict,
    })
    .from(verdicts)
    .innerJoin(assets, eq(assets.id, verdicts.assetId))
    .where(where)
    .orderBy(order)
    .limit(limit + 1)
    .offset(offset)
    .all();
  return uncounted(rows, paging);
}

const expiringSoon = (catalog: Catalog) =>
  between(verdicts.expiresAt, catalog.now(), catalog.now() + EXPIRY_WARNING_MS);

/** Assets that only scheduled dashboard refreshes read, the most expensive first. */
export function listOnlyRefreshed(catalog: VisibleCatalog, paging: Paging = { limit: ROWS_SHOWN }) {
  return judgedAssets(catalog, sql`${verdicts.onlyRefreshed}`, desc(verdicts.cost), paging);
}

export function listExpiring(catalog: VisibleCatalog, paging: Paging = { limit: ROWS_SHOWN }) {
  return judgedAssets(catalog, expiringSoon(catalog), asc(verdicts.expiresAt), paging);
}

export function readAdvice(catalog: VisibleCatalog) {
  return {
    currency: catalog.settings.cleanup.prices.currency,
    onlyRefreshed: listOnlyRefreshed(catalog).items,
    expiring: listExpiring(catalog).items,
    scratch: proposeLifetimes(catalog),
  };
}

const LIFETIMES_DAYS = [30, 60, 90, 180, 365];
const DATASETS_SHOWN = 10;
const TABLES_SHOWN = 10;

/**
 * For each scratch dataset without a default expiration, the shortest lifetime that would have broken no logged read.
 */
function proposeLifetimes(catalog: VisibleCatalog) {
  const { db } = catalog;
  const exemptions = readExemptions(catalog);
  const scratch = listDatasets(catalog)
    .filter(
      ({ id, layer, assetCount }) =>
        assetCount > 0 &&
        catalog.settings.cleanup.scratchLayers.includes(layer ?? "") &&
        usesGoogleSql(assetById(catalog, id)?.namespace ?? "") &&
        !crawledFacts(catalog, id).defaultTableExpirationMs,
    )
    .sort((a, b) => b.sizeBytes - a.sizeBytes)
    .slice(0, DATASETS_SHOWN);

  return scratch.map(({ id, name, dataset }) => {
    const ofDataset = db
      .select({ ...assetFields, createdAt: records.createdAt, lastUseDay: verdicts.lastUseDay })
      .from(verdicts)
      .innerJoin(assets, eq(assets.id, verdicts.assetId))
      .innerJoin(records, eq(records.id, assets.recordId))
      .where(eq(verdicts.datasetId, id))
      .orderBy(desc(verdicts.cost))
      .all();
    const ageOf = (createdAt: number | null, at: number) => (at - (createdAt ?? at)) / DAY;
    const oldestWhenRead = ofDataset.reduce(
      (oldest, { createdAt, lastUseDay }) =>
        Math.max(oldest, lastUseDay ? ageOf(createdAt, startOfDay(lastUseDay)) : 0),
      0,
    );
    const days = LIFETIMES_DAYS.find((lifetime) => lifetime > oldestWhenRead) ?? Math.max(...LIFETIMES_DAYS);
    const outlived = ofDataset
      .filter(({ createdAt }) => ageOf(createdAt, catalog.now()) > days)
      .map((asset) => ({ ...asset, ...currentVerdictOf(catalog, asset.id, exemptions) }));
    return {
      name,
      dataset,
      days,
      sql: `ALTER SCHEMA ${quoteName(name)} SET OPTIONS (default_table_expiration_days = ${days});`,
      outlivedCount: outlived.length,
      outlivedCost: outlived.reduce((sum, { monthlyCost }) => sum + monthlyCost, 0),
      outlived: outlived.slice(0, TABLES_SHOWN),
    };
  });
}

/** Tells owners, once for each expiration time. Call inside a transaction. */
export function warnOfExpiries(catalog: Catalog): void {
  const { db } = catalog;
  const unwarned = and(
    expiringSoon(catalog),
    sql`${verdicts.expiresAt} is not (select expires_at from ${expiryWarnings} where asset_id = ${verdicts.assetId})`,
  );
  const expiring = judgedAssets(catalog, unwarned, asc(verdicts.expiresAt), WHOLE).items;
  db.delete(expiryWarnings)
    .where(lt(expiryWarnings.expiresAt, earliestNow(catalog)))
    .run();
  if (expiring.length === 0) return;

  const profiles = readProfiles(catalog, idsOf(expiring));
  const items = expiring.flatMap(({ id, name, expiresAt, verdict }, index) => {
    const profile = profiles[index];
    if (!profile || !expiresAt) return [];
    upsert(db, expiryWarnings, ["assetId"], { assetId: id, expiresAt });
    const text = `It expires on ${dayOf(expiresAt)}${verdict === "used" ? ", and is still being read" : ""}.`;
    return { title: name, text, link: assetPath(name), assetIds: [id], to: peopleToAsk(catalog, profile) };
  });
  notify(catalog, {
    key: `expiry:${catalog.now()}`,
    title: (lines) => `${countOf(lines.length, "table")} of yours will expire within two weeks`,
    text: "The warehouse deletes a table when it expires. To keep one, change its expiration there.",
    items,
  });
}
