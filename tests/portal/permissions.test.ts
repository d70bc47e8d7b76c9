import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { tokenFor } from "#tests/support/callers.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { projectWithExport, startHelios, tableResource } from "#tests/support/helios.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";
import { startWithSignIn } from "#tests/support/sign-in.ts";
import { PERMISSIONS } from "./permissions.ts";

const RANKS = ["open", "reader", "viewer", "owner", "steward", "admin"];
const VALUES = {
  name: "acme.shop.orders",
  email: "someone@example.com",
  owner: "someone@example.com",
  domain: "money",
};
const warehouse = { tables: [tableResource(VALUES.name)] };

const entrances = await listEntrances();
const stated = entrances.filter(({ key }) => PERMISSIONS[key]);

function send(portal, entrance, sample, headers) {
  const query = typeof sample === "string" && sample.startsWith("?") ? sample.slice(1) : undefined;
  const encode = entrance.upload ? String : JSON.stringify;
  const body = entrance.method === "GET" || query ? undefined : encode(sample ?? {});
  const address = `${portal.url}${addressOf(entrance, VALUES, query)}`;
  return fetch(address, { method: entrance.method, body, headers, redirect: "manual" });
}

/** Tries every entrance, and lists those that did not treat a caller of this rank as the table says. */
async function surprisesFor(portal, rank, headers = {}) {
  const surprises = [];
  for (const entrance of stated) {
    const [needed, ...samples] = PERMISSIONS[entrance.key];
    for (const sample of samples.length > 0 ? samples : [undefined]) {
      const response = await send(portal, entrance, sample, headers);
      const { status } = response;
      const text = await response.text();
      const mayUse = RANKS.indexOf(rank) >= RANKS.indexOf(needed);
      const isRefused = status === 401 || status === 403;
      // A path that only one way of signing in has is nothing but an unknown path to the others.
      const isAbsent = entrance.key.startsWith("server") && needed === "open" && status === 401;
      if (!isAbsent && (mayUse === isRefused || status >= 500))
        surprises.push(`${entrance.key} is for ${needed}, but answered ${status}: ${text.slice(0, 150)}`);
    }
  }
  return surprises;
}

let portal;
const tokens = {};

beforeAll(async () => {
  portal = await startHelios({ cwd: projectWithExport(warehouse) });
  for (const role of ["viewer", "steward", "admin"]) tokens[role] = await tokenFor(portal, role);
  tokens.owner = await tokenFor(portal, { email: "owner@example.com" });
  // So that the id 1 names something wherever the right depends on what is named.
  for (const [method, path, body] of [
    ["PATCH", "assets/orders", { description: "Orders" }],
    ["PATCH", "assets/orders", { owners: ["owner@example.com"] }],
    ["POST", "assets/orders/suggestions", { tags: ["sales"] }],
    ["POST", "domains", { name: "Money", owner: "owner@example.com" }],
    ["POST", "terms", { name: "Sales", definition: "Money in.", owner: "owner@example.com" }],
  ])
    expect((await portal.api(path, { method, body })).status).toBeLessThan(300);
});
afterAll(() => portal?.stop());

test("every page and call has a stated permission in tests/portal/permissions.ts", () => {
  const keys = new Set(entrances.map(({ key }) => key));
  expect([...keys].filter((key) => !PERMISSIONS[key])).toEqual([]);
  expect(Object.keys(PERMISSIONS).filter((key) => !keys.has(key))).toEqual([]);
});

test("a guest of a portal without sign-in only reads", async () => {
  expect(await surprisesFor(portal, "reader")).toEqual([]);
});

test.each(["viewer", "owner", "steward", "admin"])(
  "the %s may do what is stated, and nothing more",
  async (rank) => {
    expect(await surprisesFor(portal, rank, { authorization: `Bearer ${tokens[rank]}` })).toEqual([]);
  },
);

test("no page takes a form, since pages write through the API", async () => {
  const headers = { authorization: `Bearer ${tokens.admin}` };
  for (const entrance of entrances.filter(({ key }) => key.startsWith("page")))
    expect((await send(portal, { ...entrance, method: "POST" }, {}, headers)).status, entrance.key).toBe(405);
});

test("with sign-in, a stranger gets nothing but the way in", async () => {
  const provider = await serveOnLoopback((_, response) => response.writeHead(503).end());
  const signIn = {
    type: "oidc",
    issuer: provider.url,
    clientId: "a",
    clientSecret: "b",
    domains: ["example.com"],
  };
  const cwd = projectWithExport(warehouse, { server: { signIn }, access: { admins: ["ana@example.com"] } });
  const closed = await startWithSignIn({ cwd });
  onTestFinished(() => Promise.all([closed.stop(), provider.close()]));

  expect(await surprisesFor(closed, "open")).toEqual([]);
  expect((await fetch(`${closed.url}healthz`)).status).toBe(200);
  for (const { key, path } of entrances.filter(
    ({ key }) => key.startsWith("page") && key !== "page sign-in",
  )) {
    const response = await send(closed, { method: "GET", path }, undefined, { accept: "text/html" });
    expect(response.headers.get("location"), key).toContain(`${closed.url}sign-in/start?next=`);
  }
});
