import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { askerOf, overHttp, overStdio } from "#tests/mcp/clients.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { crawledDemo } from "#tests/support/demo.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { ADMIN_TOKEN, startHelios } from "#tests/support/helios.ts";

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

let cwd;
let portal;
let neighbours;
const tokens = {};

async function change(method, path, body = undefined, token = ADMIN_TOKEN) {
  const answer = await portal.api(path, { method, body, token });
  expect(answer.status, `${path}: ${answer.body.detail}`).toBeLessThan(300);
  return answer.body;
}

/** Everything that people can tie to a table, done while it is still open to them. */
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
    deprecation: { replacement: "hr.employees" },
  });
  await change("PUT", "assets/raw_hris.absences/hold", { reason: "Audit" });
  await change("POST", "terms", {
    name: "Salary",
    definition: "Pay.",
    links: ["hr.salaries", "mart_people.headcount"],
  });
  await change("POST", "cleanup/reviews", {});
  await portal.api("search?q=performance_reviews_nowhere");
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
  cwd = await crawledDemo();
  portal = await startHelios({ cwd });
  for (const role of ["viewer", "steward"]) tokens[role] = await tokenFor(portal, role);
  await curate();
  neighbours = await findNeighbours();
  for (const pattern of RESTRICTED)
    await change("POST", "admin/restrictions", { pattern, teams: ["people"] });
});
afterAll(() => portal?.stop());

async function read(address, token) {
  const response = await fetch(`${portal.url}${address}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  return { status: response.status, text: await response.text() };
}

/** Each page and call, for each neighbour and with the query strings that bring out more. */
function firstAddresses() {
  const general = [
    "",
    "limit=100&past=true&gone=true&columns=true&show=all&kind=personal&everyones=true&type=person",
  ];
  const ofLineage = ["", "direction=up&depth=5", "direction=up&depth=5&column=office"];
  return readable.flatMap(({ path, takes }) => {
    const searches = /search|tags|terms/.test(path) ? SEARCHES.map((q) => `q=${encodeURIComponent(q)}`) : [];
    const queries = /lineage|impact/.test(path) ? ofLineage : path.includes("{") ? [""] : general;
    const names = path.includes("{owner}") ? ["people", "data-platform", "viewer@example.com"] : neighbours;
    return names.flatMap((name) =>
      [...queries, ...searches].map((query) => addressOf({ path, takes }, { name, owner: name }, query)),
    );
  });
}

/** Also follows one link of each shape that the pages offer, and so reaches filters and tabs unknown here. */
async function leaksTo(token, from = firstAddresses()) {
  const addresses = new Set(from);
  const shapes = new Set();
  const leaks = new Map();
  for (const address of addresses) {
    const text = (await read(address, token)).text.replace(OWN_WORDS, "");
    const at = text.search(NAMES);
    const place = address.split("?")[0].replace(/orrery[^/]*/, "…");
    if (at >= 0) leaks.set(place, `${address}: ${text.slice(Math.max(0, at - 100), at + 60)}`);
    for (const [, link] of text.matchAll(/<a [^>]*href="\/([^"#]*)/g)) {
      const shape = link.replace(
        /(?<=(assets|owners|glossary)\/)[^/?]+|(?<==)[^&]*[\d.%][^&]*|(?<=(q|dataset|owner)=)[^&]*/g,
        "",
      );
      if (!shapes.has(shape) && link.split("&amp;").length < 3) addresses.add(link.replaceAll("&amp;", "&"));
      shapes.add(shape);
    }
  }
  return leaks;
}

describe("a restricted dataset of the demo", () => {
  test.each(["viewer", "steward"])("is named in no response to a %s", async (role) => {
    expect([...(await leaksTo(tokens[role])).values()]).toEqual([]);
  });

  test("is found by the same search for a member of its team", async () => {
    const insider = await tokenFor(portal, { email: "insider@example.com", teams: ["people"] });
    const calls = firstAddresses().filter((address) =>
      /^api.*(search|lineage|export|datasets$)/.test(address),
    );
    expect([...(await leaksTo(insider, calls)).keys()]).toEqual(
      expect.arrayContaining([
        "api/v1/datasets",
        "api/v1/search",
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
      for (const input of inputs)
        answers.push((await client.callTool({ name, arguments: input })).content[0].text);
    }
    return answers.join("\n").replace(OWN_WORDS, "");
  }

  test.each([
    ["HTTP", () => overHttp(portal, tokens.steward)],
    ["standard input", () => overStdio(cwd, ["--as", "steward@example.com"])],
  ])("hears nothing of a restricted dataset over %s", async (_, connect) => {
    const client = await connect();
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
    const insider = await tokenFor(portal, { email: "insider@example.com", teams: ["people"] });
    expect(await answersThrough(await overHttp(portal, insider))).toMatch(NAMES);
  });
});
