import type { Channel } from "../settings.ts";
import { payloadOf, type Sender } from "./formats.ts";
import { type Failure, TIMEOUT_MS, type Transport } from "./transport.ts";

/** Slack allows a webhook one message a second, and Teams four. */
const PAUSES_MS = { slack: 1_000, teams: 250, webhook: 0 };

/** Neither an error's message nor an answer's body is passed on, as either may repeat the secret address. */
export function channelTransport({ type, url }: Channel, sender: Sender): Transport {
  return {
    pauseMs: PAUSES_MS[type],
    async send({ id, message }) {
      try {
        const response = await fetch(url, {
          method: "POST",
          headers: { "content-type": "application/json", "idempotency-key": id },
          body: payloadOf(type, message, sender),
          redirect: "manual",
          signal: AbortSignal.timeout(TIMEOUT_MS),
        });
        await response.body?.cancel();
        return response.ok ? undefined : refusalOf(response);
      } catch (error) {
        const { name, cause } = error as Error & { cause?: { code?: string } };
        return { problem: `The channel could not be reached (${cause?.code ?? name}).` };
      }
    },
  };
}

function refusalOf({ status, headers }: Response): Failure {
  const isFinal = status < 500 && status !== 408 && status !== 429;
  return {
    problem: `The channel answered with HTTP ${status}.${isFinal ? " Check its address in the configuration." : ""}`,
    isFinal,
    waitMs: Number(headers.get("retry-after")) * 1_000 || undefined,
  };
}
