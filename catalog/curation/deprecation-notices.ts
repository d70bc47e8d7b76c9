import { isDeepStrictEqual } from "node:util";
import { and, eq, gt, inArray, ne, notExists, sql } from "drizzle-orm";
import { isServiceAccount, teamOfServiceAccount } from "#catalog/access";
import { LISTED, readProfiles } from "#catalog/inventory";
import { type AssetProfile, assetIdsOf } from "#catalog/model/asset.ts";
import type { Values } from "#catalog/model/fields/registry.ts";
import { adviceOn } from "#catalog/model/fields/standard.ts";
import { assetPath } from "#catalog/model/paths.ts";
import {
  type Notice,
  type NoticeItem,
  ownersAndFollowers,
  prepareNotice,
  type Recipient,
} from "#catalog/notifications";
import { type Catalog, deprecationOf, progressOf, storedValue } from "#catalog/store";
import { topReaders } from "#catalog/usage";
import { countOf } from "#catalog/util/format.ts";
import { DAY, startOfDay } from "#catalog/util/time.ts";
import { curatedValues, deprecationReminders, edits } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";

const READER_DAYS = 90;

/** Cleanup sends its own digest for the deprecations that it makes. */
const NOTIFIED_ELSEWHERE = "Cleanup";

/** The owners, followers and recent readers of an asset and, for a dataset, of all that it holds. */
function usersOf(catalog: Catalog, asset: AssetProfile): Recipient[] {
  const held = asset.kind === "dataset" ? heldBy(catalog, asset) : [];
  const concerned = [asset, ...held];
  const readers = [
    ...topReaders(
      catalog,
      concerned.map(({ id }) => id),
      READER_DAYS,
    ).values(),
  ].flat();
  const accounts = [...new Set(readers.map(({ account }) => account))].filter(
    (account) => !isServiceAccount(catalog, account) || teamOfServiceAccount(catalog, account),
  );
  const interested = [...ownersAndFollowers(catalog, concerned).values()].flat();
  return [
    ...new Map(interested.map((user) => [user.name, user])).values(),
    ...accounts.map((name) => ({ name, type: "person" as const })),
  ];
}

function heldBy(catalog: Catalog, dataset: AssetProfile): AssetProfile[] {
  const rows = catalog.db
    .select({ id: assets.id })
    .from(assets)
    .where(and(eq(assets.datasetId, dataset.id), ne(assets.id, dataset.id), inArray(assets.status, LISTED)))
    .all();
  return readProfiles(
    catalog,
    rows.map(({ id }) => id),
  );
}

/** One message for each user, however many of the assets concern them. Only the returned function writes. */
function prepareForUsers(
  catalog: Catalog,
  assets: AssetProfile[],
  titleOf: (asset: AssetProfile) => string,
  notice: Pick<Notice, "key" | "except"> & { summary: string },
): () => void {
  const items = assets.map((asset): NoticeItem => {
    const { id, datasetId, kind, deprecation } = asset;
    const scope = kind === "dataset" ? "That goes for all that it holds. " : "";
    return {
      title: titleOf(asset),
      text: deprecation ? scope + adviceOn({ ...deprecation, note: "" }) : undefined,
      note: storedValue(catalog, deprecationOf(deprecation?.from === "dataset" ? datasetId : id))?.value
        ?.note,
      link: assetPath(asset.name),
      assetIds: [id],
      to: usersOf(catalog, asset),
    };
  });
  const [first] = items;
  if (first && items.length === 1) return prepareNotice(catalog, { ...notice, ...first });
  return prepareNotice(catalog, {
    ...notice,
    items,
    title: ({ length }) => `${notice.summary}: ${countOf(length, "asset")}`,
  });
}

/** Each is one change, by its first edit. `assets` pairs an id with whether the change left it deprecated. */
const unannounced = progressOf<{ editId: number; author: string; assets: [number, boolean][] }[]>(
  "deprecations to announce",
  [],
);

