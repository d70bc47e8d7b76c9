import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { settingsOf, valuesOf } from "#app/features/sources/form-values.ts";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { exportSources } from "#catalog/sources";
import { acquireCrawlLock } from "#catalog/store";
import { loadConfig } from "#cli/config.ts";
import { keepOwnCatalog, prepareWorkspace } from "#cli/first-start.ts";
import { sourceForms } from "#crawler/added/forms.ts";
import { readDraft } from "#crawler/added/read-draft.ts";
import { crawl } from "#crawler/crawl.ts";
import { previewOf } from "#crawler/probe.ts";
import { sourceTypes } from "#crawler/sources/registry.ts";
import { addedSources } from "#db/schema/crawls.ts";
import { catalogUnderTest } from "#tests/bigquery/support.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const SECRET = "hunter2-for-tests";
const folder = scratchFolder();
const env = { HELIOS_SOURCE_SECRET: SECRET, HELIOS_SOURCE_FOLDER: folder };
const variables = new Map(Object.entries(env));
const read = (type, settings, rest = {}) =>
  readDraft({ name: "shop", type, schedule: null, settings, ...rest }, variables);
const reference = (name) => `$\{${name}}`;
const formOf = (type) => sourceForms().find((form) => form.type === type);
const postgres = { host: "127.0.0.1", database: "shop", user: "reader" };
const bigquery = { projects: ["acme"] };

afterEach(() => vi.restoreAllMocks());

describe("what may be typed, checked without connecting", () => {
  const everyField = sourceForms().flatMap(({ type, fields }) => fields.map((field) => ({ type, ...field })));
  const faultOf = ({ type, key }, value) => {
    const settings = key.split(".").reduceRight((inner, name) => ({ [name]: inner }), value);
    return read(type, settings).faults.find(({ field }) => field === key)?.message;
  };

  test("no field of any type takes one of Helios's own variables", () => {
    const own = reference("HELIOS_ADMIN_TOKEN");
    for (const field of everyField) {
      const value = { list: [own], map: { a: own } }[field.kind] ?? own;
      expect(faultOf(field, value), field.key).toMatch(/takes no variable|begins with HELIOS_SOURCE_/);
    }
  });

  test("a secret or a path is never taken as a value, nor repeated", () => {
    const named = everyField.filter(({ key }) => /password|secret|^token$|file$|^path$/i.test(key));
    expect(named.length).toBeGreaterThan(6);
    for (const field of named) {
      for (const typed of [SECRET, folder, `${reference("HELIOS_SOURCE_FOLDER")}/..`, 1234]) {
        expect(faultOf(field, typed), field.key).toContain("takes the name of a variable");
        expect(faultOf(field, typed)).not.toContain(typed);
      }
    }
  });

  test.each([
    ["postgres", { ...postgres, password: "HELIOS_SOURCE_NONE" }, "password", "is not set"],
    ["postgres", { ...postgres, caFile: "HELIOS_SOURCE_SECRET" }, "caFile", "absolute path"],
    ["postgres", { ...postgres, user: reference("HELIOS_SOURCE_SECRET") }, "user", "takes no variable"],
    ["postgres", { ...postgres, host: folder }, "host", "name or IP address alone"],
    ["postgres", { ...postgres, host: `postgres://me:${SECRET}@127.0.0.1` }, "host", "user name or password"],
    ["postgres", { ...postgres, port: "five" }, "port", "must be a number"],
    ["postgres", { ...postgres, name: "other" }, "name", "not a known setting"],
    ["dbt", { url: `http://127.0.0.1/target?signature=${SECRET}` }, "url", "must not have a query"],
    [
      "bigquery",
      { ...bigquery, endpoint: "https://example.storage.googleapis.com" },
      "endpoint",
      "left empty",
    ],
    ["bigquery", { ...bigquery, jobLog: { projects: ["My Project"] } }, "jobLog.projects", "project's id"],
    ["bigquery", {}, "projects", "is required"],
    ["oracle", {}, "type", "must be one of"],
  ])("%s refuses %j", (type, settings, field, message) => {
    const { faults, source } = read(type, settings);
    expect(faults).toEqual([{ field, message: expect.stringContaining(message) }]);
    expect(JSON.stringify(faults)).not.toContain(SECRET);
    expect(source).toBeUndefined();
  });

  test.each([
    [{ name: "../shop" }, "name"],
    [{ schedule: "hourly please" }, "schedule"],
  ])("%j is refused", (rest, field) => {
    expect(read("postgres", postgres, rest).faults).toMatchObject([{ field }]);
  });

  test("pasted text is tidied, and an empty field counts as absent", () => {
    const { draft } = read("postgres", { ...postgres, host: " 127.0.0.1\u00a0", port: null, password: " " });
    expect(draft.settings).toEqual(postgres);
  });
});

