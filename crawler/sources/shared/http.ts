// Calls to tools over HTTP: bounded in time and size, and retried while the other side is busy.

import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { CrawlContext } from "#catalog/model/source.ts";
import { exposesSecrets, UNENCRYPTED_URL } from "#catalog/util/encryption.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { formatBytes } from "#catalog/util/format.ts";
import { requireModestJson } from "#catalog/util/json-limits.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { checkHost } from "./lookup.ts";

/** Node's strings stop near 512 MiB. */
export const MAX_JSON_BYTES = 500 * 1024 * 1024;

const PATIENCE_MS = 5 * MINUTE;
const ATTEMPTS = 4;
const BUSY = new Set([429, 502, 503, 504]);
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MOST_REDIRECTS = 10;

export type Calling = Partial<Pick<CrawlContext, "signal" | "meter">>;

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https address" })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold a user name or password");

/** For a source that is about to be opened, with whichever secret it would send. */
export function requireEncryption(
  settings: Parameters<typeof exposesSecrets>[0],
  secret: string | undefined,
) {
  if (secret && exposesSecrets(settings))
    throw new HeliosError("configuration", `The source's url ${UNENCRYPTED_URL.error}.`);
}

/** Without its query, which may hold a signature. */
export const shownUrl = (url: URL): string => url.origin + url.pathname;

/** `path` below the address, which keeps its query. */
export function below(address: string, path: string): URL {
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/${path}`;
  return url;
}

/** Follows redirects itself, so that each address is checked. Headers go to no other server. */
async function checkedFetch(url: URL, init: RequestInit, redirects = 0): Promise<Response> {
  await checkHost(url.hostname);
  const response = await fetch(url, { ...init, redirect: "manual" });
  const location = response.headers.get("location");
  if (init.redirect === "manual" || !REDIRECTS.has(response.status) || !location) return response;

  await response.body?.cancel();
  if (redirects === MOST_REDIRECTS) throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
  const target = URL.parse(location, url.href);
  if (!target || !httpUrl.safeParse(target.href).success)
    throw new Error("it redirects to something other than an http or https address");
  return checkedFetch(target, target.origin === url.origin ? init : { signal: init.signal }, redirects + 1);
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
  requireModestJson("The answer", bytes, MAX_JSON_BYTES);
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