/** Notes every deprecation that was set, changed or lifted after this revision. Call it inside `write`. */
export function queueDeprecationNotice(catalog: Catalog, revision: number): void {
  const entries = catalog.db
    .select()
    .from(edits)
    .where(and(gt(edits.id, revision), eq(edits.field, "deprecation")))
    .all()
    .filter((entry) => entry.reason !== NOTIFIED_ELSEWHERE && isNews(entry));
  const [first] = entries;
  if (!first) return;
  const assets = [...new Map(entries.map(({ assetId, after }) => [assetId, after !== "null"]))];
  unannounced.save(catalog, [
    ...unannounced.read(catalog),
    { editId: first.id, author: first.author, assets },
  ]);
}

export const hasUnannouncedDeprecations = (catalog: Catalog): boolean => unannounced.read(catalog).length > 0;

/** Finding a busy table's readers takes seconds, so neither the edit nor the write lock waits for it. */
export async function announceDeprecations(catalog: Catalog): Promise<void> {
  for (const { editId, author, assets } of unannounced.read(catalog)) {
    const wasDeprecated = new Map(assets);
    // What has been reversed meanwhile is no news.
    const standing = readProfiles(catalog, [...wasDeprecated.keys()]).filter(
      ({ id }) => wasDeprecated.get(id) === Boolean(storedValue(catalog, deprecationOf(id))?.value),
    );
    const titleOf = ({ name, deprecation }: AssetProfile) =>
      `${name} is ${deprecation ? "" : "no longer "}deprecated`;
    const summary = standing.every(({ deprecation }) => deprecation) ? "Deprecated" : "Deprecation changed";
    const key = `deprecation:${editId}`;
    const send = prepareForUsers(catalog, standing, titleOf, { key, except: author, summary });
    await write(catalog.db, () => {
      const [next, ...rest] = unannounced.read(catalog);
      if (next?.editId !== editId) return;
      send();
      unannounced.save(catalog, rest);
    });
  }
}

/** A reworded note is not worth a message. */
function isNews({ before, after }: { before: string; after: string }): boolean {
  const [old, now] = [before, after].map((json): Values["deprecation"] | null => JSON.parse(json));
  return !old || !now || old.date !== now.date || old.replacementId !== now.replacementId;
}

/** A week before the date or, where the notice was shorter than ten days, on its eve. */
function isReminderDue(date: string, announcedAt: number, now: number): boolean {
  const removal = startOfDay(date);
  const due = removal - (removal - announcedAt >= 10 * DAY ? 7 : 1) * DAY;
  return due > announcedAt && now >= due && now < removal + DAY;
}

/** Sends each deprecation's reminder once. */
export async function remindOfDeprecations(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const reminder = db.select().from(deprecationReminders).where(eq(deprecationReminders.editId, edits.id));
  const findDue = () =>
    db
      .select({
        editId: edits.id,
        assetId: edits.assetId,
        at: edits.at,
        date: sql<string | null>`value ->> 'date'`,
      })
      .from(curatedValues)
      .crossJoin(edits)
      .where(
        and(
          sql`${curatedValues.field} = 'deprecation'`,
          eq(edits.id, curatedValues.editId),
          notExists(reminder),
        ),
      )
      .all()
      .filter(({ date, at }) => date && isReminderDue(date, at, catalog.now()));

  const due = findDue();
  if (due.length === 0) return;
  const assets = readProfiles(catalog, assetIdsOf(due)).filter(({ status }) => LISTED.includes(status));
  const send = prepareForUsers(catalog, assets, ({ name }) => `Reminder: ${name} is going soon`, {
    key: `deprecation-reminder:${due[0]?.editId}`,
    summary: "Reminder, going soon",
  });
  await write(db, () => {
    if (!isDeepStrictEqual(findDue(), due)) return;
    for (const { editId } of due) db.insert(deprecationReminders).values({ editId }).run();
    send();
  });
}
