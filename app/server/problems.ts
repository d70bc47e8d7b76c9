import { STATUS_CODES } from "node:http";
import type { ErrorRequestHandler, Request, Response } from "express";
import type { Logger } from "pino";
import { storageFailure } from "#catalog/store";
import { type ErrorCode, HeliosError, messageOf } from "#catalog/util/errors.ts";
import { isPageLoad } from "./sign-in/method.ts";

export const STATUS_OF: Record<ErrorCode, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  ambiguous: 409,
  conflict: 409,
  stale: 412,
  "too-large": 413,
  unconfirmed: 422,
  "rate-limited": 429,
  configuration: 500,
  unavailable: 503,
};

export const UNEXPECTED = "Something went wrong in Helios. The cause is in its log.";

export function methodNotAllowed(response: Response, allowed: string[]): Error {
  response.set("Allow", allowed.join(", "));
  return Object.assign(new Error(`This address takes only ${allowed.join(", ")}.`), { status: 405 });
}

/** Turns a storage error into one that is both logged and shown to the caller. Other errors pass unchanged. */
export function forCaller(error: unknown, logger: Logger): unknown {
  const failure = storageFailure(error);
  if (failure) logger.error({ err: error }, "a change could not be saved");
  return failure ?? error;
}

/** Express and its body parser put a 4xx `status` on errors that are the request's fault. */
function statusOf(error: unknown): number | undefined {
  if (error instanceof HeliosError) return STATUS_OF[error.code];
  const status = error instanceof Error && "status" in error ? Number(error.status) : 500;
  return status >= 400 && status < 500 ? status : undefined;
}

/** Answers any error as `application/problem+json`. An unexpected one is logged and not shown. */
export function answerWithProblem(logger: Logger): ErrorRequestHandler {
  return (thrown, request, response, _next) => {
    const error = forCaller(thrown, logger);
    const expected = statusOf(error);
    if (!expected) logger.error({ err: error, method: request.method, path: request.path }, "request failed");
    if (response.headersSent) return void response.destroy();

    const status = expected ?? 500;
    if (status === 401) response.set("WWW-Authenticate", "Bearer");
    const detail = expected ? messageOf(error) : UNEXPECTED;
    // Someone has followed a link to a file, or sent a form without JavaScript.
    if (isPageLoad(request)) return void response.status(status).type("text").send(detail);
    response
      .status(status)
      .type("application/problem+json")
      .json({
        type: "about:blank",
        title: STATUS_CODES[status],
        status,
        code: error instanceof HeliosError ? error.code : undefined,
        detail,
      });
  };
}

/** Refuses a request before it reaches its page. One for a page's data is answered as `pageLoader` would. */
export function refuse(request: Request, response: Response, error: HeliosError): void {
  if (request.query._data === undefined || request.path.startsWith("/api/")) throw error;
  response.status(STATUS_OF[error.code]).set("X-Remix-Catch", "yes").type("text").send(error.message);
}
