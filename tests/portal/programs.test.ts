import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { askerOf, OLDER, overHttp, overStdio } from "#tests/mcp/clients.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { crawledDemo } from "#tests/support/demo.ts";
import { runHelios, startHelios } from "#tests/support/helios.ts";

const ORDERS = "orrery-raw.raw_shop.orders";
let cwd;
let portal;

beforeAll(async () => {
  cwd = await crawledDemo();
  portal = await startHelios({ cwd, args: ["--base-path", "/catalog"] });
});
afterAll(() => portal?.stop());

const get = async (path) => (await portal.api(path)).body;
const namesOf = (items) => items.map(({ name }) => name);

describe.each([
  ["2026-07-28, over HTTP under a sub-path", () => overHttp(portal)],
  ["2026-07-28, over standard input and output", () => overStdio(cwd)],
  ["2025, over HTTP under a sub-path", () => overHttp(portal, undefined, OLDER)],
  ["2025, over standard input and output", () => overStdio(cwd, [], OLDER)],
])("an MCP client of %s", (_, connect) => {
  test("learns where data is, who owns it and what breaks if it changes", async () => {
    const client = await connect();
    expect(client.getInstructions()).toContain("data catalog");
    const { tools } = await client.listTools();
    expect(tools[0]).toMatchObject({ name: "search_assets", inputSchema: { required: ["query"] } });
    const ask = askerOf(client);

    const { results } = await ask("search_assets", { query: "where is the raw shop orders data" });
    expect(namesOf(results.slice(0, 3))).toContain(ORDERS);

    const asset = await ask("get_asset", { name: ORDERS });
    const [owner] = (await get(`assets/${ORDERS}`)).owners;
    expect(asset.owners[0]).toContain(owner);
    expect(asset.columns).toContainEqual(expect.objectContaining({ path: "customer_id" }));

    const impact = await ask("get_impact", { name: ORDERS, limit: 200 });
    const { items } = await get(`assets/${ORDERS}/impact?limit=1000`);
    expect(namesOf(impact.affected)).toEqual(namesOf(items.slice(1)));
    expect(impact.affected.map(({ kind }) => kind)).toContain("dashboard");
    expect(impact.ownersToTell.length).toBeGreaterThan(1);
  });
});

describe("MCP's tools", () => {
  test("trace a column, and give joins and queries", async () => {
    const ask = askerOf(await overHttp(portal));
    const { edges } = await ask("get_lineage", { name: ORDERS, column: "customer_id", direction: "down" });
    expect(edges[0]).toMatchObject({ from: ORDERS, fromColumn: "customer_id", hops: 1 });
    const { affected } = await ask("get_impact", { name: ORDERS, column: "customer_id" });
    expect(affected).toContainEqual(expect.objectContaining({ name: edges[0].to, effect: "values" }));

    const usage = await ask("get_usage", { name: "core.fct_orders" });
    expect(usage.commonestJoins[0].on[0]).toEqual({ own: expect.any(String), other: expect.any(String) });
    expect(usage.commonestQueries[0].sql).toContain("fct_orders");
  });

  test.each([
    ["search_assets", { query: "orders" }, "results"],
    ["get_asset", { name: ORDERS }, "columns"],
    ["get_asset", { name: "raw_shop" }, "assets"],
    ["get_lineage", { name: ORDERS, direction: "both" }, "edges"],
    ["get_impact", { name: ORDERS }, "affected"],
  ])("%s says where it cut %j, and reads on", async (tool, input, list) => {
    const ask = askerOf(await overHttp(portal));
    const [first, second, both] = await Promise.all(
      [{ limit: 2 }, { limit: 2, offset: 2 }, { limit: 4 }].map((range) => ask(tool, { ...input, ...range })),
    );
    expect(first.cut.at(-1)).toMatch(new RegExp(`^${list}: 2 of \\d+ shown. Pass offset 2 for more.$`));
    expect([...first[list], ...second[list]]).toEqual(both[list]);
  });

  test("suggest in the caller's name and change nothing, and a guest may not", async () => {
    const input = { name: ORDERS, column: "customer_id", description: "Who ordered." };
    await expect(askerOf(await overHttp(portal))("suggest_description", input)).rejects.toThrow("Sign in");

    const ask = askerOf(await overHttp(portal, await tokenFor(portal, "viewer")));
    const { suggestion } = await ask("suggest_description", input);
    const [waiting] = (await get(`assets/${ORDERS}/suggestions`)).items;
    expect(waiting).toMatchObject({
      id: suggestion,
      suggested: "Who ordered.",
      author: { name: "viewer@example.com" },
    });
    expect(waiting.current).not.toBe("Who ordered.");
  });

  test("name what is wrong with a call", async () => {
    const ask = askerOf(await overHttp(portal));
    await expect(ask("get_impact", { name: ORDERS, column: "nowhere" })).rejects.toThrow("nowhere");
    await expect(ask("get_impact", { name: ORDERS, colunm: "status" })).rejects.toThrow("colunm");
    await expect(ask("search_assets", { query: "a", limit: 5_000 })).rejects.toThrow("limit");
  });
});

