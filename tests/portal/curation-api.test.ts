import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  ADMIN_TOKEN,
  projectWithExport,
  runHelios,
  startHelios,
  tableResource,
} from "#tests/support/helios.ts";

const cwd = projectWithExport({
  tables: ["orders", "refunds", "visits"].map((name) => tableResource(`acme.shop.${name}`, ["id"])),
});

let portal;
beforeAll(async () => {
  portal = await startHelios({ cwd });
});
afterAll(() => portal.stop());

const patch = (name, body, options = {}) =>
  portal.api(`assets/${name}`, { method: "PATCH", body, ...options });
const found = async (word) => (await portal.api(`search?q=${word}`)).body.results.map(({ name }) => name);

test("PATCH honours If-Match, and gives owners and tags as strings", async () => {
  const etag = (await portal.api("assets/orders")).headers.get("etag");
  const ifMatch = (value) => ({ headers: { "if-match": value } });
  const first = await patch(
    "orders",
    { description: "First", owners: ["sales"], tags: ["gold"] },
    ifMatch(etag),
  );
  expect(first.body).toMatchObject({ description: "First", owners: ["sales"], tags: ["gold"] });

  for (const stale of [etag, '"anything"'])
    expect((await patch("orders", { description: "x" }, ifMatch(stale))).status).toBe(412);
  expect((await patch("orders", { description: "x" }, { token: null })).status).toBe(401);
  expect((await patch("orders", { description: 5 })).status).toBe(400);
  expect((await portal.api("assets/orders")).headers.get("etag")).toBe(first.headers.get("etag"));
  for (const [index, fresh] of [`"other", W/${first.headers.get("etag")}`, "*"].entries())
    expect((await patch("orders", { description: `Take ${index}` }, ifMatch(fresh))).status).toBe(200);
});

test("an edit survives kill -9 straight after it was acknowledged, and a crawl after that", async () => {
  expect((await patch("refunds", { description: "Money sent back to a zeppelin" })).status).toBe(200);
  await portal.stop("SIGKILL");
  portal = await startHelios({ cwd });
  expect((await runHelios(["crawl", "--full"], { cwd })).code).toBe(0);
  expect((await portal.api("assets/refunds")).body.description).toBe("Money sent back to a zeppelin");
  expect(await found("zeppelin")).toEqual(["acme.shop.refunds"]);
});

test("the command exports, previews and imports beside a running portal, which finds the result at once", async () => {
  const helios = (args, input = "") => runHelios(["curation", ...args], { cwd, input });
  const { stdout: csv } = await helios(["export"]);
  expect(csv).toMatch(/^\uFEFFname,column,type,description,owners,tags,/);
  expect((await helios(["import", "-"], csv)).stdout).toContain("Applied 0 changes");

  writeFileSync(join(cwd, "edits.csv"), csv.replace("acme.shop.visits,id,STRING,", "$&A quokka"));
  expect((await helios(["import", "edits.csv", "--dry-run"])).stdout).toMatch(
    /visits id .*"A quokka"\nWould apply 1 change/,
  );
  expect(await found("quokka")).toEqual([]);
  expect((await helios(["import", "edits.csv"])).code).toBe(0);
  expect(await found("quokka")).toEqual(["acme.shop.visits"]);

  expect(await helios(["import", "-"], "name,tags\nvisits,a\nnope,b\n")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Row 3"),
  });
  expect(await helios(["import", "absent.csv"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Cannot read absent.csv"),
  });
});

test("the command and the API preview again what a colleague's edit has overtaken", async () => {
  const file = "name,description\nrefunds,From the file\n";
  const helios = (...args) => runHelios(["curation", "import", "-", ...args], { cwd, input: file });
  await helios("--dry-run");
  await patch("refunds", { description: "First colleague" });
  expect(await helios()).toMatchObject({ code: 1, stdout: expect.stringContaining('"First colleague" →') });

  const post = (query) =>
    fetch(`${portal.url}api/v1/curation/import${query}`, {
      method: "POST",
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      body: file,
    });
  await post("?dryRun=true");
  await patch("refunds", { description: "Second colleague" });
  const refusal = await (await post("")).json();
  expect(refusal).toMatchObject({ status: 412, code: "stale", changes: [{ before: "Second colleague" }] });
  expect(await (await post(`?expect=${refusal.previewCode}`)).json()).toMatchObject({ applied: true });
});

test("half of a character is refused from a person, and replaced in a tool's report", async () => {
  expect((await patch("orders", { owners: ["Ana\ud83d"] })).status).toBe(400);
  const body = {
    eventTime: new Date().toISOString(),
    eventType: "COMPLETE",
    run: { runId: "0176a8c2-fe01-7439-87e6-56a1a1b4029f" },
    job: { namespace: "etl", name: "load\ud83d" },
    outputs: [{ namespace: "bigquery", name: "acme.shop.orders" }],
  };
  expect((await portal.api("lineage", { method: "POST", body })).status).toBe(200);
  expect(JSON.stringify((await portal.api("pipelines")).body)).toContain('load�"');
});

test("the API imports CSV, and answers a bad file with a problem that lists its rows", async () => {
  const post = (body, headers = { authorization: `Bearer ${ADMIN_TOKEN}` }) =>
    fetch(`${portal.url}api/v1/curation/import`, { method: "POST", headers, body });
  expect((await post("name,tags\nvisits,a\n", {})).status).toBe(401);
  expect(await (await post("")).json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining("no header row"),
  });
  expect(await (await post("name,tags\nnope,a\n")).json()).toMatchObject({
    status: 400,
    problems: [{ row: 2 }],
  });
  expect(await (await post("name,tags\nvisits,=cmd\n")).json()).toMatchObject({
    applied: true,
    changeCount: 1,
  });
  expect((await portal.api("curation/export?name=visits&columns=false")).body).toContain(",'=cmd,");
  expect((await portal.api("curation/export?name=nope")).status).toBe(404);
});
