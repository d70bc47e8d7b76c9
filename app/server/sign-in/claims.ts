import type { Identity } from "#catalog/access/people.ts";
import { domainOf, emailAddress } from "#catalog/access/settings.ts";
import type { OidcSettings } from "../settings.ts";

type Claims = Record<string, unknown>;

export const GOOGLE = /^(https:\/\/)?accounts\.google\.com\/?$/;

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