describe("MCP's transports", () => {
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  const accept = "application/json, text/event-stream";

  test.each([
    [200, ping, {}],
    [400, [ping, ping], {}],
    [401, ping, { authorization: "Bearer wrong" }],
    [403, ping, { origin: "https://elsewhere.example.com" }],
    [413, { ...ping, params: { filler: "x".repeat(1_100_000) } }, {}],
  ])("HTTP answers %i where it should", async (status, message, more) => {
    const headers = { accept, "content-type": "application/json", ...more };
    const response = await fetch(`${portal.url}mcp`, {
      method: "POST",
      headers,
      body: JSON.stringify(message),
    });
    expect(response.status).toBe(status);
  });

  test.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])(
    "HTTP agrees to %s, in JSON",
    async (protocolVersion) => {
      const params = { protocolVersion, capabilities: {}, clientInfo: { name: "tests", version: "1" } };
      const response = await fetch(`${portal.url}mcp`, {
        method: "POST",
        headers: { accept, "content-type": "application/json" },
        body: JSON.stringify({ ...ping, method: "initialize", params }),
      });
      expect((await response.json()).result).toMatchObject({ protocolVersion });
    },
  );

  test("HTTP holds no stream open", async () => {
    await expect((await overHttp(portal)).listen({ toolsListChanged: true })).rejects.toThrow("limit");
  });

  test("the command answers what it was asked before its input ended, past a damaged line", async () => {
    const params = { name: "search_assets", arguments: { query: "wages" } };
    const input = `not json\n{"not": "a message"}\n${JSON.stringify({ ...ping, method: "tools/call", params })}\n`;
    const { code, stdout, stderr } = await runHelios(["mcp"], { cwd, input });
    expect(code).toBe(0);
    expect(JSON.parse(stdout).result.content[0].text).toContain('"results"');
    expect(stderr).toContain("could not be read");
  });

  test("the command follows a restriction and a deactivation that are made while it runs", async () => {
    const ask = askerOf(await overStdio(cwd, ["--as", "leaver@example.com"]));
    await ask("get_asset", { name: "hr.salaries" });
    await portal.api("admin/restrictions", { method: "POST", body: { pattern: "hr" } });
    await expect(ask("get_asset", { name: "hr.salaries" })).rejects.toThrow("Nothing in the catalog");
    expect(JSON.stringify(await ask("search_assets", { query: "salaries" }))).not.toContain(".hr.");
    await portal.api("admin/people/leaver@example.com", { method: "PATCH", body: { deactivated: true } });
    await expect(ask("get_asset", { name: ORDERS })).rejects.toThrow("is deactivated");
  });
});

describe("the JSON API", () => {
  test("gives each list alike in one page and in several", async () => {
    const { paths, servers } = await get("openapi.json");
    expect(servers).toEqual([{ url: "/catalog/api/v1" }]);
    const lists = Object.keys(paths).filter((path) =>
      paths[path].get?.parameters.some(({ name }) => name === "cursor"),
    );
    const [from, to] = await Promise.all(
      [ORDERS, "staging.stg_shop__orders"].map((name) => get(`assets/${name}`)),
    );
    const queries = { "/search": "q=orders&", "/lineage/flow": `from=${from.datasetId}&to=${to.datasetId}&` };
    let longLists = 0;
    for (const path of lists) {
      const name = path.startsWith("/datasets") ? "raw_shop" : ORDERS;
      const address = `${path
        .slice(1)
        .replace("{name}", name)
        .replace(/\{\w+\}/, "1")}?${queries[path] ?? ""}`;
      const itemsOf = (page) => page.items ?? page.results;
      const whole = await get(`${address}limit=5`);
      if (whole.status === 404) continue;
      const first = await get(`${address}limit=2`);
      const rest = first.next
        ? await get(`${address}limit=3&cursor=${first.next}`)
        : { items: [], next: null };
      expect([...itemsOf(first), ...itemsOf(rest)], path).toEqual(itemsOf(whole));
      if (whole.next) longLists += 1;
      if (whole.total > 5) expect(rest.next, path).toBe(whole.next);
    }
    expect(longLists).toBeGreaterThan(15);
  });

  test.each([
    ["GET", "datasets?page=2", undefined, "The input has no key named page."],
    ["POST", "curation/import?dryRun=", undefined, "dryRun must not be empty."],
    ["GET", "terms/one", undefined, "id must be a number."],
    ["POST", "admin/tokens", { name: "a", expiresInDays: true }, "expiresInDays must be a number."],
    ["POST", "cleanup/reviews", { size: "5" }, "size must be a number."],
    ["POST", "cleanup/reviews", { title: "a".padEnd(201) }, "title must be at most 200 characters."],
  ])("refuses %s %s %j", async (method, path, body, detail) => {
    expect((await portal.api(path, { method, body })).body).toMatchObject({ status: 400, detail });
  });

  test("reads an empty parameter as absent", async () => {
    const path = `assets/${ORDERS}/lineage?direction=down`;
    expect(await get(`${path}&depth=&column=`)).toEqual(await get(path));
  });

  test("says which methods an address takes", async () => {
    const { status, headers } = await portal.api(`assets/${ORDERS}`, { method: "DELETE" });
    expect([status, headers.get("allow")]).toEqual([405, "GET, PATCH"]);
  });
});
