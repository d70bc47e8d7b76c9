// Calls to tools over HTTP: bounded in time and size, and retried while the other side is busy.

import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { HeliosError, messageOf } from "#catalog/model/errors.ts";
import { formatBytes } from "#catalog/model/format.ts";
import type { CrawlContext } from "#catalog/model/source.ts";
import { MINUTE } from "#catalog/model/time.ts";
import { addressOf } from "./upstream/endpoint.ts";

/** Node's strings stop near 512 MiB. */
export const MAX_JSON_BYTES = 500 * 1024 * 1024;

const PATIENCE_MS = 5 * MINUTE;
const ATTEMPTS = 4;
const BUSY = new Set([429, 502, 503, 504]);

export type Calling = Partial<Pick<CrawlContext, "signal" | "meter">>;

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https address" })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold a user name or password");

/** Without its query, which may hold a signature. */
export const shownUrl = (url: URL): string => url.origin + url.pathname;

/** `path` below the address, which keeps its query. */
export function below(address: string, path: string): URL {
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/${path}`;
  return url;
}

/** A name that does not resolve here is left to `fetch`, which says so or has a proxy. */
async function checkedFetch(url: URL, init: RequestInit): Promise<Response> {
  await addressOf(url.hostname).catch((error) => {
    if (error instanceof HeliosError) throw error;
  });
  return fetch(url, init);
}

export async function call(
  url: URL,
  init: RequestInit,
  { signal, meter, send = checkedFetch }: Calling & { send?: typeof checkedFetch },
) {
  try {
    for (let attempt = 1; ; attempt++) {
      if (meter) meter.apiCalls++;
      const timeout = AbortSignal.timeout(PATIENCE_MS);
      const response = await send(url, {
        ...init,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      const bytes = await bytesOf(response, url);
      if (!BUSY.has(response.status) || attempt === ATTEMPTS) return { status: response.status, bytes };
      if (meter) meter.retries++;
      const asked = Number(response.headers.get("retry-after") ?? Number.NaN) * 1000;
      await sleep(Math.min(asked >= 0 ? asked : 500 * 2 ** attempt, MINUTE), undefined, { signal });
    }
  } catch (error) {
    if (error instanceof HeliosError) throw error;
    const cause = messageOf((error as Error).cause ?? error);
    throw new HeliosError("unavailable", `Cannot read ${shownUrl(url)}: ${cause}.`, { cause: error });
  }
}

async function bytesOf({ body }: Response, url: URL): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body ? Readable.fromWeb(body as ReadableStream) : []) {
    length += chunk.length;
    if (length > MAX_JSON_BYTES) throw tooLarge(shownUrl(url));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export const tooLarge = (subject: string) =>
  new HeliosError(
    "too-large",
    `${subject} is larger than the ${formatBytes(MAX_JSON_BYTES)} that can be read.`,
  );

/** `body` is undefined where the answer is not JSON. A redirect is not followed, as it would take the credentials along. */
export async function postJson(url: URL, json: unknown, headers: Record<string, string>, calling: Calling) {
  const { status, bytes } = await call(
    url,
    {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json", ...headers },
      body: JSON.stringify(json),
      redirect: "manual",
    },
    calling,
  );
  return { status, body: jsonOf(bytes) };
}

export function jsonOf(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
