import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkBeforeStart } from "#app/server/portal.ts";
import { serverSettings } from "#app/server/settings.ts";
import { identityFrom } from "#app/server/sign-in/oidc.ts";
import { Site } from "#app/server/site.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";

describe("claims", () => {
  const settings = { domains: ["example.com"], groupsClaim: "groups", requireVerifiedEmail: true };
  const email = "ana@example.com";
  const google = { iss: "https://accounts.google.com", email, email_verified: true };

  test.each([
    ["a Google Workspace account", { ...google, hd: "example.com" }, {}, []],
    ["Okta's thin ID token", { email }, { email, email_verified: true, groups: ["Finance"] }, ["Finance"]],
    ["Entra with xms_edov", { email: "Ana@Example.com", xms_edov: true, groups: ["a-guid"] }, {}, ["a-guid"]],
    ["a flag and a group as text", { email, email_verified: "true", groups: "finance" }, {}, ["finance"]],
  ])("accepts %s", (_, idToken, userInfo, groups) => {
    expect(identityFrom(idToken, userInfo, settings)).toMatchObject({ email, groups });
  });

  test.each([
    ["a personal Google account under a company address", google, {}, "other-domain"],
    [
      "a domain that only ends alike",
      { email: "a@notexample.com", email_verified: true },
      {},
      "other-domain",
    ],
    ["a subdomain", { email: "a@x.example.com", email_verified: true }, {}, "other-domain"],
    ["two @ signs", { email: "a@evil.test@example.com", email_verified: true }, {}, "no-email"],
    ["Entra without xms_edov", { email, preferred_username: email }, {}, "unverified"],
    ["a flag that says false as text", { email, email_verified: "false" }, {}, "unverified"],
    ["a flag for another address", { email }, { email: "b@example.com", email_verified: true }, "unverified"],
  ])("refuses %s", (_, idToken, userInfo, refusal) => {
    expect(identityFrom(idToken, userInfo, settings)).toBe(refusal);
  });
});

describe("where a sign-in may lead", () => {
  test("a deep link is kept whole", () => {
    const path = "/assets/acme.shop.events_*/lineage?column=a%20b&depth=2";
    expect(new Site("https://data.example.com/catalog/").ownPath(path)).toBe(`/catalog${path}`);
  });

  test("never outside the portal", () => {
    const piece = fc.constantFrom(
      "/",
      "\\",
      "..",
      ".",
      "%2e",
      "%2f",
      "\t",
      "\n",
      "@",
      ":",
      "?",
      "https:",
      "evil.test",
      " ",
    );
    const site = fc.constantFrom("https://data.example.com/", "https://data.example.com/catalog/");
    const property = fc.property(site, fc.array(piece), (url, pieces) => {
      const target = new URL(new Site(url).ownPath(`/${pieces.join("")}`), url);
      expect(target.href.startsWith(url)).toBe(true);
    });
    fc.assert(property, { seed: 5, numRuns: 3_000 });
  });
});

describe("settings", () => {
  const signIn = {
    type: "oidc",
    issuer: "https://id.example.com",
    clientId: "a",
    clientSecret: "b",
    domains: ["example.com"],
  };
  function check(server, { admins = ["ana@example.com"], token = undefined } = {}) {
    const catalog = { settings: catalogSettings.parse({ access: { admins } }) };
    checkBeforeStart({ server: parseInput(serverSettings, server), catalog }, token);
  }

  test("any host is allowed with sign-in and a public address, whose path is the base path", () => {
    const server = { host: "0.0.0.0", publicUrl: "https://example.com/data/", signIn };
    expect(() => check(server)).not.toThrow();
    expect(serverSettings.parse(serverSettings.parse(server)).basePath).toBe("/data");
  });

  test("a team of administrators that nobody can be in stops the start", async () => {
    const start = async (teams) => {
      const catalog = await emptyCatalog({ teams, access: { admins: ["platform"] } });
      checkBeforeStart({ server: parseInput(serverSettings, { signIn }), catalog }, undefined);
    };
    await expect(start([{ name: "platform" }])).rejects.toThrow("list the members or groups of platform");
    await expect(start([{ name: "platform", groups: ["platform"] }])).resolves.toBeUndefined();
    await expect(start([{ name: "platform", members: ["ana@example.com"] }])).resolves.toBeUndefined();
  });

  test.each([
    [{ host: "0.0.0.0" }, {}, "loopback only"],
    [{ publicUrl: "https://data.example.com" }, {}, "Configure server.signIn"],
    [{ host: "0.0.0.0", signIn }, {}, "Set server.publicUrl"],
    [{ publicUrl: "http://data.example.com", signIn }, {}, "https://"],
    [{ publicUrl: "https://example.com/a", basePath: "/b", signIn }, {}, "base path"],
    [{ signIn }, { admins: [] }, "access.admins"],
    [{ signIn }, { token: "secret" }, "at least 24 characters"],
    [{ signIn: { ...signIn, domains: [] } }, {}, "domains must not be empty"],
    [
      { signIn: { ...signIn, issuer: "https://login.microsoftonline.com/common/v2.0" } },
      {},
      "your own tenant",
    ],
    [{ signIn: { type: "saml" } }, {}, "oidc or iap"],
  ])("refuses %j %j", (server, rest, message) => {
    expect(() => check(server, rest)).toThrow(message);
  });
});
