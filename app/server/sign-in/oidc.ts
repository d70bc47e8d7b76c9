import { type Request, type Response, Router } from "express";
import * as client from "openid-client";
import { callerFor, type Identity } from "#catalog/access";
import { admit } from "#catalog/administration";
import { domainOf, emailAddress } from "#catalog/model/settings/access.ts";
import { messageOf } from "#catalog/util/errors.ts";
import { DAY, HOUR, MINUTE } from "#catalog/util/time.ts";
import type { SignInNotice } from "../../features/access/sign-in-notices.ts";
import { withParams } from "../../paths.ts";
import { handler } from "../guards.ts";
import type { OidcSettings } from "../settings.ts";
import { isPageLoad, type MethodParts, type SignInMethod, sessionCookies } from "./method.ts";

type Claims = Record<string, unknown>;

const GOOGLE = /^(https:\/\/)?accounts\.google\.com\/?$/;

type Refusal = "no-email" | "unverified" | "other-domain";

/** Entra sends no `email_verified`, but `xms_edov` once asked to. Some providers send the flag as text. */
const vouchesForEmail = (claims: Claims) =>
  [claims.email_verified, claims.xms_edov].some((flag) => ["true", "1"].includes(String(flag)));

/** Okta leaves most claims out of the ID token, and gives them as user info. */
export function identityFrom(
  idToken: Claims,
  userInfo: Claims,
  settings: Pick<OidcSettings, "domains" | "groupsClaim" | "requireVerifiedEmail">,
): Identity | Refusal {
  const claims = { ...userInfo, ...idToken };
  const email = emailAddress.safeParse(claims.email).data;
  if (!email) return "no-email";
  // Anyone can open a personal Google account under a company address, and keep it after leaving.
  const isPersonalAccount = GOOGLE.test(String(idToken.iss)) && !idToken.hd;
  if (isPersonalAccount || !settings.domains.includes(domainOf(email))) return "other-domain";
  const isVerified = [idToken, userInfo].some((it) => it.email === claims.email && vouchesForEmail(it));
  if (settings.requireVerifiedEmail && !isVerified) return "unverified";

  const groups = [idToken, userInfo].flatMap((it) => it[settings.groupsClaim] ?? []);
  return {
    email,
    name: typeof claims.name === "string" ? claims.name.trim().slice(0, 200) || undefined : undefined,
    groups: groups.filter((group) => typeof group === "string"),
  };
}

/** What the browser keeps while it is at the provider. Each attempt has its own cookie, as tabs may race. */
interface Attempt {
  verifier: string;
  nonce: string;
  next: string;
}

const ATTEMPT_MS = 15 * MINUTE;
const attemptCookie = (state: string) => `sign-in-${state}`;

/**
 * The provider's session outlasts our sign-out, so without this cookie pressing Back would sign the person in again.
 */
const SIGNED_OUT_COOKIE = "signed-out";

/** Asks on first use, and again after a failure, so that the portal starts while the provider is down. */
function discovery({ issuer, clientId, clientSecret }: OidcSettings): () => Promise<client.Configuration> {
  const url = new URL(issuer);
  const execute = [client.enableNonRepudiationChecks];
  if (url.protocol === "http:") execute.push(client.allowInsecureRequests);
  let found: Promise<client.Configuration> | undefined;
  return () => {
    found ??= client
      .discovery(url, clientId, clientSecret, undefined, { execute, timeout: 10 })
      .catch((error) => {
        found = undefined;
        throw error;
      });
    return found;
  };
}

/** Okta gives groups only for that scope, and Google refuses a scope that it does not know. */
function scopeFor(provider: client.Configuration, { scopes }: OidcSettings): string {
  const offered = provider.serverMetadata().scopes_supported?.includes("groups") ? ["groups"] : [];
  return [...new Set(["openid", "email", "profile", ...(scopes ?? offered)])].join(" ");
}

