// The ways out of the outbox. Each receiver has a lane, so that its trouble holds up no other.

import { and, eq, inArray, not, or, type SQL, sql } from "drizzle-orm";
import type { Response } from "undici";
import { asSeenBy, describeTeam, hashOf } from "#catalog/access";
import {
  callerBehind,
  type DeliveryRoute,
  maySeeAll,
  redactorFor,
  type StoredMessage,
  whyUndeliverable,
  withheldFrom,
} from "#catalog/notifications";
import { callIn, definitionPayloadOf as payloadOfCall } from "#catalog/onboarding";
import { type Catalog, wake } from "#catalog/store";
import { guardedFetch } from "#catalog/util/http-client.ts";
import { inList } from "#db/queries.ts";
import { type Delivery, isCall, outbox } from "#db/schema/notifications.ts";
import { payloadOf } from "./formats.ts";
import { type Failure, TIMEOUT_MS, type Transport } from "./transport.ts";

/** Neither an error's message nor an answer's body is passed on, as either may repeat the secret address. */
async function postJson(
  receiver: "channel" | "webhook",
  url: string,
  body: string,
  headers: Record<string, string>,
): Promise<Failure | undefined> {
  try {
    const response = await guardedFetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? undefined : refusalOf(receiver, response);
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return { problem: `The ${receiver} could not be reached (${cause?.code ?? name}).` };
  }
}

function refusalOf(receiver: string, { status, headers }: Response): Failure {
  const isFinal = status < 500 && status !== 408 && status !== 429;
  return {
    problem: `The ${receiver} answered with HTTP ${status}.${isFinal ? " Check its address in the configuration." : ""}`,
    isFinal,
    waitMs: Number(headers.get("retry-after")) * 1_000 || undefined,
  };
}

export interface Lane extends Omit<Transport, "send"> {
  /** Which deliveries may go this way now. */
  takes: SQL | undefined;
  send(delivery: Delivery): Promise<Failure | undefined>;
  /** Called once an attempt's outcome is stored. */
  onSettled?(): void;
}

/** Slack allows a webhook one message a second, and Teams four. */
const PAUSES_MS = { slack: 1_000, teams: 250, webhook: 0 };

export async function openLanes(catalog: Catalog, portalUrl: string): Promise<Lane[]> {
  const { notifications, onboarding, platform } = catalog.settings;
  const { email, channels } = notifications;
  const sender = { name: platform.name, url: portalUrl };
  const toChannel = eq(outbox.route, "channel");
  const names = channels.map(({ name }) => name);
  // What was meant for a channel that is gone is settled along with the e-mail.
  const theRest = or(
    inArray(outbox.route, ["person", "team"]),
    and(toChannel, not(inList(outbox.recipient, names))),
  );
  return [
    messageLane(catalog, theRest, email && (await import("./email.ts")).emailTransport(email, sender)),
    ...channels.map(({ name, type, url }) =>
      messageLane(catalog, and(toChannel, eq(outbox.recipient, name)), {
        pauseMs: PAUSES_MS[type],
        send: ({ id, message }) =>
          postJson("channel", url, payloadOf(type, message, sender), { "idempotency-key": id }),
      }),
    ),
    ...(onboarding.webhook ? [callLane(catalog, onboarding.webhook, portalUrl)] : []),
  ];
}

export function messageLane(catalog: Catalog, takes: SQL | undefined, transport?: Transport): Lane {
  return {
    pauseMs: 0,
    ...transport,
    takes,
    async send({ at, key, recipient, datasetIds, ...delivery }) {
      const route = delivery.route as DeliveryRoute;
      const visible = asSeenBy(catalog, callerBehind(catalog, route, recipient));
      const obstacle = maySeeAll(visible, datasetIds)
        ? whyUndeliverable(catalog, route, recipient)
        : withheldFrom(route);
      if (obstacle || !transport)
        return { problem: obstacle ?? "E-mail is not configured.", isUnreachable: true };
      return transport.send({
        id: hashOf(`${at} ${key} ${route} ${recipient}`),
        address: (route === "team" && describeTeam(catalog, recipient).email) || recipient,
        message: redactorFor(visible)(delivery.message as StoredMessage),
      });
    },
  };
}

/** To the ingestion tool. A definition's calls go in order, so that a retirement never overtakes a start. */
export function callLane(
  catalog: Catalog,
  { url, token }: { url: string; token?: string },
  portalUrl: string,
): Lane {
  const isFirst = sql`not exists (select 1 from outbox earlier where earlier.route = 'webhook'
    and earlier.recipient = outbox.recipient and earlier.status = 'waiting' and earlier.id < outbox.id)`;
  return {
    pauseMs: 0,
    takes: and(isCall, isFirst),
    send: (delivery) =>
      postJson("webhook", url, JSON.stringify(payloadOfCall(catalog, callIn(delivery), portalUrl)), {
        "idempotency-key": hashOf(`${delivery.at} ${delivery.key}`),
        ...(token && { authorization: `Bearer ${token}` }),
      }),
    onSettled: () => wake(catalog, "alerts"),
  };
}
