import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { contentsQuery, listAssets, listDatasetContents } from "#catalog/inventory";
import { countGaps, explainSqlWith, readFormulasOf } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import {
  describeAsset,
  impactQuery,
  readEdgeEvidence,
  readImpact,
  routineNeighbours,
} from "#catalog/presenters";
import { explainDerivation } from "#crawler/lineage/explain-derivation.ts";
import { callerWith } from "#tests/support/callers.ts";
import { base, crawl, crawled, edges, lineage, short, view } from "./support.ts";

const routine = (name, body, facts = {}) =>
  base(name, [], {
    kind: "routine",
    routine: {
      type: "function",
      language: "SQL",
      parameters: [{ name: "x" }, { name: "y" }],
      body,
      ...facts,
    },
  });

const tables = [base("a", ["id", "name"]), base("rates", ["id", "rate"]), base("out", ["rate"])];
const caller = view("v", "select d.outer_(id, name) as n from d.a", ["n"]);
const outer = routine("outer_", "d.inner_(x, y)");
const sources = (catalog) => edges(catalog, "v", { direction: "up", column: "n" });

test("a caller is traced again when a routine beneath it comes or changes", async () => {
  const catalog = await crawled([...tables, caller]);
  expect(countGaps(catalog)).toEqual({ routine: 1 });
  await crawl(catalog, [...tables, caller, outer]);
  expect(sources(catalog)).toEqual(["a:id > v:n", "a:name > v:n"]);

  await crawl(catalog, [...tables, caller, outer, routine("inner_", "x")]);
  expect(countGaps(catalog)).toEqual({});
  expect(sources(catalog)).toEqual(["a:id > v:n"]);

  await crawl(catalog, [...tables, caller, outer, routine("inner_", "(select max(rate) from d.rates)")]);
  expect(sources(catalog)).toEqual(["rates:rate > v:n"]);
  const impact = readImpact(asSeenBy(catalog, ADMINISTRATOR), "p.d.inner_", impactQuery.parse({}));
  expect(impact.items.map(({ name }) => short(name))).toEqual(["inner_", "outer_", "v"]);
});

test("a routine and a table of one name are told apart, and a wildcard reads no routine", async () => {
  const catalog = await crawled([
    ...tables,
    routine("a()", "y"),
    view("v", "select d.a(id, name) as n from d.a", ["n"]),
    view("all", "select id from `d.a*`"),
  ]);
  expect(edges(catalog, "v", { direction: "up" })).toEqual(["a > v", "a() > v"]);
  expect(sources(catalog)).toEqual(["a:name > v:n"]);
  expect(edges(catalog, "all", { direction: "up" })).toEqual(["a > all"]);
});

test("a procedure leads from what it reads to what it writes, for as long as it exists", async () => {
  const body = "begin create temp table t as select rate from d.rates; insert d.out select rate from t; end";
  const catalog = await crawled([...tables, routine("load", body, { type: "procedure" })]);
  expect(edges(catalog, "out", { direction: "up" })).toEqual(["load > out", "rates > load", "rates > out"]);
  expect(edges(catalog, "out", { direction: "up", column: "rate" })).toEqual(["rates:rate > out:rate"]);
  const visible = asSeenBy(catalog, ADMINISTRATOR);
  expect(routineNeighbours(visible, describeAsset(visible, "load").id)).toMatchObject({
    callers: { total: 0 },
    uses: { items: [{ name: "p.d.rates" }] },
    writes: { items: [{ name: "p.d.out" }] },
  });

  await crawl(catalog, tables);
  expect(edges(catalog, "out", { direction: "up" })).toEqual([]);
});

test("a dataset lists its routines, and the list of tables does not", async () => {
  const visible = asSeenBy(await crawled([...tables, outer]), ADMINISTRATOR);
  expect(listDatasetContents(visible, "p.d", contentsQuery.parse({}))).toMatchObject({ total: 4 });
  const { total, items } = listAssets(visible, {});
  expect([total, items.length]).toEqual([3, 3]);
});

test("restrictions hide routines, and SQL that names what is hidden", async () => {
  const access = { restricted: [{ datasets: ["vault"], teams: ["people"] }] };
  const catalog = await crawled(
    [
      ...tables,
      base("p.vault.salaries", ["salary"]),
      routine("p.vault.salary_of", "(select max(rate) from d.rates)"),
      routine(
        "pay",
        "(select max(salary) from vault.salaries) + vault.salary_of(x, y) + (select 1 from d.a)",
      ),
      view("v", "select vault.salary_of(id, id) + d.pay(id, id) as n from d.a", ["n"]),
    ],
    { teams: [{ name: "people" }], access },
  );
  function secretsFor(person) {
    const visible = asSeenBy(catalog, person);
    const answers = ["a", "rates", "pay", "v"].flatMap((name) => {
      const asset = describeAsset(visible, `p.d.${name}`);
      return [asset, lineage(catalog, name, {}, person), routineNeighbours(visible, asset.id)];
    });
    const [from, to] = ["p.d.a", "p.d.pay"].map((name) => describeAsset(visible, name).id);
    return JSON.stringify([answers, readEdgeEvidence(visible, { from, to })]).match(/vault|salar/g) ?? [];
  }
  const outsider = callerWith("steward");
  expect(secretsFor(outsider)).toEqual([]);
  expect(secretsFor(callerWith({ teams: ["people"] }))).not.toEqual([]);
  expect(() => describeAsset(asSeenBy(catalog, outsider), "p.vault.salary_of")).toThrow();
});

test("an edge through a hidden routine stays, says that it is restricted, and names nothing of it", async () => {
  const access = { restricted: [{ datasets: ["vault"], teams: ["people"] }] };
  const rate = "(select max(rate) * 0.4242 from d.rates)";
  const catalog = await crawled(
    [
      ...tables,
      routine("p.vault.secret", rate),
      routine("open", rate),
      routine("p.vault.load", "insert d.out select rate * 0.4242 from d.rates", { type: "procedure" }),
      view("v", "select vault.secret(id, id) as rate from d.a", ["rate"]),
      view("w", "select d.open(id, id) as rate from d.a", ["rate"]),
    ],
    { teams: [{ name: "people" }], access },
  );
  explainSqlWith(catalog, explainDerivation);
  const outsider = callerWith("steward");
  const visible = asSeenBy(catalog, outsider);
  const idOf = (name) => describeAsset(visible, name).id;
  const evidence = (name) => readEdgeEvidence(visible, { from: idOf("rates"), to: idOf(name) });
  const impact = readImpact(visible, "rates", impactQuery.parse({ column: "rate" }));
  for (const name of ["v", "out"]) {
    const answers = [undefined, "rate"].map((column) => lineage(catalog, name, { column }, outsider));
    expect(answers[0].gaps).toMatchObject([{ reason: "restricted", name: null }]);
    expect(answers[1].edges).toMatchObject([{ from: "p.d.rates", expression: null }]);
    expect(evidence(name)).toMatchObject({ routines: [], accounts: [{ sql: null, isWithheld: true }] });
    expect(impact.items).toContainEqual(expect.objectContaining({ shortName: name, breaks: true }));
    const all = [answers, evidence(name), impact, readFormulasOf(visible, name, "rate")];
    expect(JSON.stringify(all)).not.toMatch(/vault|secret|load|0\.4242/);
  }
  expect(evidence("w").routines).toMatchObject([{ name: "p.d.open" }]);
});
