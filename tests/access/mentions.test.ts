import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asSeenBy, sqlGuard, textGuard, warnAuthor } from "#catalog/access";
import { listAnnouncements, postAnnouncement } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { notesOn } from "#catalog/model/import-report.ts";
import { notify, readInbox } from "#catalog/notifications";
import { write } from "#db/write.ts";
import { curating } from "#tests/curation/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const OPEN = table("acme.shop.order_items", { columns: ["order_id", "net_amount"] });
const LISTING = [
  OPEN,
  table("acme.mart_finance.fct_revenue", {
    columns: ["order_id", "gross_margin", "costCentre", "payer", "payer.tax_number"],
  }),
  table("acme.mart_finance.budget"),
  table("acme.mart_finance.ledger_20260101"),
  table("acme.mart_finance.ledger_20260102"),
  table("acme-people.hr.pay_slips"),
];
const restricted = [
  { datasets: ["mart_finance", "deal_*"], teams: ["finance", "audit"] },
  { datasets: ["hr"], teams: ["people"] },
];
const teams = [{ name: "finance", members: ["fi@example.com"] }];
const insider = callerWith({ role: "steward", email: "fi@example.com", teams: ["finance"] });
const outsider = callerWith("steward");

async function company() {
  const catalog = await emptyCatalog({ access: { restricted }, teams });
  await storeListing(catalog, LISTING);
  return catalog;
}

describe("a note", async () => {
  const catalog = await company();
  const namesHidden = textGuard(asSeenBy(catalog, outsider));

  test.each([
    "The mart_finance dataset moves",
    "Use gross_margin instead",
    "See FCT_REVENUE.",
    "Grouped by costCentre",
    "It lacks tax_number",
    "Moved to acme-people",
    "Copied from ledger_20251231",
    "Copied from ledger_*",
    "Look in `budget`",
    "Look in budget.id",
    "Not crawled yet: deal_falcon",
    "In _mart_finance_ now",
    "In mart\\_finance now",
    "A mart_finance-only change",
    "mart_financeに移動します",
    "https://console.cloud.google.com/bigquery?ws=!1m4!1m3!3m2!1sacme!2smart_finance",
    "https://wiki.example.com/?q=%60mart_finance%60",
  ])("is withheld for %j", (text) => expect(namesHidden(text)).toBe(true));

  test.each([
    "The budget is with the payer",
    "Ask HR. They know",
    "Ask budget.office@hr.example.com",
    "Join order_items on order_id",
    "Use acme.shop.order_items or some_other_name",
  ])("is shown for %j", (text) => expect(namesHidden(text)).toBe(false));

  test("is withheld whatever stands around the name, and only from outsiders", () => {
    const around = fc.string().map((text) => text.replace(/[@.:]/g, ""));
    const edge = fc.constantFrom(..." \n(),;'\"`*/=[]<>!?-");
    const name = fc.mixedCase(fc.constantFrom("mart_finance", "fct_revenue", "gross_margin"));
    const property = fc.property(fc.tuple(around, edge, name, edge, around), (parts) => {
      const text = parts.join("");
      expect([outsider, insider].map((reader) => textGuard(asSeenBy(catalog, reader))(text))).toEqual([
        true,
        false,
      ]);
    });
    fc.assert(property, { seed: 14, numRuns: 500 });
  });

  test("stays withheld after its column is dropped, until something open has the name", async () => {
    const catalog = await company();
    await storeListing(catalog, LISTING.with(1, table("acme.mart_finance.fct_revenue")));
    expect(textGuard(asSeenBy(catalog, GUEST))("gross_margin")).toBe(true);
    await storeListing(catalog, [...LISTING, table("acme.shop.kpis", { columns: ["gross_margin"] })]);
    expect(textGuard(asSeenBy(catalog, GUEST))("gross_margin")).toBe(false);
  });

  test("SQL is withheld for a bare dataset or table, but not for an alias that a hidden column shares", () => {
    const texts = ["select 1 -- as in fct_revenue", "where s = 'mart_finance'", "select 1 as gross_margin"];
    expect(texts.map(sqlGuard(asSeenBy(catalog, GUEST)))).toEqual([true, true, false]);
  });
});

