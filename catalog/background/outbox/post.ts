import type { Response } from "undici";
import { guardedFetch } from "#catalog/util/http-client.ts";
import { type Failure, TIMEOUT_MS } from "./transport.ts";

/** Neither an error's message nor an answer's body is passed on, as either may repeat the secret address. */
export async function postJson(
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
