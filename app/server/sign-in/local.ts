import { Router } from "express";
import { ADMINISTRATOR } from "#catalog/access/caller.ts";
import { isSameSecret } from "#catalog/access/secrets.ts";
import { DAY } from "#catalog/model/time.ts";
import { handler } from "../guards.ts";
import { type MethodParts, type SignInMethod, sessionCookies } from "./method.ts";

/** Without sign-in, whoever opens the link with the token is the administrator. */
export function localAdministrator(parts: MethodParts, token: string): SignInMethod {
  const { site, checkCredential } = parts;
  const sessions = sessionCookies(parts, `local ${token}`);

  const openLink = handler(async (request, response, next) => {
    const offered = request.query.token;
    if (typeof offered !== "string") return next();
    if (!(await checkCredential(request, isSameSecret(offered, token))))
      return response.redirect(site.ownPath("/sign-in?notice=old-link"));
    await sessions.start(request, response, ADMINISTRATOR.id, 30 * DAY);
    response.redirect(site.ownPath(request.query.next));
  });

  return {
    routes: Router().get("/sign-in", openLink),
    identify: async (request) => sessions.find(request) && ADMINISTRATOR,
    signOut: sessions.signOut,
  };
}
