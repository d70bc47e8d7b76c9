import { beforeAll, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { edgeListQuery, listEdges, listGaps, readFlow, readMap } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import {
  explore,
  exploreQuery,
  impactCsv,
  impactQuery,
  readEdgeEvidence,
  readImpact,
} from "#catalog/presenters";
import { callerWith } from "#tests/support/callers.ts";
import { base, crawled, job, lineage, view } from "./support.ts";

const outsider = callerWith("steward");
const insider = callerWith({ teams: ["people"] });
const secretsIn = (answers) => JSON.stringify(answers).match(/.{0,40}(vault|salar).{0,20}/g) ?? [];

let catalog;
let idOf;
beforeAll(async () => {
  const warehouse = [
    base("staff", ["id", "name"]),
    base("p.vault.salaries", ["id", "salary"]),
    view("p.vault.salary_bands", "select id from d.staff"),
    view("pay", "select s.id, salary as amount from d.staff s join vault.salaries using (id)", [
      "id",
      "amount",
    ]),
    view("uncrawled", "select id from d.staff join vault.salary_history using (id)"),
    view("commented", "select id from d.staff -- like vault.salaries"),
    view("calls", "select vault.salary_of(id) as id from d.staff"),
    view("beyond", "select id from vault.salary_bands"),
    view("plain", "select id from d.staff"),
    base("built"),
  ];
  const access = { restricted: [{ datasets: ["vault"], teams: ["people"] }] };
  catalog = await crawled(warehouse, { teams: [{ name: "people" }], access });
  // Under a default dataset, the text need not name the hidden one.
  job(catalog, "built", ["staff", "p.vault.salaries"], {
    sql: "insert d.built select id from d.staff, salaries",
  });
  const ids = catalog.db.$client.prepare("select short_name, id from assets").raw().all();
  idOf = Object.fromEntries(ids);
});

function everythingFor(caller) {
  const everyId = [...Array(40).keys()].map((n) => n - 20);
  const open = everyId.flatMap((id) => [`${id}u`, `${id}d`]).join(".");
  return [
    readMap(asSeenBy(catalog, caller), { filter: "" }),
    ...["staff", "pay", "uncrawled", "calls", "beyond", "built"].flatMap((name) =>
      [undefined, "id"].flatMap((column) => [
        lineage(catalog, name, { column }, caller),
        explore(
          asSeenBy(catalog, caller),
          name,
          exploreQuery.parse({ column, open, columns: everyId.join(".") }),
        ),
        explore(asSeenBy(catalog, caller), name, exploreQuery.parse({ column, everything: "true" })),
        listEdges(asSeenBy(catalog, caller), name, edgeListQuery.parse({ column })),
        readImpact(asSeenBy(catalog, caller), name, impactQuery.parse({ column })),
        impactCsv(asSeenBy(catalog, caller), name, column),
      ]),
    ),
    ...everyId.map(
      (of) => explore(asSeenBy(catalog, caller), "staff", exploreQuery.parse({ of, column: "salary" })).cards,
    ),
    ...["pay", "uncrawled", "commented", "calls", "built"].map((name) =>
      readEdgeEvidence(asSeenBy(catalog, caller), { from: idOf.staff, to: idOf[name] }),
    ),
  ];
}

test("a hidden dataset's names appear in no answer, though they do for its team", () => {
  expect(secretsIn(everythingFor(outsider))).toEqual([]);
  expect(secretsIn(everythingFor(insider))).not.toEqual([]);
});

test("its assets are not counted, and nothing is reached through them", () => {
  const countsFor = (caller) => lineage(catalog, "staff", {}, caller).nodes[0].downstream;
  expect(countsFor(insider)).toMatchObject({ direct: 7, total: 8 });
  expect(countsFor(outsider)).toMatchObject({ direct: 6, total: 6 });
});

test("SQL that names nothing hidden is still shown", () => {
  const { accounts } = readEdgeEvidence(asSeenBy(catalog, outsider), { from: idOf.staff, to: idOf.plain });
  expect(accounts).toMatchObject([{ origin: "view", sql: "select id from d.staff" }]);
});

test("its edges and flows are refused like those that do not exist", () => {
  expect(() => readEdgeEvidence(asSeenBy(catalog, outsider), { from: idOf.salaries, to: idOf.pay })).toThrow(
    "no such edge",
  );
  expect(() => readEdgeEvidence(asSeenBy(catalog, outsider), { from: idOf.plain, to: idOf.pay })).toThrow(
    "no such edge",
  );
  expect(() => readFlow(asSeenBy(catalog, outsider), { from: idOf.vault, to: idOf.d })).toThrow(
    "no such flow",
  );
  expect(readFlow(asSeenBy(catalog, insider), { from: idOf.vault, to: idOf.d }).total).toBe(3);
});

test("only administrators see the list of views that may have more parents", () => {
  expect(listGaps(asSeenBy(catalog, ADMINISTRATOR))).toMatchObject({
    counts: { routine: 1 },
    items: [{ shortName: "calls" }],
  });
  expect(() => listGaps(asSeenBy(catalog, outsider))).toThrow("Only administrators");
});
