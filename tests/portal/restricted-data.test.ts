import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { UNEXPECTED } from "#app/server/problems.ts";
import { demoConfig } from "#demo/config.ts";
import { askerOf, overHttp, overStdio } from "#tests/mcp/clients.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { crawledDemo } from "#tests/support/demo.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { ADMIN_TOKEN, projectWith, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

// The demo's HR data, which one open view reads, and a raw dataset from which much that is open descends.
const RESTRICTED = ["hr", "raw_hris", "raw_shop"];

/** Their own names in any spelling, and names of tables and columns that nothing open shares. */
const NAMES =
  /raw_hris|raw_shop|\bhr\.[a-z`]|[.:]hr\b|\\?"hr\\?"|>hr<|salaries|performance_reviews|annual_salary|national_id/i;

/** An open table's own description is shown as its author wrote it. */
const OWN_WORDS = /Renamed and typed from raw_shop\./g;

const SEARCHES = [
  "salary",
  "pay of staff",
  "employees",
  "salarys",
  "performance review",
  "orders",
  "raw",
  "h",
  "tag:secret",
];
const readable = (await listEntrances()).filter(
  ({ key, method }) => method === "GET" && !key.startsWith("server"),
);

/** What the job log's people are called here, since the demo's are also owners and members, who are no secret. */
const READER = /reader\.[a-z]/;

/** It names no dataset, as people's notes seldom do. */
const NOTE = "Ask about performance_reviews and annual_salary";

/** The demo has nothing for these. `tests/onboarding` and `tests/write-back` try them with a restriction. */
const NOT_IN_THE_DEMO = /definitions\/\{id\}|upstream\/\{name\}|onboarding\.\$id|page \$$/;

const portals = {};
let portal;
let neighbours;
let ids;
const tokens = { guest: null };

async function change(method, path, body = undefined, token = ADMIN_TOKEN) {
  const answer = await portal.api(path, { method, body, token });
  expect(answer.status, `${path}: ${answer.body.detail}`).toBeLessThan(300);
  return answer.body;
}

function renameReaders(dataFolder) {
  const db = new Database(join(dataFolder, "helios.db"));
  for (const [table, column] of Object.entries({
    usage_readers: "account",
    spend: "account",
    derivations: "actor",
  }))
    db.exec(`update ${table} set ${column} = 'reader.' || ${column}
      where ${column} like '%@%' and ${column} not like '%.gserviceaccount.com'`);
  db.close();
}

/** Everything that people can tie to a table or say of it, done while it is still open to them. */
async function curate() {
  for (const role of ["viewer", "steward"]) {
    await change("PUT", "assets/hr.salaries/follow", undefined, tokens[role]);
    await change("POST", "assets/hr.salaries/suggestions", { description: "Pay" }, tokens[role]);
  }
  const owners = ["viewer@example.com", "steward@example.com"];
  await change("PATCH", "assets/hr.salaries", { owners, tags: ["secret"], deprecation: { note: "Moving" } });
  await change("PATCH", "assets/hr.employees", {
    columns: [{ path: "office", description: "As in salaries" }],
  });
  await change("PATCH", "assets/mart_people.headcount", {
    owners,
    deprecation: { replacement: "hr.employees", note: NOTE },
  });
  await change("POST", "assets/mart_people.headcount/suggestions", { description: NOTE, note: NOTE });
  await change("PUT", "assets/raw_hris.absences/hold", { reason: "Audit" });
  await change("PUT", "assets/mart_people.headcount/hold", { reason: NOTE });
  await change("POST", "announcements", { title: "The raw_hris dataset moves" });
  const [finding] = (await change("GET", "conventions")).items.filter(
    (it) => !NAMES.test(JSON.stringify(it)),
  );
  await change("PUT", `conventions/${encodeURIComponent(finding.key)}/waiver`, { reason: NOTE });
  await change("POST", "domains", { name: "All", datasets: ["*"] });
  const term = await change("POST", "terms", {
    name: "Salary",
    definition: "Pay.",
    links: ["hr.salaries", "mart_people.headcount"],
  });
  await fetch(`${portal.url}search?q=performance_reviews+zqzq+qzqz`);
  return term.id;
}

/** One open candidate for each decision, in a finished review. The outsiders own all but one, so that they are told. */
async function decideInReview() {
  const { id } = await change("POST", "cleanup/reviews", { title: NOTE });
  const { agenda: all } = await change("GET", `cleanup/reviews/${id}`);
  const isAlone = (item) => all.every((other) => other === item || other.groupNumber !== item.groupNumber);
  const agenda = all.filter((item) => isAlone(item) && !RESTRICTED.includes(item.dataset));
  for (const [index, decision] of ["drop", "ask", "keep", "defer", "drop"].entries()) {
    const { name, revision } = agenda[index];
    if (index < 4)
      await change("PATCH", `assets/${name}`, { owners: ["viewer@example.com", "steward@example.com"] });
    const assets = [{ name, revision }];
    await change("POST", "cleanup/decisions", { decision, reason: NOTE, sessionId: id, assets });
  }
  await change("POST", `cleanup/reviews/${id}/finish`);
  await change("POST", "cleanup/reviews", {});
  return { id, tables: [0, 1, 4].map((index) => agenda[index].name) };
}

/** Open assets that read the restricted ones, or hold assets that do. */
async function findNeighbours() {
  const found = new Set();
  for (const table of ["hr.employees", "raw_shop.orders", "raw_shop.customers"]) {
    const { edges } = await change("GET", `assets/${table}/lineage?direction=down&depth=2`);
    const open = edges.map(({ to }) => to).filter((name) => !RESTRICTED.includes(name.split(".")[1]));
    for (const name of open.slice(0, 2)) found.add(name).add(name.slice(0, name.lastIndexOf(".")));
  }
  return [...found];
}

beforeAll(async () => {
  const cwd = await crawledDemo();
  renameReaders(join(cwd, ".helios/demo"));
  portal = await startHelios({ cwd });
  for (const role of ["viewer", "steward"]) tokens[role] = await tokenFor(portal, role);
  tokens.insider = await tokenFor(portal, { email: "insider@example.com", teams: ["people"] });
  const [termId, review] = [await curate(), await decideInReview()];
  ids = [termId, review.id, review.id + 1];
  neighbours = [...(await findNeighbours()), ...review.tables];
  await portal.stop();

  const configured = scratchFolder();
  cpSync(join(cwd, ".helios/demo"), join(configured, ".helios"), { recursive: true });
  const sources = demoConfig.sources.map((it) => ({ ...it, path: join(".helios", it.path) }));
  const access = { restricted: [{ datasets: RESTRICTED, teams: ["people"] }] };
  projectWith({ ...demoConfig, sources, access }, configured);
  portals.configuration = { cwd: configured, ...(await startHelios({ cwd: configured })) };

  portal = { cwd, ...(await startHelios({ cwd })) };
  portals.portal = portal;
  for (const pattern of RESTRICTED)
    await change("POST", "admin/restrictions", { pattern, teams: ["people"] });
});
afterAll(() => Promise.all([portal, portals.configuration].map((it) => it?.stop())));

/** A failure shows nothing, and so proves nothing. */
async function read(address, token, { url } = portal) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`${url}${address}`, { headers });
  const text = await response.text();
  expect(response.status, `${address}: ${text.slice(0, 200)}`).toBeLessThan(500);
  return { status: response.status, text };
}

/** Each page and call, for each neighbour and with the query strings that bring out more. Gives `[address, key]`. */
async function firstAddresses() {
  const general = [
    "",
    "limit=100&past=true&gone=true&columns=true&show=all&kind=personal&everyones=true&type=person",
    "waived=true&format=csv",
  ];
  const ofLineage = ["", "direction=up&depth=5", "direction=up&depth=5&column=office"];
  const idOf = async (name) => (await change("GET", `assets/${name}`)).id;
  const edges = {
    "api/v1/lineage/evidence": ["staging.stg_shop__orders", "core.fct_orders"],
    "api/v1/lineage/flow": ["orrery-analytics.staging", "orrery-analytics.core"],
  };
  const addresses = [];
  for (const entrance of readable) {
    const { path, key } = entrance;
    const searches = /search|tags|terms/.test(path) ? SEARCHES.map((q) => `q=${encodeURIComponent(q)}`) : [];
    const [from, to] = await Promise.all((edges[path] ?? []).map(idOf));
    const usual = /lineage|impact/.test(path) ? ofLineage : /\{(name|owner)\}/.test(path) ? [""] : general;
    const owners = ["people", "data-platform", "viewer@example.com"];
    const values = path.includes("{owner}") ? owners : path.includes("{id}") ? ids : neighbours;
    for (const value of values)
      for (const query of from ? [`from=${from}&to=${to}`] : [...usual, ...searches])
        addresses.push([
          addressOf(entrance, { name: value, owner: value, id: value, source: "demo", domain: "all" }, query),
          key,
        ]);
  }
  // The others are pages' data. From the landing page, links lead to the pages as they are drawn.
  return [...addresses, [""]];
}

/**
 * Also follows one link of each shape that the pages offer, and so reaches filters and tabs unknown here. `untried`
 * are the entrances that were open to the caller and never answered with content.
 */
async function sweep(token, secrets, { at: target = portal, only = /^/ } = {}) {
  const addresses = new Map((await firstAddresses()).filter(([address]) => only.test(address)));
  const untried = new Set([...addresses.values()].filter((key) => key && !NOT_IN_THE_DEMO.test(key)));
  const shapes = new Set();
  const leaks = new Map();
  for (const [address, key] of addresses) {
    const answer = await read(address, token, target);
    if ([200, 204, 401, 403].includes(answer.status)) untried.delete(key);
    const text = answer.text.replace(OWN_WORDS, "");
    const at = text.search(secrets);
    const place = address.split("?")[0].replace(/orrery[^/]*/, "…");
    if (at >= 0) leaks.set(place, `${address}: ${text.slice(Math.max(0, at - 100), at + 60)}`);
    for (const [, link] of text.matchAll(/<a [^>]*href="\/([^"#]*)/g)) {
      const shape = link.replace(
        /(?<=(assets|owners|glossary)\/)[^/?]+|(?<==)[^&]*[\d.%][^&]*|(?<=(q|dataset|owner)=)[^&]*/g,
        "",
      );
      const next = link.replaceAll("&amp;", "&");
      if (!shapes.has(shape) && next.split("&").length < 3 && !addresses.has(next))
        addresses.set(next, undefined);
      shapes.add(shape);
    }
  }
  return { leaks, untried: [...untried] };
}

describe("a restricted dataset of the demo", () => {
  test.each([
    ["portal", "viewer", NAMES],
    ["portal", "steward", NAMES],
    ["configuration", "steward", NAMES],
    ["configuration", "guest", new RegExp(`${NAMES.source}|${READER.source}`, "i")],
  ])("restricted in the %s is named in no response to a %s", async (origin, role, secrets) => {
    const { leaks, untried } = await sweep(tokens[role], secrets, { at: portals[origin] });
    expect({ leaks: [...leaks.values()], untried }).toEqual({ leaks: [], untried: [] });
  });

  test("readers, whom the same search finds for no guest, are found for a steward", async () => {
    const { leaks } = await sweep(tokens.steward, READER, { only: /^api.*(usage|cleanup$)/ });
    expect([...leaks.keys()].sort()).toEqual(["api/v1/assets/…/cleanup", "api/v1/assets/…/usage"]);
  });

  test("is found by the same search for a member of its team", async () => {
    const only = /^api.*(search|lineage|export|announcements|cleanup$|datasets$)/;
    expect([...(await sweep(tokens.insider, NAMES, { only })).leaks.keys()]).toEqual(
      expect.arrayContaining([
        "api/v1/datasets",
        "api/v1/search",
        "api/v1/announcements",
        "api/v1/assets/…/cleanup",
        "api/v1/assets/…/lineage",
        "api/v1/curation/export",
      ]),
    );
  });

  test("is not reached through its id", async () => {
    const idOf = async (name) => (await change("GET", `assets/${name}`)).id;
    for (const [call, from, to] of [
      ["evidence", "hr.employees", "mart_people.headcount"],
      ["flow", "orrery-analytics.hr", "orrery-analytics.mart_people"],
    ]) {
      const address = `api/v1/lineage/${call}?from=${await idOf(from)}&to=${await idOf(to)}`;
      expect((await read(address, ADMIN_TOKEN)).text).toMatch(NAMES);
      expect((await read(address, tokens.steward)).text).not.toMatch(NAMES);
    }
  });

  test("answers at its own addresses exactly as something that does not exist", async () => {
    for (const entrance of readable.filter(({ path }) => path.includes("{name}"))) {
      for (const name of ["orrery-analytics.hr.salaries", "orrery-analytics.hr"]) {
        const absent = name.replace("hr", "zq");
        const [hidden, unknown] = await Promise.all(
          [name, absent].map((it) => read(addressOf(entrance, { name: it }), tokens.steward)),
        );
        expect({ ...hidden, text: hidden.text.replaceAll(name, absent) }, entrance.key).toEqual(unknown);
      }
    }
  });
});

describe("an assistant", () => {
  /** Every tool that reads, for each search and neighbour. */
  async function answersThrough(client) {
    const { tools } = await client.listTools();
    const answers = [];
    for (const { name, inputSchema } of tools.filter(({ annotations }) => annotations.readOnlyHint)) {
      const inputs = inputSchema.properties.query
        ? SEARCHES.map((query) => ({ query }))
        : neighbours.map((name) => ({ name }));
      const results = [];
      for (const input of inputs) results.push(await client.callTool({ name, arguments: input }));
      expect(
        results.some(({ isError }) => !isError),
        name,
      ).toBe(true);
      answers.push(...results.map(({ content }) => content[0].text));
    }
    expect(answers).not.toContain(UNEXPECTED);
    return answers.join("\n").replace(OWN_WORDS, "");
  }

  test.each([
    ["portal", "HTTP", (at) => overHttp(at, tokens.steward)],
    ["configuration", "HTTP", (at) => overHttp(at, tokens.steward)],
    ["portal", "standard input", ({ cwd }) => overStdio(cwd, ["--as", "steward@example.com"])],
    ["configuration", "standard input", ({ cwd }) => overStdio(cwd, ["--as", "steward@example.com"])],
  ])("hears nothing of a dataset restricted in the %s over %s", async (origin, _, connect) => {
    const client = await connect(portals[origin]);
    expect(await answersThrough(client)).not.toMatch(NAMES);
    for (const [tool, more] of [
      ["get_asset"],
      ["get_lineage"],
      ["get_impact"],
      ["get_usage"],
      ["suggest_description", { description: "Pay" }],
    ])
      await expect(askerOf(client)(tool, { name: "hr.salaries", ...more })).rejects.toThrow(
        "Nothing in the catalog has that name.",
      );
  });

  test("of a member of its team does", async () => {
    expect(await answersThrough(await overHttp(portal, tokens.insider))).toMatch(NAMES);
  });

  test("of a guest hears of no reader", async () => {
    expect(await answersThrough(await overHttp(portal))).not.toMatch(READER);
  });
});
