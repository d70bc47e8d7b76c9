import type { ServerOptions } from "node:http";
import type { Request as Incoming, Response as Outgoing, RequestHandler } from "express";
import express from "express";
import pLimit from "p-limit";
import type { Role } from "#catalog/model/caller.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatBytes } from "#catalog/util/format.ts";
import { checkJsonLimits } from "#catalog/util/json-limits.ts";
import { MINUTE } from "#catalog/util/time.ts";

export const MEGABYTE = 1024 * 1024;

export const HTTP_LIMITS: ServerOptions = {
  // The longest search takes 18 KB of an address once it is encoded, which is more than Node allows.
  maxHeaderSize: 64 * 1024,
  headersTimeout: MINUTE,
  requestTimeout: 5 * MINUTE,
};

export interface BodyLimits {
  /** One megabyte unless given. */
  maxBytes?: number;
  /** Anyone below this role is refused before the body is read. Give it wherever the limit is raised. */
  role?: Role;
}

function tooLarge(maxBytes: number): HeliosError {
  return new HeliosError(
    "too-large",
    `That is more than the ${formatBytes(maxBytes)} that can be sent here.`,
  );
}

/** Takes `express.json` or `express.raw`, and ignores the content type: `curl -d` calls everything a form. */
export function readBodyWith(parser: typeof express.json, maxBytes: number): RequestHandler {
  const verify = parser === express.json ? verifyJson(maxBytes) : undefined;
  const read = parser({ limit: maxBytes, type: () => true, verify });
  return (request, response, next) => {
    // The parser refuses only once the sender has sent everything.
    if (Number(request.headers["content-length"]) > maxBytes) return next(tooLarge(maxBytes));
    void new Promise((resolve) => {
      let bytes = 0;
      read(request, response, (error) =>
        resolve(error?.type === "entity.too.large" ? tooLarge(maxBytes) : error),
      );
      // The parser is never told when a compressed body is cut off.
      response.once("close", () => resolve(new HeliosError("invalid", "The request was broken off.")));
      request.on("data", (chunk) => {
        bytes += chunk.length;
        if (bytes > maxBytes) resolve(tooLarge(maxBytes));
      });
    }).then(next);
  };
}

const verifyJson = (maxBytes: number) => (_: unknown, __: unknown, bytes: Buffer, encoding: string) => {
  if (encoding !== "utf-8") throw new HeliosError("invalid", "The body must be JSON in UTF-8.");
  checkJsonLimits("The body", bytes, maxBytes);
};

/**
 * Returns a queue for one endpoint. Large bodies are handled one at a time, so that their memory does not add up. A
 * body that is compressed or has no length counts as large.
 */
export function queueForLargeBodies(maxBytes: number) {
  const inTurn = pLimit(1);
  return ({ headers }: Incoming, response: Outgoing, work: () => Promise<void>): Promise<void> => {
    const length = Number(headers["content-length"]);
    const isSmall = maxBytes <= MEGABYTE || (length <= MEGABYTE && !headers["content-encoding"]);
    const needsNoTurn = isSmall || length > maxBytes;
    return needsNoTurn ? work() : inTurn(() => (response.closed ? undefined : work()));
  };
}