/** The authorization code flow with PKCE, state and nonce. The provider's tokens are not kept. */
export function openIdConnect(parts: MethodParts, settings: OidcSettings): SignInMethod {
  const { catalog, site, logger, checkCredential } = parts;
  const authority = `oidc ${settings.issuer} ${settings.clientId}`;
  const sessions = sessionCookies(parts, authority);
  const sessionMs = settings.sessionHours * HOUR;
  const callbackUrl = `${site.url}sign-in/callback`;
  const provider = discovery(settings);

  function refuse(response: Response, notice: SignInNotice, next: string, error?: unknown): void {
    const answer = error instanceof Error && "error" in error ? error.error : undefined;
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause.message : undefined;
    // Never the error itself, which may hold the provider's tokens.
    logger.warn({ notice, reason: error && messageOf(error), cause, answer }, "sign-in refused");
    response.redirect(site.ownPath(`/sign-in${withParams("", { notice, next })}`));
  }

  async function start(request: Request, response: Response): Promise<void> {
    const state = client.randomState();
    const next = site.ownPath(request.query.next).slice(site.basePath.length);
    const attempt: Attempt = { verifier: client.randomPKCECodeVerifier(), nonce: client.randomNonce(), next };
    const mustAsk = request.query.afresh || site.cookie(request, SIGNED_OUT_COOKIE);
    try {
      const configuration = await provider();
      const url = client.buildAuthorizationUrl(configuration, {
        redirect_uri: callbackUrl,
        scope: scopeFor(configuration, settings),
        state,
        nonce: attempt.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: "S256",
        ...(mustAsk && { prompt: GOOGLE.test(settings.issuer) ? "select_account" : "login" }),
      });
      const packed = Buffer.from(`${attempt.verifier} ${attempt.nonce} ${next}`).toString("base64url");
      site.setCookie(response, attemptCookie(state), packed, ATTEMPT_MS);
      response.redirect(url.href);
    } catch (error) {
      refuse(response, "unreachable", next, error);
    }
  }

  function takeAttempt(request: Request, response: Response, state: string): Attempt | undefined {
    const packed = /^[\w-]+$/.test(state) ? site.cookie(request, attemptCookie(state)) : undefined;
    if (!packed) return undefined;
    site.clearCookie(response, attemptCookie(state));
    const [verifier, nonce, next] = Buffer.from(packed, "base64url").toString().split(" ");
    return verifier && nonce && next ? { verifier, nonce, next } : undefined;
  }

  async function redeem(request: Request, state: string, { verifier, nonce }: Attempt) {
    const configuration = await provider();
    const answer = new URL(callbackUrl + new URL(request.url, callbackUrl).search);
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    const tokens = await client.authorizationCodeGrant(configuration, answer, checks);
    const idToken = tokens.claims() as client.IDToken;
    const userInfo = configuration.serverMetadata().userinfo_endpoint
      ? await client.fetchUserInfo(configuration, tokens.access_token, idToken.sub)
      : {};
    if (idToken._claim_names)
      logger.warn(
        { email: idToken.email },
        "the provider left out this person's groups, as they are too many",
      );
    const identity = identityFrom(idToken, userInfo, settings);
    return typeof identity === "string"
      ? identity
      : { ...identity, account: { authority, subject: idToken.sub } };
  }

  async function finish(request: Request, response: Response): Promise<void> {
    const state = String(request.query.state ?? "");
    const attempt = takeAttempt(request, response, state);
    if (!attempt) return refuse(response, "expired", "/");
    const outcome = await redeem(request, state, attempt).catch((error: unknown) => ({ error }));
    if (typeof outcome === "string") return refuse(response, outcome, attempt.next);
    if ("error" in outcome) {
      await checkCredential(request, false);
      return refuse(response, "failed", attempt.next, outcome.error);
    }
    const admission = await admit(catalog, outcome);
    if (admission !== "admitted") return refuse(response, admission, attempt.next);
    site.clearCookie(response, SIGNED_OUT_COOKIE);
    await sessions.start(request, response, outcome.email, sessionMs);
    response.redirect(site.ownPath(attempt.next));
  }

  return {
    routes: Router().get("/sign-in/start", handler(start)).get("/sign-in/callback", handler(finish)),
    async identify(request) {
      const session = sessions.find(request);
      if (!session || !settings.domains.includes(domainOf(session.holder))) return undefined;
      // Better to pass through the provider while opening a page than to be stopped in the middle of an edit.
      const isDueForRenewal = isPageLoad(request) && session.expiresAt - catalog.now() < sessionMs / 3;
      return isDueForRenewal ? undefined : callerFor(catalog, session.holder);
    },
    // In full, because the attempt's cookie must be set for the host that the provider will return to.
    entrance: (path) => `${site.url}sign-in/start${withParams("", { next: path })}`,
    signOut(request, response) {
      site.setCookie(response, SIGNED_OUT_COOKIE, "yes", 365 * DAY);
      return sessions.signOut(request, response);
    },
  };
}
