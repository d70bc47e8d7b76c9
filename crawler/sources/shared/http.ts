// Calls to tools over HTTP: bounded in time and size, and retried while the other side is busy.

import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { CrawlContext } from "#catalog/model/source.ts";
import { exposesSecrets, UNENCRYPTED_URL } from "#catalog/util/encryption.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { formatBytes } from "#catalog/util/format.ts";
import { guardedFetch, type HttpOptions } from "#catalog/util/http-client.ts";
import { checkJsonLimits } from "#catalog/util/json-limits.ts";
import { MINUTE } from "#catalog/util/time.ts";

/** Node's strings stop near 512 MiB. */
export const MAX_JSON_BYTES = 500 * 1024 * 1024;

const PATIENCE_MS = 5 * MINUTE;
const ATTEMPTS = 4;
const BUSY = new Set([429, 502, 503, 504]);

export type CallOptions = Partial<Pick<CrawlContext, "signal" | "meter">>;

export const nonEmpty = z.string().min(1);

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
export function urlBelow(address: string, path: string): URL {
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/${path}`;
  return url;
}

/** A redirect to another server drops the `authorization` header. With a secret elsewhere, follow none. */
export async function call(url: URL, init: HttpOptions, { signal, meter }: CallOptions) {
  try {
    for (let attempt = 1; ; attempt++) {
      if (meter) meter.apiCalls++;
      const timeout = AbortSignal.timeout(PATIENCE_MS);
      const response = await guardedFetch(url, {
        ...init,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      const bytes = await bytesOf(response.body, url);
      if (!BUSY.has(response.status) || attempt === ATTEMPTS) return { status: response.status, bytes };
      if (meter) meter.retries++;
      const asked = Number(response.headers.get("retry-after") ?? Number.NaN) * 1000;
      await sleep(Math.min(asked >= 0 ? asked : 500 * 2 ** attempt, MINUTE), undefined, { signal });
    }
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    if (cause instanceof HeliosError) throw cause;
    throw new HeliosError("unavailable", `Cannot read ${shownUrl(url)}: ${messageOf(cause)}.`, { cause });
  }
}

async function bytesOf(body: AsyncIterable<Uint8Array> | null, url: URL): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body ?? []) {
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
export async function postJson(
  url: URL,
  json: unknown,
  headers: Record<string, string>,
  calling: CallOptions,
) {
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
  checkJsonLimits("The answer", bytes, MAX_JSON_BYTES);
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
