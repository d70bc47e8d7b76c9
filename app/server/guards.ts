import type { RequestHandler, Response } from "express";
import helmet from "helmet";
import { HeliosError } from "#catalog/model/errors.ts";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** A web page elsewhere could otherwise point its own name at this machine and read the catalog. */
export const requireLoopbackHost: RequestHandler = (request, _response, next) => {
  if (isLoopback(request.hostname ?? "")) return next();
  next(new HeliosError("forbidden", "Until sign-in is configured, Helios answers only to localhost."));
};

/** Remix itself would run an action for a form on another site. Programs send no `Origin`. */
export const refuseForeignOrigin: RequestHandler = (request, _response, next) => {
  const { origin, host } = request.headers;
  const isSafe = ["GET", "HEAD", "OPTIONS"].includes(request.method);
  if (isSafe || origin === undefined || URL.parse(origin)?.host === host) return next();
  next(new HeliosError("forbidden", "A page on another site cannot change anything here."));
};

export const securityHeaders = helmet({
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
  strictTransportSecurity: false,
});
