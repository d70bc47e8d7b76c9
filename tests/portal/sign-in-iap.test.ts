import { generateKeyPair } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { tokenFor } from "#tests/support/callers.ts";
import { projectWithExport, tableResource } from "#tests/support/helios.ts";
import { rawRequest, startIap, startWithSignIn } from "#tests/support/sign-in.ts";

const ANA = "ana@example.com";
let iap;
let portal;

beforeAll(async () => {
  iap = await startIap();
  const server = {
    publicUrl: "https://data.example.com",
    proxies: 1,
    requestsPerMinute: 40,
    signIn: iap.settings,
  };
  const cwd = projectWithExport(
    { tables: [tableResource("acme.shop.orders")] },
    { server, access: { admins: [ANA] } },
  );
  portal = await startWithSignIn({ cwd });
});
afterAll(() => Promise.all([portal?.stop(), iap?.close()]));

/** As the proxy would pass it on. */
const call = (path, headers = {}, options = {}) =>
  rawRequest(portal, path, { ...options, headers: { host: "data.example.com", ...headers } });
const statusOf = async (...request) => (await call(...request)).status;

describe("Identity-Aware Proxy", () => {
  test("its signed header says who calls, at the public name", async () => {
    const { text, headers } = await call("/api/v1/me", await iap.headersFor(ANA));
    expect(JSON.parse(text)).toMatchObject({ id: ANA, role: "admin" });
    expect(headers["strict-transport-security"]).toContain("max-age");
    expect((await call("/assets/acme.shop.orders", await iap.headersFor("bo@example.com"))).text).toContain(
      "orders",
    );
    expect((await portal.api("admin/people?filter=bo")).body.items).toMatchObject([
      { signedInAt: expect.any(Number) },
    ]);
  });

  test("another account with a known address is kept out until an administrator confirms it", async () => {
    const email = "dee@example.com";
    const me = async (sub) =>
      JSON.parse((await call("/api/v1/me", await iap.headersFor(email, { sub }))).text);
    await portal.api(`admin/people/${email}`, { method: "PATCH", body: { role: "steward" } });
    expect((await me("accounts.google.com:first")).role).toBe("steward");
    expect((await me("accounts.google.com:second")).status).toBe(403);
    await portal.api(`admin/people/${email}/account`, { method: "POST", body: { holder: "same-person" } });
    expect((await me("accounts.google.com:second")).role).toBe("steward");
  });

  const now = Math.floor(Date.now() / 1_000);
  test.each([
    ["another service's", { aud: "/projects/1/global/backendServices/3" }, 401],
    ["another issuer's", { iss: "https://accounts.google.com" }, 401],
    ["an expired", { iat: now - 700, exp: now - 100 }, 401],
    ["an everlasting", { exp: undefined }, 401],
    ["a future", { iat: now + 9_000, exp: now + 9_600 }, 401],
    ["another domain's", { email: "eve@elsewhere.test", hd: "elsewhere.test" }, 403],
    ["a personal account's", { hd: undefined }, 403],
  ])("%s header is refused", async (_, claims, status) => {
    expect(await statusOf("/api/v1/assets", await iap.headersFor(ANA, claims))).toBe(status);
  });

  test("nothing counts that the proxy did not sign", async () => {
    const { privateKey } = await generateKeyPair("ES256");
    const payload = (await iap.headersFor(ANA))["x-goog-iap-jwt-assertion"].split(".")[1];
    for (const headers of [
      await iap.headersFor(ANA, {}, privateKey),
      { "x-goog-iap-jwt-assertion": `${Buffer.from('{"alg":"none"}').toString("base64url")}.${payload}.` },
      { "x-goog-iap-jwt-assertion": "nonsense" },
      { "x-goog-authenticated-user-email": `accounts.google.com:${ANA}` },
    ])
      expect(await statusOf("/api/v1/assets", headers)).toBe(401);
  });

  test("a Helios token counts before the header, and Google's own is passed over", async () => {
    const signed = await iap.headersFor(ANA);
    const idWith = async (token) =>
      JSON.parse((await call("/api/v1/me", { ...signed, authorization: `Bearer ${token}` })).text);
    expect((await idWith(await tokenFor(portal, "viewer"))).id).toBe("viewer@example.com");
    expect((await idWith("eyJ.googles.own")).id).toBe(ANA);
    expect((await idWith("helios_revoked")).status).toBe(401);
  });
});

describe("guards", () => {
  test("only the public address may change anything", async () => {
    const signed = await iap.headersFor(ANA);
    const viewAs = (origin) => call("/view-as", { ...signed, origin }, { method: "POST" });
    expect((await viewAs("https://data.example.com")).headers["set-cookie"][0]).toMatch(/^__Host-.*; Secure/);
    for (const origin of ["https://evil.test", "http://data.example.com", "null"])
      expect((await viewAs(origin)).status).toBe(403);
  });

  test.each([
    ["/sign-in", { host: "data.example.com/browse?" }],
    ["/sign-in", { "x-forwarded-host": "data.example.com/browse?" }],
    ["/sign-in", { "x-forwarded-proto": "https://data.example.com/browse?" }],
    ["/sign-in/../browse", {}],
    ["/static/../browse", {}],
    ["/sign-in?_data=routes/browse", {}],
  ])("the open sign-in page is no way to another: %s %j", async (path, headers) => {
    expect((await call(path, headers)).text).not.toContain("shop");
  });

  test("one caller's flood stops nobody else", async () => {
    const flooding = await iap.headersFor("flood@example.com");
    for (let sent = 0; sent < 40; sent++) expect(await statusOf("/api/v1/me", flooding)).toBe(200);
    const { status, headers } = await call("/api/v1/me", flooding);
    expect([status, Number(headers["retry-after"]) > 0]).toEqual([429, true]);
    expect(await statusOf("/api/v1/me", await iap.headersFor("calm@example.com"))).toBe(200);
  });

  test("an address that keeps guessing is stopped, but not its neighbours' tokens", async () => {
    const from = (address, token) =>
      statusOf("/api/v1/me", { "x-forwarded-for": address, authorization: `Bearer ${token}` });
    for (let guess = 0; guess < 30; guess++) expect(await from("192.0.2.1", `guess-${guess}`)).toBe(401);
    expect(await from("192.0.2.1", "one more")).toBe(429);
    expect(await from("192.0.2.9, 192.0.2.1", portal.adminToken)).toBe(429);
    expect(await from("192.0.2.1", await tokenFor(portal, "steward"))).toBe(200);
    expect(await from("192.0.2.2", portal.adminToken)).toBe(200);
  });
});
