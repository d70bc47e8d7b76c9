import { type Request, type RequestHandler, Router } from "express";
import { callerOfToken, isSameSecret, TOKEN_PREFIX } from "#catalog/access";
import { ADMINISTRATOR, type Caller, GUEST } from "#catalog/model/caller.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { DAY } from "#catalog/util/time.ts";
import { actAs, mustSignIn } from "../context.ts";
import { handler } from "../guards.ts";
import { refuse } from "../problems.ts";
import { limitFailures, limitRequests } from "../rates.ts";
import type { ServerSettings } from "../settings.ts";
import { isPageLoad, type MethodParts, type SignInMethod, sessionCookies } from "./method.ts";
import { PREVIEW_COOKIE, previewRoutes } from "./preview.ts";

/** Without sign-in, whoever opens the link with the token is the administrator. */
function localAdministrator(parts: MethodParts, token: string): SignInMethod {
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

type CreateMethod = (parts: MethodParts) => SignInMethod;

/** Only the configured method's libraries are loaded. */
export async function loadSignInMethod(
  signIn: ServerSettings["signIn"],
  adminToken: string,
): Promise<CreateMethod> {
  if (signIn?.type === "oidc") {
    const { openIdConnect } = await import("./oidc.ts");
    return (parts) => openIdConnect(parts, signIn);
  }
  if (signIn?.type === "iap") {
    const { identityAwareProxy } = await import("./iap.ts");
    return (parts) => identityAwareProxy(parts, signIn);
  }
  return (parts) => localAdministrator(parts, adminToken);
}

/** Identifies the caller on every request, and stops anyone who has to sign in first. */
export function authenticate(
  parts: Omit<MethodParts, "checkCredential">,
  createMethod: CreateMethod,
  adminToken: string,
): Router {
  const { catalog, server, site } = parts;
  const checkCredential = limitFailures();
  const method = createMethod({ ...parts, checkCredential });

  async function identify(request: Request): Promise<Caller> {
    const bearer = /^Bearer (.+)$/i.exec(request.headers.authorization ?? "")?.[1];
    if (!bearer) return (await method.identify(request)) ?? GUEST;
    const named = await callerOfToken(catalog, bearer);
    if (named) return named;
    // Identity-Aware Proxy takes Google's own tokens in this header, and may pass them on.
    const mayBeGoogles = server.signIn?.type === "iap" && !bearer.startsWith(TOKEN_PREFIX);
    const vouchedFor = mayBeGoogles && !isSameSecret(bearer, adminToken) && (await method.identify(request));
    if (vouchedFor) return vouchedFor;
    if (await checkCredential(request, isSameSecret(bearer, adminToken))) return ADMINISTRATOR;
    throw new HeliosError("unauthenticated", "That token is not valid. It may have expired or been revoked.");
  }

  const requireSignIn: RequestHandler = (request, response, next) => {
    const isSignInPage = request.method === "GET" && request.path === "/sign-in";
    if (isSignInPage || !mustSignIn(response.locals.context)) return next();
    if (method.entrance && isPageLoad(request)) return response.redirect(method.entrance(request.url));
    refuse(request, response, new HeliosError("unauthenticated", "Sign in to continue."));
  };

  const setCaller = handler(async (request, response, next) => {
    actAs(response.locals.context, await identify(request));
    next();
  });

  const signOut = handler(async (request, response) => {
    site.clearCookie(response, PREVIEW_COOKIE);
    response.redirect(303, await method.signOut(request, response));
  });

  return Router()
    .use(setCaller, limitRequests(server), method.routes)
    .post("/sign-out", signOut)
    .use(requireSignIn, previewRoutes(site));
}