test("SQL is withheld however its dialect quotes a hidden name", async () => {
  const datasets = ["pay*roll", "odd*one", "pay*eu", "café", "hr"];
  const catalog = await emptyCatalog({ access: { restricted: [{ datasets, teams: ["finance"] }] }, teams });
  await storeListing(catalog, [OPEN, table("acme.hr.Pay Grades"), table("acme.Pay Roll.rates")]);
  const isWithheld = sqlGuard(asSeenBy(catalog, GUEST));
  const hidden = [
    'select 1 from "Pay Roll".rates',
    `select '"' from acme . "Pay Roll" . "a.b"`,
    'select 1 from"Odd""One".t',
    "select 1 from `Pay Roll`.`rates`",
    "select 1 from PAY$EU.RATES",
    String.raw`select 1 from U&"caf\00e9".menu`,
    'select 1 from "ACME"."HR"."X"',
    'select 1 from "Pay Grades"',
  ];
  expect(hidden.filter((sql) => !isWithheld(sql))).toEqual([]);
  expect(isWithheld('select "Net Amount", $1 from "acme"."shop"."order_items" as "Pay Day"')).toBe(false);
});

test("an announcement reaches insiders and its author, who learns whom it misses", async () => {
  const catalog = await company();
  await postAnnouncement(asSeenBy(catalog, outsider), { title: "The mart_finance dataset moves" });
  const shownTo = (reader) => listAnnouncements(asSeenBy(catalog, reader)).items;
  expect([GUEST, callerWith("viewer")].flatMap(shownTo)).toEqual([]);
  expect(shownTo(outsider)).toMatchObject([{ warning: expect.stringContaining("may see that data") }]);
  expect(shownTo(insider)).toMatchObject([{ warning: expect.stringContaining("finance") }]);
});

test("a deprecation's note is kept from outsiders' banners and inboxes, but its date is not", async () => {
  const catalog = await company();
  const { edit, show } = curating(catalog);
  await edit("order_items", { owners: [insider.id, outsider.id] });
  await edit("order_items", {
    deprecation: { note: "Use gross_margin in mart_finance", date: "2099-01-01" },
  });
  const heardBy = (reader) => [
    show("order_items", reader).deprecation.note,
    readInbox(asSeenBy(catalog, reader), { limit: 1 }).items[0].text,
  ];
  for (const text of heardBy(insider)) expect(text).toContain("Use gross_margin in mart_finance");
  expect(heardBy(outsider).join()).not.toMatch(/margin|finance/);
  expect(heardBy(outsider)[1]).toContain("2099-01-01");
});

test("a long message is not cut in the middle of a restricted name", async () => {
  const catalog = await company();
  const to = [{ name: outsider.id, type: "person" }];
  const items = [{ title: "Table", text: `${"word ".repeat(78)}mart_finance`, to }];
  await write(catalog.db, () => notify(catalog, { key: "long", title: "News", items }));
  expect(readInbox(asSeenBy(catalog, outsider), { limit: 1 }).items[0].items[0].text).toMatch(/ word ?…$/);
});

describe("an author", async () => {
  const catalog = await company();
  const warning = (input, author = ADMINISTRATOR, options = {}) =>
    warnAuthor(asSeenBy(catalog, author), input, options);

  test("is told who will read a note", () => {
    expect(warning({ deprecation: { note: "Use gross_margin in mart_finance" } })).toBe(
      "This names restricted data (gross_margin, mart_finance). Only administrators and the teams audit and finance will see it.",
    );
    expect(warning({ reason: "See fct_revenue and pay_slips" })).toMatch(/Only those who may see that data/);
  });

  test("is warned that a description or definition is shown as written", () => {
    for (const input of [
      { columns: [{ description: "As gross_margin" }] },
      { definition: "As gross_margin" },
    ])
      expect(warning(input)).toMatch(/\(gross_margin\).*shown as written/);
  });

  test("hears nothing about open names, or about fields that are not prose", () => {
    expect(warning({ note: "See order_items", replacement: "mart_finance.fct_revenue" })).toBeUndefined();
  });

  test("is not warned on an asset whose readers may all see what is named", () => {
    const about = "fct_revenue";
    expect(warning({ description: "Holds gross_margin" }, insider, { about })).toBeUndefined();
    expect(warning({ description: "From pay_slips" }, ADMINISTRATOR, { about })).toContain("(pay_slips)");
  });

  test("of an import is told which rows name restricted data", async () => {
    const csv = "name,description\nfct_revenue,Has gross_margin\norder_items,Lacks gross_margin";
    const report = await curating(catalog).importCsv(csv, { caller: insider, dryRun: true });
    expect(notesOn(report)).toEqual([expect.stringContaining("Restricted data is named in row 3.")]);
  });

  test("cannot try out names in a draft", () => {
    const draft = { note: "mart_finance or pay_slips" };
    expect(warning(draft, outsider, { isDraft: true })).toBeUndefined();
    expect(warning(draft, insider, { isDraft: true })).toMatch(/\(mart_finance\)/);
    expect(warning(draft, outsider)).not.toMatch(/finance|slips|audit|people/);
  });
});
