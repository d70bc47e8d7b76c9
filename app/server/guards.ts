import type { Request, RequestHandler, Response } from "express";
import helmet from "helmet";
import { isLoopback } from "#catalog/util/encryption.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import type { ServerSettings } from "./settings.ts";

export const isSafeMethod = ({ method }: Request): boolean => ["GET", "HEAD", "OPTIONS"].includes(method);

/** Express 4 does not catch a rejected promise. */
export function handler(handle: (...args: Parameters<RequestHandler>) => Promise<void>): RequestHandler {
  return (request, response, next) => void handle(request, response, next).catch(next);
}

/**
 * Remix pastes these headers into the address that it routes by, so a slash in one could choose another page
 * than the one that Express checked. Without sign-in, a web page elsewhere could also point its own name at
 * this machine and read the catalog.
 */
export function checkHostHeader({ signIn }: ServerSettings): RequestHandler {
  return (request, _response, next) => {
    delete request.headers["x-forwarded-host"];
    delete request.headers["x-forwarded-proto"];
    const isWellFormed = /^([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?$/i.test(request.headers.host ?? "");
    if (!isWellFormed || !request.url.startsWith("/"))
      throw new HeliosError("invalid", "The request's address or Host header is malformed.");
    if (!signIn && !isLoopback(request.hostname))
      throw new HeliosError("forbidden", "Until sign-in is configured, Helios answers only to localhost.");
    next();
  };
}

/** Remix itself would run an action for a form on another site. Programs send no `Origin`. */
export function refuseForeignOrigin({ publicUrl }: ServerSettings): RequestHandler {
  const publicOrigin = publicUrl && new URL(publicUrl).origin;
  return (request, _response, next) => {
    const { origin, host } = request.headers;
    if (isSafeMethod(request) || origin === undefined) return next();
    if (publicOrigin ? origin === publicOrigin : URL.parse(origin)?.host === host) return next();
    throw new HeliosError("forbidden", "A page on another site cannot change anything here.");
  };
}

export function securityHeaders({ publicUrl }: ServerSettings): RequestHandler {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        scriptSrc: ["'self'", (_, response) => `'nonce-${(response as Response).locals.context.nonce}'`],
        styleSrc: ["'self'", "'unsafe-inline'"],
        imgSrc: ["'self'", "data:", "blob:"],
        objectSrc: ["'none'"],
        baseUri: ["'none'"],
        frameAncestors: ["'none'"],
      },
    },
    // Under "no-referrer" browsers would send `Origin: null` with the portal's own forms.
    referrerPolicy: { policy: "same-origin" },
    strictTransportSecurity: publicUrl?.startsWith("https:") ? { includeSubDomains: false } : false,
  });
}

/** A browser shows no response, not even an error, until it has sent the whole body. */
export const discardUnreadBody: RequestHandler = (request, response, next) => {
  if (!isSafeMethod(request)) response.once("finish", () => request.removeAllListeners("data").resume());
  next();
};
