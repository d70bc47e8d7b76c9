import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { edgeListQuery, listEdges } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { explore, exploreQuery, impactCsv, impactQuery, readImpact } from "#catalog/presenters";
import { callerWith } from "#tests/support/callers.ts";
import { base, crawled, job, lineage, short, view } from "./support.ts";

const brief = ({ gaps }) => gaps.map(({ reason, name }) => `${reason} ${short(name ?? "")}`.trim());

test("an unknown function is a gap of all that is built on it, in each form of the answer", async () => {
  const catalog = await crawled([
    base("a"),
    view("plain", "select id from d.a"),
    view("calls", "select id from lib.rows_of(1)"),
    view("later", "select id from d.calls"),
  ]);
  const seen = asSeenBy(catalog, ADMINISTRATOR);
  for (const column of [undefined, "id"]) {
    expect(brief(lineage(catalog, "later", { column }))).toContain("routine calls");
    expect(brief(listEdges(seen, "later", edgeListQuery.parse({ column })))).toContain("routine calls");
    expect(brief(explore(seen, "later", exploreQuery.parse({ column })))).toContain("routine calls");
    expect(brief(lineage(catalog, "plain", { column }))).toEqual([]);
  }
  expect(brief(readImpact(seen, "p.d.a", impactQuery.parse({})))).toEqual(["possible-reader calls"]);
  expect(parse(impactCsv(seen, "p.d.a", undefined), { columns: true })[0].gaps).toContain("p.d.calls");
});

test("unknown columns, tables outside the catalog, views without SQL and limits are gaps", async () => {
  const catalog = await crawled([
    base("a"),
    base("built"),
    view("outer", "select id from elsewhere.t"),
    view("blank", ""),
    view("last", "select id from d.built"),
  ]);
  job(catalog, "built", ["a"]);
  const up = (name, query = {}) => brief(lineage(catalog, name, { direction: "up", ...query }));
  expect(up("built")).toEqual([]);
  expect(up("built", { column: "id" })).toEqual(["columns built"]);
  expect(up("outer")).toEqual(["uncatalogued p.elsewhere.t"]);
  expect(up("blank")).toEqual(["no-sql blank"]);
  expect(up("last", { limit: 1 })).toEqual(["truncated"]);
  expect(brief(lineage(catalog, "a", { direction: "down", column: "id" }))).toEqual([
    "columns built",
    "possible-reader blank",
  ]);
});

test("a path through restricted data is said to be incomplete, and no more", async () => {
  const access = { restricted: [{ datasets: ["vault"], teams: ["people"] }] };
  const catalog = await crawled(
    [
      base("staff", ["id", "name"]),
      view("p.vault.pay", "select id from d.staff"),
      view("p.vault.blank", ""),
      view("beyond", "select id from vault.pay"),
    ],
    { teams: [{ name: "people" }], access },
  );
  const outsider = callerWith("steward");
  const impact = (column) => readImpact(asSeenBy(catalog, outsider), "staff", impactQuery.parse({ column }));
  expect(brief(impact(undefined))).toEqual(["restricted"]);
  expect(brief(impact("id"))).toEqual(["restricted"]);
  expect(brief(impact("name"))).toEqual([]);
  expect(brief(lineage(catalog, "beyond", { column: "id" }, outsider))).toEqual(["restricted"]);
  expect(brief(lineage(catalog, "beyond", { direction: "up" }))).toEqual([]);
});
