import type { Request, RequestHandler, Response } from "express";
import { ipKeyGenerator, MemoryStore, type Options, rateLimit } from "express-rate-limit";
import { HeliosError } from "#catalog/util/errors.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { refuse } from "./problems.ts";
import type { ServerSettings } from "./settings.ts";

const FAILURES_PER_MINUTE = 30;

/** Programs work in bulk, and a whole office may come from one address before it has signed in. */
const BULK_FACTOR = 10;

const addressOf = (request: Request) => ipKeyGenerator(request.ip ?? "");

/** Counts for each caller. Without sign-in only this machine can call, so nothing is counted. */
export function limitRequests({ signIn, requestsPerMinute }: ServerSettings): RequestHandler {
  const isGuest = (response: Response) => response.locals.context.caller.role === "guest";
  return rateLimit({
    windowMs: MINUTE,
    skip: () => !signIn,
    keyGenerator: (request, response) =>
      isGuest(response) ? addressOf(request) : `${response.locals.context.caller.id} ${isProgram(request)}`,
    limit: (request, response) =>
      requestsPerMinute * (isGuest(response) || isProgram(request) ? BULK_FACTOR : 1),
    handler: (request, response) =>
      refuse(request, response, new HeliosError("rate-limited", "Too many requests. Try again in a minute.")),
    standardHeaders: true,
    legacyHeaders: false,
    validate: false,
  });
}

const isProgram = (request: Request) => request.headers.authorization !== undefined;

/**
 * Returns a credential check that limits failures for each IP address. Sessions and named tokens cannot be guessed, and
 * are accepted before it, so that one broken script does not lock out its whole office.
 */
export function limitFailures() {
  const failures = new MemoryStore();
  failures.init({ windowMs: MINUTE } as Options);
  return async (request: Request, isValid: boolean): Promise<boolean> => {
    const address = addressOf(request);
    const record = await (isValid ? failures.get(address) : failures.increment(address));
    const isCurrent = (record?.resetTime?.getTime() ?? 0) > Date.now();
    if (record && isCurrent && record.totalHits > FAILURES_PER_MINUTE) {
      request.res?.set("Retry-After", "60");
      throw new HeliosError(
        "rate-limited",
        "Too many failed attempts from this address. Try again in a minute.",
      );
    }
    return isValid;
  };
}

export type CredentialCheck = ReturnType<typeof limitFailures>;
