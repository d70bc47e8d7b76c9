import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import * as addresses from "#catalog/util/addresses.ts";
import { inventoryOf } from "#tests/bigquery/support.ts";
import { entry, manifestOf } from "#tests/declared/support.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";

vi.mock("#catalog/util/addresses.ts", { spy: true });
afterEach(() => vi.mocked(addresses.isMetadataAddress).mockReset());

/** Has a manifest under /moved, and sends every other request to where `to` says. */
async function server(to = (path) => `/moved${path}`) {
  const tokens = [];
  const { url, close } = await serveOnLoopback(({ url, headers }, response) => {
    tokens.push(headers.authorization);
    if (!url.startsWith("/moved")) response.writeHead(302, { location: to(url) });
    else if (url !== "/moved/manifest.json") response.writeHead(404);
    response.end(JSON.stringify(manifestOf([entry("model.shop.orders")])));
  });
  onTestFinished(close);
  return { url, tokens, read: () => inventoryOf({ type: "dbt", url, token: "secret" }) };
}

test("a redirect is followed, and takes the token only to the same server", async () => {
  const home = await server();
  const records = await home.read();
  expect(records[0]).toMatchObject({ node: { name: "orders" } });
  expect(new Set(home.tokens)).toEqual(new Set(["Bearer secret"]));

  const other = await server();
  expect(await (await server((path) => other.url + path)).read()).toEqual(records);
  expect(new Set(other.tokens)).toEqual(new Set([undefined]));
});

test("the guard is asked about the target of a redirect", async () => {
  const other = await server();
  const home = await server((path) => other.url + path);
  vi.mocked(addresses.isMetadataAddress).mockImplementation(() => home.tokens.length > 0);
  await expect(home.read()).rejects.toThrow("Helios does not connect to it");
  expect([home.tokens.length, other.tokens.length]).toEqual([1, 0]);
});

test.each([
  [(path) => path, "redirect count exceeded"],
  [() => "data:application/json,{}", "must be a HTTP(S) scheme"],
])("a redirect that leads nowhere is refused (%#)", async (to, message) => {
  await expect((await server(to)).read()).rejects.toThrow(message);
});
