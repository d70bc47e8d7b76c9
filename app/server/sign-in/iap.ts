import { type Request, Router } from "express";
import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify } from "jose";
import { callerFor } from "#catalog/access";
import { admit } from "#catalog/administration";
import { domainOf, emailAddress } from "#catalog/model/settings/access.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { HOUR } from "#catalog/util/time.ts";
import { SIGN_IN_NOTICES } from "../../features/access/sign-in-notices.ts";
import type { IapSettings } from "../settings.ts";
import type { MethodParts, SignInMethod } from "./method.ts";

/** jose reports a failed download of the keys with these codes, or with an error that is not its own. */
const KEYS_UNAVAILABLE = ["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"];

/** Google's Identity-Aware Proxy signs every request. Its unsigned identity headers are never read. */
export function identityAwareProxy(parts: MethodParts, settings: IapSettings): SignInMethod {
  const { catalog, site, logger, checkCredential } = parts;
  const keys = createRemoteJWKSet(new URL(settings.keysUrl));

  async function verify(request: Request, assertion: string): Promise<JWTPayload> {
    try {
      const { payload } = await jwtVerify(assertion, keys, {
        algorithms: ["ES256"],
        issuer: "https://cloud.google.com/iap",
        audience: settings.audience,
        requiredClaims: ["exp", "sub"],
        maxTokenAge: "11 minutes",
        clockTolerance: "30 seconds",
      });
      return payload;
    } catch (error) {
      if (!(error instanceof errors.JOSEError) || KEYS_UNAVAILABLE.includes(error.code)) {
        logger.error({ reason: messageOf(error) }, "cannot fetch the keys of Identity-Aware Proxy");
        throw new HeliosError("unavailable", "Helios cannot fetch Google's keys to check who you are.");
      }
      await checkCredential(request, false);
      throw new HeliosError("unauthenticated", `The proxy's signed header is not valid: ${error.message}.`);
    }
  }

  return {
    routes: Router(),
    async identify(request) {
      const assertion = request.get("x-goog-iap-jwt-assertion");
      if (!assertion) return undefined;
      const claims = await verify(request, assertion);
      const email = emailAddress.safeParse(claims.email).data;
      const isPersonalAccount = claims.sub?.startsWith("accounts.google.com:") && !claims.hd;
      if (!email || isPersonalAccount || !settings.domains.includes(domainOf(email)))
        throw new HeliosError("forbidden", "That account is not one of this company's.");

      const account = { authority: "iap", subject: String(claims.sub) };
      const admission = await admit(catalog, { email, groups: [], account }, HOUR);
      if (admission !== "admitted") throw new HeliosError("forbidden", SIGN_IN_NOTICES[admission]);
      return callerFor(catalog, email);
    },
    signOut: async () => site.ownPath("/?gcp-iap-mode=CLEAR_LOGIN_COOKIE"),
  };
}
