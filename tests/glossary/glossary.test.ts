import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import {
  addTerm,
  editTerm,
  listTermEdits,
  listTerms,
  readTerm,
  termsQuery,
  undoTermEdit,
} from "#catalog/glossary";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { nameKey, phrasesIn, spellingKey } from "#catalog/model/terms.ts";
import { answersTo } from "#catalog/presenters/glossary-answers.ts";
import { changesAfter, closeCatalog, latestChange, termNamesOf, termsOfAsset } from "#catalog/store";
import { callerWith } from "#tests/support/callers.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const steward = callerWith("steward");
const ana = callerWith({ email: "ana@example.com" });
const others = [
  table("acme.hr.staff", { columns: ["id", "logins"] }),
  table("acme.shop.events_20260101", { columns: ["device", "device.kind"] }),
  table("acme.shop.events_20260102", { columns: ["device", "device.kind"] }),
];
const activity = (name, columns = ["month", "Users"]) =>
  table(`acme.mart.${name}`, { columns, createdAt: 7 });

let catalog;
let mau;
const idOf = (name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name).id;
const answers = (query) => answersTo(asSeenBy(catalog, GUEST), query).map(({ name }) => name);
const list = (query = {}) =>
  listTerms(asSeenBy(catalog, GUEST), termsQuery.parse(query)).items.map(({ name }) => name);
const add = (name, more = {}) =>
  addTerm(asSeenBy(catalog, steward), { name, definition: "Something.", ...more });

beforeEach(async () => {
  catalog = await emptyCatalog({ access: { restricted: [{ datasets: ["hr"], teams: ["people"] }] } });
  await storeListing(catalog, [activity("activity"), ...others]);
  mau = await add("Monthly active users", {
    definition: "People seen in a month.",
    synonyms: ["MAU", "mau", "monthly active user"],
    owner: ana.id,
    links: ["mart.activity.users"],
    dashboard: { title: "Product health", url: "https://dashboards.example.com/1" },
  });
  return () => closeCatalog(catalog);
});

