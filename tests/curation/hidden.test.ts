import { beforeEach, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import {
  decideSuggestion,
  listAnnouncements,
  listEdits,
  postAnnouncement,
  suggestEdit,
  suggestTags,
  undoEdit,
} from "#catalog/curation";
import { readProfile } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { readMyData, readOwner } from "#catalog/presenters";
import { handOver } from "#catalog/stewardship";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { curating, steward } from "./support.ts";

const SALARIES = "acme.payroll.salaries";
let shop;
let hiddenSuggestion;

beforeEach(async () => {
  const catalog = await emptyCatalog({
    access: { restricted: [{ datasets: ["payroll"], teams: ["people"] }] },
  });
  await storeListing(catalog, [
    table(SALARIES),
    table("acme.shop.staff", { view: { sql: `SELECT id FROM ${SALARIES}` } }),
  ]);
  shop = curating(catalog);
  await shop.edit("acme.payroll", { owners: [steward.id] });
  await shop.edit(SALARIES, { tags: ["payroll-only"] });
  await shop.edit("staff", {
    owners: [steward.id],
    deprecation: { note: "See payroll.salaries", replacement: SALARIES },
  });
  await postAnnouncement(asSeenBy(catalog, ADMINISTRATOR), { title: "Moved", body: `To \`${SALARIES}\`` });
  await suggestEdit(asSeenBy(catalog, ADMINISTRATOR), "staff", {
    description: `From ${SALARIES}`,
    note: SALARIES,
  });
  hiddenSuggestion = await suggestEdit(asSeenBy(catalog, ADMINISTRATOR), SALARIES, { description: "Pay" });
});

test("nothing that curation shows names or counts a hidden dataset, even to a steward who owns it", async () => {
  const { catalog, show, stewardship, exportCsv, inboxOf } = shop;
  const views = ["undescribed", "unowned", "columns", "all", "datasets", "people", "suggestions"];
  const everything = async (caller) =>
    JSON.stringify([
      show("staff", caller),
      listEdits(asSeenBy(catalog, caller), "staff"),
      listAnnouncements(asSeenBy(catalog, caller), { past: true }).items,
      suggestTags(asSeenBy(catalog, caller), "", 10),
      inboxOf(caller),
      await exportCsv({}, caller),
      await readMyData(asSeenBy(catalog, caller)),
      await readOwner(asSeenBy(catalog, caller), steward.id),
      await Promise.all(views.map((view) => stewardship({ view }, caller))),
    ]);
  expect(await everything(steward)).not.toMatch(/payroll|salaries/);
  expect(await everything(ADMINISTRATOR)).toContain(`"replacement":"${SALARIES}"`);
  expect(JSON.stringify(readProfile(catalog, show("staff").id))).not.toContain("salaries");
  expect((await stewardship({}, steward)).coverage.assets).toBe(1);
});

test("a hidden asset cannot be changed or probed by name, edit or suggestion", async () => {
  const { catalog, edit, importCsv, ownersOf } = shop;
  const [{ id }] = listEdits(asSeenBy(catalog, ADMINISTRATOR), SALARIES).items;
  const notFound = { code: "not-found" };
  await expect(undoEdit(asSeenBy(catalog, steward), id)).rejects.toMatchObject(notFound);
  await expect(
    decideSuggestion(asSeenBy(catalog, steward), hiddenSuggestion.id, { decision: "accept" }),
  ).rejects.toMatchObject(notFound);
  await expect(edit("staff", { deprecation: { replacement: SALARIES } }, steward)).rejects.toThrow(
    /Nothing in the catalog/,
  );
  expect((await importCsv("name,tags\nsalaries,x", { caller: steward })).problems[0].message).toMatch(
    /^Nothing/,
  );
  await handOver(asSeenBy(catalog, steward), steward.id, ["finance"]);
  expect(ownersOf(SALARIES)).toEqual([steward.id]);
});

test("changing a deprecation's date keeps the parts that the editor could not see", async () => {
  const { edit, show } = shop;
  await edit(
    "staff",
    { deprecation: { ...show("staff", steward).deprecation, date: "2031-01-01" } },
    steward,
  );
  expect(show("staff").deprecation).toEqual({
    note: "See payroll.salaries",
    replacement: SALARIES,
    date: "2031-01-01",
  });
});