test("every setting becomes a field with a title and a description", () => {
  for (const { type, settings } of sourceTypes) {
    const { fields } = formOf(type);
    expect(new Set(fields.map(({ key }) => key.split(".")[0]))).toEqual(
      new Set([...Object.keys(settings), "fullSweepHours"]),
    );
    expect(fields.filter(({ key, title, description }) => title === key || !description)).toEqual([]);
  }
});

test.each([
  ["bigquery", { ...bigquery, include: ["a", "b.*"], retries: 0, jobLog: { enabled: false } }],
  ["tableau", { tokenSecret: reference("HELIOS_SOURCE_SECRET"), namespaces: { db: "mysql://h:1" } }],
])("the form of %s gives back the settings that filled it", (type, settings) => {
  const { fields } = formOf(type);
  const returned = settingsOf(fields, valuesOf(fields, settings));
  expect(read(type, returned).draft.settings).toEqual(settings);
});

test("exported sources load back to the same settings", async () => {
  const catalog = await emptyCatalog();
  const tableau = sourceTypes.find(({ type }) => type === "tableau");
  const opened = vi.spyOn(tableau, "open").mockImplementation(async (settings) => settings);
  const awkward = [
    "no",
    "null",
    "~",
    "007",
    "1e3",
    "<<",
    "*a",
    "a: b",
    "# c",
    "'",
    "a\u00a0b",
    "$",
    "é\u2028x",
  ];
  const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "grapheme", minLength: 1 }));
  const file = join(scratchFolder(), "helios.yaml");

  await fc.assert(
    fc.asyncProperty(text, text, fc.dictionary(text, text), async (site, tokenName, namespaces) => {
      const settings = {
        url: "http://127.0.0.1",
        tokenSecret: "HELIOS_SOURCE_SECRET",
        site,
        tokenName,
        namespaces,
      };
      const { draft, source } = read("tableau", settings, { name: "007", schedule: "*/5 * * * *" });
      fc.pre(source !== undefined);
      catalog.db.delete(addedSources).run();
      catalog.db.insert(addedSources).values(draft).run();
      const { yaml } = exportSources(asSeenBy(catalog, ADMINISTRATOR));
      expect(yaml).not.toContain(SECRET);
      writeFileSync(file, yaml);
      const [loaded] = loadConfig(file, env).sources;
      expect(loaded).toMatchObject({ name: "007", schedule: "*/5 * * * *" });
      expect(await loaded.open()).toEqual(await source.open());
    }),
    { seed: 8, numRuns: 100 },
  );
  expect(opened).toHaveBeenCalledWith(expect.objectContaining({ tokenSecret: SECRET }), ".");
});

test("a crawl does not retire a source that was added while it waited for its turn", async () => {
  const { catalog, absent } = await catalogUnderTest();
  const signal = new AbortController().signal;
  const endTurn = await acquireCrawlLock(catalog, {});
  const crawling = crawl(catalog, [], { only: [], trigger: "command", signal, redact: String });
  catalog.db.insert(addedSources).values({ name: "late", type: "bigquery-export", settings: {} }).run();
  await storeListing(catalog, [dataset("acme.shop"), table("acme.shop.orders")], { source: "late" });
  endTurn();
  expect(await crawling).toMatchObject([{ source: "late" }]);
  expect(absent()).toEqual({});
});

test("a preview gives what it has when a source is stuck", async () => {
  const deadline = new AbortController();
  async function* inventory() {
    yield table("acme.shop.orders");
    deadline.abort();
    await new Promise(() => {});
  }
  const source = { name: "shop", open: async () => ({ inventory }) };
  expect(await previewOf(source, { uploadFolder: folder, redact: String, signal: deadline.signal })).toEqual({
    found: [{ name: "acme.shop.orders", kind: "table", columnCount: 1 }],
    truncated: true,
    problems: [],
  });
});

describe("which catalog a start with no option serves", () => {
  test("the demo after --project, until a source is set up in the portal", () => {
    const data = scratchFolder();
    prepareWorkspace({ data, project: ["acme"] });
    expect(prepareWorkspace({ data })).toMatchObject({ isDemo: true, dataFolder: join(data, "demo") });
    keepOwnCatalog({ data });
    const { configFile, dataFolder } = prepareWorkspace({ data });
    expect(dataFolder).toBe(data);
    expect(loadConfig(configFile).sources).toMatchObject([{ name: "warehouse" }]);
    expect(prepareWorkspace({ data, demo: true }).isDemo).toBe(true);
  });

  test("not one that a configuration file has taken over", () => {
    const data = scratchFolder();
    keepOwnCatalog({ data });
    prepareWorkspace({ data, config: "production.yaml" });
    expect(prepareWorkspace({ data }).isDemo).toBe(true);
  });

  test("never one that was made from a configuration file", async () => {
    const { dataFolder: data } = await emptyCatalog();
    expect(() => keepOwnCatalog({ data })).toThrow("made from a configuration file");
    expect(prepareWorkspace({ data }).isDemo).toBe(true);
  });
});
