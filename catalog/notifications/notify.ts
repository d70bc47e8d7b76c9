import { peopleWithRole } from "#catalog/access";
import type { Owner } from "#catalog/model/asset.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { assetsById, type Catalog } from "#catalog/store";
import { params, preparedFor } from "#db/queries.ts";
import { inbox, outbox } from "#db/schema/notifications.ts";
import { Audience, type Destination } from "./audience.ts";
import { type Line, MAX_ITEMS, type NotedLine, type StoredMessage, tidyLine } from "./message.ts";
import { whyUndeliverable, withheldFrom } from "./reach.ts";

export type Recipient = Pick<Owner, "name" | "type">;

/** The people who have at least this role, and the local administrator. */
export const everyoneWithRole = (catalog: Catalog, role: "steward" | "admin"): Recipient[] =>
  [ADMINISTRATOR, ...peopleWithRole(catalog, role)].map(({ id }) => ({ name: id, type: "person" }));

export interface NoticeItem extends NotedLine {
  /** Every asset that the words name. Only those who may see them all are told. */
  assetIds?: number[];
  /** Instead of the notice's own recipients. */
  to?: Recipient[];
}

export interface Notice extends Omit<NoticeItem, "title"> {
  /** Names the occasion, such as `deprecation:17`. A recipient gets one message for each key. */
  key: string;
  /** A digest's title can be worded for the items that each recipient gets. */
  title: string | ((items: Line[]) => string);
  /** Makes it a digest, in which each recipient gets only the items that are for them and that they may see. */
  items?: NoticeItem[];
  /** Goes to no shared mailbox or channel, as when its links answer in someone's name. */
  personal?: boolean;
  /** The person who caused it, and need not be told. */
  except?: string;
}

const FIELDS = ["key", "recipient", "at", "datasetIds", "message"] as const;

const statements = preparedFor((db) => ({
  toInbox: db
    .insert(inbox)
    .values(params(...FIELDS))
    .onConflictDoNothing(),
  toOutbox: db
    .insert(outbox)
    .values(params(...FIELDS, "route", "status", "dueAt", "problem"))
    .onConflictDoNothing(),
}));

/**
 * Puts a notice in its recipients' inboxes and queues its e-mails and chat messages, which the portal sends.
 * Call it inside `write`, with the change that it tells of. It works in any process.
 */
export function notify(catalog: Catalog, notice: Notice): void {
  prepareNotice(catalog, notice)();
}

/** For a notice so large that other writers should not wait for it: only the returned function writes. */
export function prepareNotice(catalog: Catalog, notice: Notice): () => void {
  const items = notice.items ?? [{ title: "" }];
  const assets = assetsById(catalog, new Set([notice, ...items].flatMap(({ assetIds }) => assetIds ?? [])));
  const audience = new Audience<NoticeItem>(catalog, notice);
  for (const item of items) {
    const named = [...(notice.assetIds ?? []), ...(item.assetIds ?? [])];
    const datasetIds = named.flatMap((id) => assets.get(id)?.datasetId ?? []);
    audience.add(item, datasetIds, item.to ?? notice.to ?? []);
  }
  const addressed = audience.destinations().map((to) => ({ to, message: compose(notice, [...to.items]) }));
  return () => {
    for (const { to, message } of addressed) store(catalog, notice.key, to, message);
  };
}

function store(
  catalog: Catalog,
  key: string,
  destination: Destination<NoticeItem>,
  message: StoredMessage,
): void {
  const { route, recipient, datasetIds, withheld } = destination;
  const { toInbox, toOutbox } = statements(catalog.db);
  const at = catalog.now();
  const row = { key, recipient, at, datasetIds: [...datasetIds], message };
  if (route === "inbox") return void toInbox.run(row);
  const problem = withheld ? withheldFrom(route) : (whyUndeliverable(catalog, route, recipient) ?? null);
  toOutbox.run({ ...row, route, status: problem ? "unreachable" : "waiting", dueAt: at, problem });
}

function compose(notice: Notice, chosen: NotedLine[]): StoredMessage {
  const items = notice.items ? chosen : [];
  const [sole] = items;
  // A digest of one item reads better as that item, especially in a subject line.
  if (sole && items.length === 1 && typeof notice.title !== "string" && !notice.text && !notice.actions)
    return { ...tidyLine(sole, 2_500), items: [], more: 0 };
  const title = typeof notice.title === "string" ? notice.title : notice.title(items);
  return {
    ...tidyLine({ ...notice, title }, 2_500),
    items: items.slice(0, MAX_ITEMS).map((item) => tidyLine(item, 400)),
    more: Math.max(0, items.length - MAX_ITEMS),
  };
}
