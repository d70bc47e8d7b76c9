import { hash, timingSafeEqual } from "node:crypto";
import { parse as parseCookies } from "cookie";
import { type Request, Router } from "express";
import { ADMINISTRATOR, type Caller, GUEST } from "#catalog/access/caller.ts";
import { callerOfToken } from "#catalog/access/tokens.ts";
import type { Catalog } from "#catalog/catalog.ts";
import { HeliosError } from "#catalog/model/errors.ts";

const sameSecret = (a: string, b: string) =>
  timingSafeEqual(hash("sha256", a, "buffer"), hash("sha256", b, "buffer"));

// Browsers share cookies between ports, and one machine may run several portals.
const cookieName = (request: Request) => `helios-admin-${request.socket.localPort}`;

/** Without sign-in, whoever holds the token is the administrator and everyone else is a guest. */
export function localAdministrator(token: string, basePath: string) {
  async function identify(catalog: Catalog, request: Request): Promise<Caller> {
    const bearer = /^Bearer (.+)$/i.exec(request.headers.authorization ?? "")?.[1];
    const named = bearer && (await callerOfToken(catalog, bearer));
    if (named) return named;
    if (bearer && !sameSecret(bearer, token))
      throw new HeliosError("unauthenticated", "That token is not valid.");
    const offered = bearer ?? parseCookies(request.headers.cookie ?? "")[cookieName(request)];
    return offered && sameSecret(offered, token) ? ADMINISTRATOR : GUEST;
  }

  const routes = Router().get("/sign-in", (request, response, next) => {
    const offered = request.query.token;
    if (typeof offered !== "string" || !sameSecret(offered, token)) return next();
    response.cookie(cookieName(request), token, { httpOnly: true, sameSite: "lax", path: basePath || "/" });
    response.redirect(`${basePath}/`);
  });

  return { identify, routes };
}
