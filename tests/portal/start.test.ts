import { existsSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  projectWithExport,
  runHelios,
  startHelios,
  tableResource,
  waitFor,
  writeExport,
} from "#tests/support/helios.ts";

const tables = ["orders", "customers", "events_2025", "events_2026"].map((name) =>
  tableResource(`acme.shop.${name}`),
);

describe("a running portal", () => {
  const cwd = projectWithExport({ tables });
  let portal;
  beforeAll(async () => {
    portal = await startHelios({ cwd });
  });
  afterAll(async () => expect((await portal.stop()).code).toBe(0));

  test("lists assets page by page", async () => {
    const first = (await portal.api("assets?limit=2", { token: null })).body;
    const second = (await portal.api(`assets?limit=2&cursor=${first.next}`)).body;
    expect([first.total, second.next]).toEqual([3, null]);
    expect([...first.items, ...second.items].map(({ name, kind }) => `${kind} ${name}`)).toEqual([
      "table acme.shop.orders",
      "table acme.shop.customers",
      "family acme.shop.events_*",
    ]);
  });

  test("compresses scripts and long answers, and finds a page however its section is spelt", async () => {
    const get = (path) => fetch(new URL(path, portal.url), { headers: { "accept-encoding": "gzip" } });
    const [script] = /\/static\/root-[\w-]+\.js/.exec(await (await get("")).text());
    const paths = [script, "api/v1/openapi.json", "manual", "browse?_data=routes/browse"];
    const answers = await Promise.all(paths.map(get));
    expect(answers.map(({ headers }) => headers.get("content-encoding"))).toEqual([
      "gzip",
      "gzip",
      "gzip",
      null,
    ]);

    const pages = await Promise.all(["browse", "Browse", "%62rowse", "browse/nothing"].map(get));
    expect(pages.map(({ status }) => status)).toEqual([200, 200, 200, 404]);
  });

  test("describes a family under a shard's name", async () => {
    expect((await portal.api("assets/acme.shop.events_2025")).body).toMatchObject({
      name: "acme.shop.events_*",
      status: "present",
      description: null,
      owners: [],
      tags: [],
      columns: [{ path: "id", type: "STRING", description: null }],
      shards: { count: 2 },
    });
  });

  test.each([
    ["assets/nothing", 404, "Nothing in the catalog"],
    ["assets?limit=0", 400, "limit must be at least 1"],
    ["assets?cursor=abc", 400, "cursor must be"],
    ["assets/%E0%A4%A", 400, "decode"],
    ["nowhere", 404, "no such GET call"],
  ])("answers %s with a problem document", async (path, status, detail) => {
    const response = await portal.api(path);
    expect(response.headers.get("content-type")).toContain("application/problem+json");
    expect(response).toMatchObject({ status, body: { status, detail: expect.stringContaining(detail) } });
  });

  test("describes its API", async () => {
    const { paths } = (await portal.api("openapi.json")).body;
    expect(paths["/assets"].get.parameters.map(({ name }) => name)).toEqual(["limit", "cursor", "status"]);
  });

  test("crawls on request, for the administrator only, and never for another site", async () => {
    writeExport(join(cwd, "export"), { tables: [...tables, tableResource("acme.shop.refunds")] });
    const ask = async (options) =>
      (await portal.api("crawls", { method: "POST", body: {}, ...options })).status;
    expect(await ask({ token: null })).toBe(401);
    expect(await ask({ token: "wrong" })).toBe(401);
    expect(await ask({ headers: { origin: "https://elsewhere.example" } })).toBe(403);
    expect(await ask()).toBe(202);
    await portal.crawled();
    expect((await portal.api("crawls")).body.items).toMatchObject([
      { trigger: "request", outcome: "complete", added: 1 },
      { trigger: "first-start", outcome: "complete", added: 4 },
    ]);
  });

  test("refuses a name that is not this machine's", async () => {
    const status = await new Promise((resolve) =>
      request(portal.url, { headers: { host: "elsewhere.example" } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
    expect(status).toBe(403);
  });

  test("leaves a second portal on its port with one clear message", async () => {
    const { port } = new URL(portal.url);
    expect(await runHelios(["start", "--port", port], { cwd })).toMatchObject({
      code: 1,
      stderr: `helios: Port ${port} is already in use. Choose another with --port.\n`,
    });
  });
});

test("a schedule crawls by itself", async () => {
  const sources = [{ name: "warehouse", type: "bigquery-export", path: "export", schedule: "* * * * * *" }];
  const portal = await startHelios({ cwd: projectWithExport({ tables }, { sources }), waitForCrawl: false });
  onTestFinished(() => portal.stop());
  const scheduled = async () =>
    (await portal.api("crawls")).body.items.find((run) => run.trigger === "schedule" && run.endedAt);
  expect(await waitFor(scheduled, "a scheduled crawl")).toMatchObject({ outcome: "complete", tables: 4 });
});

test("a restart does not crawl again", async () => {
  const cwd = projectWithExport({ tables });
  await (await startHelios({ cwd })).stop();
  const portal = await startHelios({ cwd });
  onTestFinished(() => portal.stop());
  expect((await portal.api("crawls")).body.items).toHaveLength(1);
  expect(existsSync(join(cwd, ".helios", "demo"))).toBe(false);
});