describe("answers", () => {
  test.each([
    "MAU",
    "MAUs",
    "M.A.U.",
    '"monthly active users"',
    "monthly_active_users",
    "monthlyActiveUsers",
    "what is MAU?",
    "What’s our MAU",
    "where are monthly active users",
    "what does MAU stand for?",
    "how many monthly active users do we have",
    "MAU definition",
  ])("%s names the term", (query) => {
    expect(answersTo(asSeenBy(catalog, GUEST), query)).toMatchObject([
      {
        definition: "People seen in a month.",
        synonyms: ["MAU"],
        owner: { name: ana.id },
        links: [{ name: "acme.mart.activity.Users", gone: false }],
        dashboard: { title: "Product health" },
      },
    ]);
  });

  test.each(["", "what is", "users", "mauve", "MAU by country", "weekly active users"])(
    "%j does not",
    (query) => {
      expect(answers(query)).toEqual([]);
    },
  );

  test("words of asking may be part of a name, and the longest name wins", async () => {
    for (const name of ["Data quality", "Quality", "Cost of goods", "Owner", "Désabonnés", "解約率"])
      await add(name);
    expect(answers("what is data quality")).toEqual(["Data quality"]);
    expect(answers("definition of cost of goods")).toEqual(["Cost of goods"]);
    expect(answers("what is an owner?")).toEqual(["Owner"]);
    expect(answers("desabonnes")).toEqual(["Désabonnés"]);
    expect(answers("解約率")).toEqual(["解約率"]);
  });

  test("a shared synonym gives every term, after the one that has it as its name", async () => {
    await add("Net revenue", { synonyms: ["revenue"] });
    await add("Revenue");
    expect(answers("revenue")).toEqual(["Revenue", "Net revenue"]);
  });

  test("names that differ by a sign, or by an s that is no plural, are different terms", async () => {
    const names = ["Age < 18", "Age > 18", "Revenue ($)", "Revenue (€)", "Tier 1.0", "Tier 10", "C", "C++"];
    names.push("New", "News", "A+", "A-", "x = 0", "x != 0");
    for (const name of names) await add(name);
    for (const name of names) expect(answers(name)).toEqual([name]);
    expect(answers("what is revenue")).toEqual(["Revenue ($)", "Revenue (€)"]);
    expect(answers("Age = 18")).toEqual([]);
    await expect(add("age<18")).rejects.toMatchObject({ code: "conflict" });
  });

  test("any name is found by itself, and inside a question", () => {
    const names = fc.string({ unit: "grapheme", maxLength: 12 }).filter((name) => nameKey(name) !== "");
    fc.assert(
      fc.property(names, (name) =>
        [name, `what is ${name} ?`].every((query) =>
          phrasesIn(query).some(
            (it) => nameKey(it) === nameKey(name) && spellingKey(it) === spellingKey(name),
          ),
        ),
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("editing", () => {
  test("stewards add; stewards and the owner edit, in person or through a team", async () => {
    await expect(addTerm(asSeenBy(catalog, ana), { name: "X", definition: "x" })).rejects.toMatchObject({
      code: "forbidden",
    });
    await expect(editTerm(asSeenBy(catalog, GUEST), mau.id, {})).rejects.toMatchObject({
      code: "unauthenticated",
    });
    await expect(editTerm(asSeenBy(catalog, callerWith("viewer")), mau.id, {})).rejects.toMatchObject({
      code: "forbidden",
    });
    await editTerm(asSeenBy(catalog, ana), mau.id, { owner: "product" });
    await expect(undoTermEdit(asSeenBy(catalog, ana), mau.id, 2)).rejects.toMatchObject({
      code: "forbidden",
    });
    const edited = await editTerm(asSeenBy(catalog, callerWith({ teams: ["product"] })), mau.id, {
      dashboard: null,
    });
    expect(edited).toMatchObject({ dashboard: null, definition: mau.definition });
  });

  test.each([
    [{ name: "monthly-active-user" }, 'already has the term "Monthly active users"'],
    [{ name: "?!" }, "name must hold a letter or a digit"],
    [{ definition: " " }, "definition must not be empty"],
    [{ links: ["mart.nothing"] }, 'Nothing in the catalog is named "mart.nothing"'],
    [{ links: ["mart.activity.nothing"] }, 'has no column named "nothing"'],
    [{ links: ["hr.staff.id"] }, 'Nothing in the catalog is named "hr.staff.id"'],
    [{ dashboard: { title: "x", url: "javascript:alert(1)" } }, "dashboard.url must be an address"],
  ])("refuses %j", async (fields, message) => {
    await expect(add("Other", fields)).rejects.toThrow(message);
    expect(list()).toEqual(["Monthly active users"]);
  });

  test("two people's changes to different fields both stay", async () => {
    const form = { name: mau.name, definition: mau.definition, synonyms: mau.synonyms };
    await editTerm(asSeenBy(catalog, ana), mau.id, { ...form, definition: "Hers." }, { seen: mau.revision });
    const merged = await editTerm(
      asSeenBy(catalog, steward),
      mau.id,
      { ...form, synonyms: ["actives"] },
      { seen: mau.revision },
    );
    expect(merged).toMatchObject({ definition: "Hers.", synonyms: ["actives"] });
  });

  test("a clash is refused until the editor has been shown the latest revision", async () => {
    const hers = await editTerm(asSeenBy(catalog, ana), mau.id, { definition: "Hers." });
    const save = (overrules) =>
      editTerm(asSeenBy(catalog, steward), mau.id, { definition: "His." }, { seen: mau.revision, overrules });
    await expect(save(mau.revision)).rejects.toMatchObject({ code: "stale" });
    expect(await save(hers.revision)).toMatchObject({ definition: "His." });
    expect(listTermEdits(asSeenBy(catalog, GUEST), mau.id).items[0].changes).toEqual([
      { field: "definition", before: "Hers.", after: "His." },
    ]);
  });

  test("each change has an author, a time and an undo that spares later changes", async () => {
    catalog.now = () => 1_000;
    const first = await editTerm(asSeenBy(catalog, ana), mau.id, { definition: "First." });
    const second = await editTerm(asSeenBy(catalog, ana), mau.id, { definition: "Second." });
    await editTerm(asSeenBy(catalog, ana), mau.id, { definition: "Second." });
    await editTerm(asSeenBy(catalog, steward), mau.id, { name: "Monthly actives" });
    expect(listTermEdits(asSeenBy(catalog, steward), mau.id).items).toMatchObject([
      { author: steward.id, at: 1_000, canUndo: true },
      { author: ana.id, canUndo: true },
      { canUndo: false },
      { created: true },
    ]);
    await expect(undoTermEdit(asSeenBy(catalog, ana), mau.id, first.revision)).rejects.toMatchObject({
      code: "conflict",
    });
    expect(await undoTermEdit(asSeenBy(catalog, ana), mau.id, second.revision)).toMatchObject({
      name: "Monthly actives",
      definition: "First.",
    });
  });

  test("a removed term leaves the list, answers and assets, and can come back while its name is free", async () => {
    const position = latestChange(catalog);
    await editTerm(asSeenBy(catalog, ana), mau.id, { removed: true });
    expect([list(), answers("MAU"), termsOfAsset(catalog, idOf("activity"))]).toEqual([[], [], []]);
    expect(changesAfter(catalog, position, 9)).toMatchObject([{ assetId: idOf("activity") }]);
    expect(list({ removed: "true" })).toEqual([mau.name]);

    const rival = await add(mau.name);
    await expect(editTerm(asSeenBy(catalog, ana), mau.id, { removed: false })).rejects.toMatchObject({
      code: "conflict",
    });
    await undoTermEdit(asSeenBy(catalog, steward), rival.id, rival.revision);
    await editTerm(asSeenBy(catalog, ana), mau.id, { removed: false });
    expect(answers("MAU")).toEqual([mau.name]);
  });

  test("the list is alphabetical, and filters by any of a term's words", async () => {
    await add("churn", { definition: "100% of those who leave." });
    expect(list()).toEqual(["churn", mau.name]);
    expect([list({ filter: "mau ANA" }), list({ filter: "%" })]).toEqual([[mau.name], ["churn"]]);
  });
});

describe("links", () => {
  test("reach datasets, families and nested columns, and give those assets the term's names", async () => {
    const term = await add("Device", {
      links: ["shop", "`acme.shop.events_20260101`.device.kind", "events_*.DEVICE.kind"],
    });
    expect(term.links.map(({ name }) => name)).toEqual(["acme.shop", "acme.shop.events_*.device.kind"]);
    expect(termsOfAsset(catalog, idOf("events_*"))).toEqual([
      { id: term.id, name: "Device", columns: ["device.kind"] },
    ]);
    expect([...termNamesOf(catalog, [idOf("activity"), idOf("staff")]).values()]).toEqual([
      [mau.name, "MAU"],
    ]);
  });

  test("follow a rename, and outlast their column", async () => {
    await storeListing(catalog, [activity("visits"), ...others]);
    await storeListing(catalog, [activity("visits", ["month"]), ...others]);
    const { links } = readTerm(asSeenBy(catalog, GUEST), mau.id);
    expect(links).toMatchObject([{ name: "acme.mart.visits.Users", gone: true }]);
    expect(
      (await editTerm(asSeenBy(catalog, ana), mau.id, { links: [links[0].name, "shop"] })).links,
    ).toHaveLength(2);
  });

  test("to a hidden dataset show nowhere, and survive an edit by someone who cannot see them", async () => {
    await editTerm(asSeenBy(catalog, ADMINISTRATOR), mau.id, {
      links: ["hr.staff.logins", "mart.activity.users"],
    });
    const seen = [
      await editTerm(asSeenBy(catalog, steward), mau.id, { links: ["shop"] }),
      answersTo(asSeenBy(catalog, steward), "MAU"),
      listTerms(asSeenBy(catalog, steward), termsQuery.parse({})),
      listTermEdits(asSeenBy(catalog, steward), mau.id),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/hr|staff|logins/);
    expect(
      readTerm(asSeenBy(catalog, callerWith({ teams: ["people"] })), mau.id).links.map(({ name }) => name),
    ).toEqual(["acme.hr.staff.logins", "acme.shop"]);
  });
});
