import type { Channel } from "../settings.ts";
import { payloadOf, type Sender } from "./formats.ts";
import { postJson } from "./post.ts";
import type { Transport } from "./transport.ts";

/** Slack allows a webhook one message a second, and Teams four. */
const PAUSES_MS = { slack: 1_000, teams: 250, webhook: 0 };

export function channelTransport({ type, url }: Channel, sender: Sender): Transport {
  return {
    pauseMs: PAUSES_MS[type],
    send: ({ id, message }) =>
      postJson("channel", url, payloadOf(type, message, sender), { "idempotency-key": id }),
  };
}
