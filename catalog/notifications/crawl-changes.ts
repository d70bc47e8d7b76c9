import { gt, max, sql } from "drizzle-orm";
import { readProfiles } from "#catalog/inventory";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { adviceOn } from "#catalog/model/fields/standard.ts";
import { assetPath } from "#catalog/model/paths.ts";
import { upstreamTitleOf } from "#catalog/model/systems.ts";
import { type AssetEvent, type Catalog, type ColumnChange, crawledFacts, progressOf } from "#catalog/store";
import { countOf, someOf } from "#catalog/util/format.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { unindexed } from "#db/queries.ts";
import { assetEvents } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import { ownersAndFollowers } from "./follows.ts";
import { type NoticeItem, prepareNotice } from "./notify.ts";

const lastNotifiedEvent = progressOf("notifications", 0);
const PAGE = 2_000;
const COLUMNS_NAMED = 5;

/** Lower comes first in a digest, of which only the beginning is shown. */
const URGENCY = { datasetGone: 0, gone: 1, breaking: 2, harmless: 3 };

interface Change extends NoticeItem {
  urgency: number;
}

/**
 * Tells owners and followers what crawls have noticed since the last call, in one message each. The messages
 * and the place in the events are stored together, so a crash loses nothing and repeats nothing.
 */
export async function announceCrawlChanges(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const after = lastNotifiedEvent.read(catalog);
  const byAsset = db
    .select({
      assetId: assetEvents.assetId,
      last: max(assetEvents.id),
      events: sql<string>`json_group_array(json(${assetEvents.event}) order by ${assetEvents.id})`,
    })
    .from(assetEvents)
    .where(gt(assetEvents.id, after))
    .groupBy(unindexed(assetEvents.assetId))
    .all();
  if (byAsset.length === 0) return;

  const changes: Change[] = [];
  for (const page of inGroups(byAsset, PAGE)) {
    changes.push(
      ...changesIn(catalog, new Map(page.map(({ assetId, events }) => [assetId, JSON.parse(events)]))),
    );
  }
  const upTo = byAsset.reduce((highest, { last }) => Math.max(highest, last ?? 0), after);
  const store = prepareNotice(catalog, {
    key: `crawl-changes:${upTo}`,
    title: (items) => `${countOf(items.length, "change")} in the warehouse`,
    items: changes.sort((a, b) => a.urgency - b.urgency),
  });
  await write(db, () => {
    store();
    lastNotifiedEvent.save(catalog, upTo);
  });
}

function changesIn(catalog: Catalog, events: Map<number, AssetEvent[]>): Change[] {
  const profiles = readProfiles(catalog, [...events.keys()]).map((asset) =>
    hasExpired(catalog, asset) ? { ...asset, owners: [] } : asset,
  );
  const recipients = ownersAndFollowers(catalog, profiles);
  return profiles.flatMap((asset) => {
    const change = describeChange(asset, events.get(asset.id) ?? []);
    const link = assetPath(asset.name, "history");
    return change ? { ...change, link, assetIds: [asset.id], to: recipients.get(asset.id) } : [];
  });
}

/** Its owners set it to expire, so only its followers are notified. */
function hasExpired(catalog: Catalog, { id, status }: AssetProfile): boolean {
  return status === "missing" && (crawledFacts(catalog, id).expiresAt ?? Infinity) <= catalog.now();
}

/** That a table could not be read, or is no longer crawled, is news for administrators and not for its users. */
function describeChange({ namespace, name, kind, status, deprecation }: AssetProfile, events: AssetEvent[]) {
  const wasMissing = events.find((event) => event.type === "status")?.from === "missing";
  if (status === "missing") {
    const urgency = kind === "dataset" ? URGENCY.datasetGone : URGENCY.gone;
    const place = upstreamTitleOf(namespace) ?? "the warehouse";
    return wasMissing ? undefined : { title: `${name} is gone from ${place}`, urgency };
  }
  const formerName = events.find((event) => event.type === "renamed")?.from;
  const columns = events.flatMap((event) => (event.type === "schema" ? event.changes : []));
  const text = describeColumns(columns);
  const urgency = formerName || columns.some(({ from }) => from) ? URGENCY.breaking : URGENCY.harmless;
  if (formerName) return { title: `${formerName} was renamed to ${name}`, text, urgency };
  if (deprecation?.from === "label" && events.some(({ type }) => type === "deprecated")) {
    const advice = `${adviceOn(deprecation)} ${text}`.trim();
    return { title: `${name} is deprecated`, text: advice, urgency: URGENCY.breaking };
  }
  if (wasMissing && status === "present") return { title: `${name} is back`, text, urgency };
  return text ? { title: `The columns of ${name} changed`, text, urgency } : undefined;
}

function describeColumns(changes: ColumnChange[]): string {
  const sentence = (verb: string, names: string[]) =>
    names.length > 0 ? [`${verb}: ${someOf(names, COLUMNS_NAMED)}.`] : [];
  const removed = changes.filter(({ to }) => !to).map(({ path }) => path);
  const retyped = changes
    .filter(({ from, to }) => from && to)
    .map((it) => `${it.path} (${it.from} to ${it.to})`);
  const added = changes.filter(({ from }) => !from).map(({ path }) => path);
  return [...sentence("Removed", removed), ...sentence("Changed", retyped), ...sentence("Added", added)].join(
    " ",
  );
}
