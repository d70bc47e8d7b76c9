import { setTimeout as sleep } from "node:timers/promises";
import type { Channel } from "#catalog/model/settings/notifications.ts";
import type { Catalog } from "#catalog/store";
import { MINUTE } from "#catalog/util/time.ts";
import { acquireLock } from "#db/lock.ts";
import { attempt, nextDue } from "./attempt.ts";
import { payloadOf, type Sender } from "./formats.ts";
import { postJson } from "./post.ts";
import type { Transport } from "./transport.ts";

/** Slack allows a webhook one message a second, and Teams four. */
const PAUSES_MS = { slack: 1_000, teams: 250, webhook: 0 };

function channelTransport({ type, url }: Channel, sender: Sender): Transport {
  return {
    pauseMs: PAUSES_MS[type],
    send: ({ id, message }) =>
      postJson("channel", url, payloadOf(type, message, sender), { "idempotency-key": id }),
  };
}

export interface SendingOptions {
  /** With a closing slash. */
  portalUrl: string;
  logger: { warn(details: object, message: string): void };
  /** How often an idle outbox is looked at. */
  pollMs?: number;
}

/**
 * Sends what any process has queued, until `stop` is called. E-mail and each channel go their own way, so
 * that one receiver's trouble holds up no other.
 */
export function startSending(catalog: Catalog, { portalUrl, logger, pollMs = 1_000 }: SendingOptions) {
  const stopping = new AbortController();
  const { signal } = stopping;
  const pause = (ms: number) => sleep(ms, undefined, { signal }).catch(() => {});

  /** Returns how long to wait before the next one. */
  async function sendNext(transport: Transport | undefined, channel?: string): Promise<number> {
    const delivery = nextDue(catalog, channel);
    if (!delivery) return pollMs;
    const failure = await attempt(catalog, delivery, transport);
    if (!failure) return transport?.pauseMs ?? 0;
    logger.warn({ recipient: delivery.recipient, problem: failure.problem }, "notification not delivered");
    return failure.isFinal ? (transport?.pauseMs ?? 0) : Math.min(failure.waitMs ?? pollMs, 10 * MINUTE);
  }

  async function runLane(transport: Transport | undefined, channel?: string): Promise<void> {
    while (!signal.aborted) {
      const waitMs = await sendNext(transport, channel).catch((err) => {
        logger.warn({ err }, "the outbox failed");
        return 10 * pollMs;
      });
      await pause(waitMs);
    }
    transport?.close?.();
  }

  async function run(): Promise<void> {
    const { email, channels } = catalog.settings.notifications;
    const sender = { name: catalog.settings.platform.name, url: portalUrl };
    const mail = email && (await import("./email.ts")).emailTransport(email, sender);
    // A second portal on the same data folder waits here, or everything would be sent twice.
    const release = await acquireLock(catalog.dataFolder, "outbox", { signal });
    try {
      await Promise.all([
        runLane(mail),
        ...channels.map((channel) => runLane(channelTransport(channel, sender), channel.name)),
      ]);
    } finally {
      release();
    }
  }

  const running = run().catch((err) => {
    if (!signal.aborted) logger.warn({ err }, "the outbox could not start");
  });
  return {
    /** Waits for the messages that are under way. */
    stop(): Promise<void> {
      stopping.abort();
      return running;
    },
  };
}
