import { and, eq, lte, ne, not, or, type SQL } from "drizzle-orm";
import { asSeenBy, describeTeam, hashOf } from "#catalog/access";
import {
  callerBehind,
  maySeeAll,
  obstacleTo,
  redactorFor,
  type StoredMessage,
  withheldFrom,
} from "#catalog/notifications";
import type { Catalog } from "#catalog/store";
import { HOUR } from "#catalog/util/time.ts";
import { inList } from "#db/queries.ts";
import { outbox } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import type { Failure, Transport } from "./transport.ts";

type Delivery = typeof outbox.$inferSelect;

const MAX_ATTEMPTS = 12;
const LONGEST_WAIT_MS = 6 * HOUR;

/** 5 seconds, then four times as long each time. Twelve attempts span about 31 hours. */
export function waitAfter(attempts: number, { waitMs = 0 }: Failure): number {
  return Math.min(Math.max(5_000 * 4 ** (attempts - 1), waitMs), LONGEST_WAIT_MS);
}

/** How a delivery stands after this many attempts, of which the last has just ended. */
export function outcomeOf(attempts: number, failure: Failure | undefined, now: number) {
  if (!failure) return { status: "sent", attempts, problem: null } as const;
  const { problem } = failure;
  if (failure.isFinal || attempts >= MAX_ATTEMPTS) return { status: "failed", attempts, problem } as const;
  return { status: "waiting", attempts, problem, dueAt: now + waitAfter(attempts, failure) } as const;
}

/** A channel's own deliveries or, without one, e-mail and whatever was meant for a channel that is gone. */
function isInLane({ settings }: Catalog, channel: string | undefined): SQL | undefined {
  if (channel !== undefined) return and(eq(outbox.route, "channel"), eq(outbox.recipient, channel));
  const channels = settings.notifications.channels.map(({ name }) => name);
  return or(ne(outbox.route, "channel"), not(inList(outbox.recipient, channels)));
}

export function nextDue(catalog: Catalog, channel?: string): Delivery | undefined {
  return catalog.db
    .select()
    .from(outbox)
    .where(and(eq(outbox.status, "waiting"), lte(outbox.dueAt, catalog.now()), isInLane(catalog, channel)))
    .orderBy(outbox.dueAt, outbox.id)
    .limit(1)
    .get();
}

/** The outcome is stored after the sending, so a crash between the two repeats a message but loses none. */
export async function attempt(catalog: Catalog, delivery: Delivery, transport: Transport | undefined) {
  const { db } = catalog;
  const { id, key, route, recipient, datasetIds } = delivery;
  const settle = (outcome: Partial<Delivery>) =>
    write(db, () => db.update(outbox).set(outcome).where(eq(outbox.id, id)).run());

  const reader = callerBehind(catalog, route, recipient);
  const isAllowed = maySeeAll(asSeenBy(catalog, reader), datasetIds);
  const obstacle = isAllowed ? obstacleTo(catalog, route, recipient) : withheldFrom(route);
  if (obstacle || !transport) return void (await settle({ status: "unreachable", problem: obstacle }));

  const failure = await transport.send({
    id: hashOf(`${delivery.at} ${key} ${route} ${recipient}`),
    address: (route === "team" && describeTeam(catalog, recipient).email) || recipient,
    message: redactorFor(asSeenBy(catalog, reader))(delivery.message as StoredMessage),
  });
  const now = catalog.now();
  await settle({ ...outcomeOf(delivery.attempts + 1, failure, now), sentAt: failure ? null : now });
  return failure;
}
