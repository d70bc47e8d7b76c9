// Actions that edit one thing must leave alone what stands beside it.

import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { decideFindings } from "#catalog/sensitivity";
import { declaredNodes } from "#db/schema/declared.ts";
import { DESTINATION, shop } from "#tests/onboarding/support.ts";
import { warehouseWith } from "#tests/propagation/support.ts";
import { table } from "#tests/support/catalog.ts";
import { curating } from "./support.ts";

const decide = (catalog, decision, more = {}) =>
  decideFindings(asSeenBy(catalog, ADMINISTRATOR), { kind: "personal", decision, matching: {}, ...more });

test("a definition's new owner replaces its former one, and not the co-owners chosen since", async () => {
  const app = await shop();
  await app.submit({ owner: "sales" });
  const { edit, ownersOf } = curating(app.catalog);
  await edit(DESTINATION, { owners: ["sales", "ana@example.com"] });
  await app.revise({ owner: "finance" });
  expect(ownersOf(DESTINATION)).toEqual(["ana@example.com", "finance"]);
});

test("tagging a column as personal keeps the tags that dbt gives it", async () => {
  const { catalog, idOf, columnOf } = await warehouseWith([
    table("acme.shop.people", { columns: ["email"] }),
  ]);
  const node = { tool: "dbt", owners: [], tags: [], columns: [{ path: "email", tags: ["contact"] }] };
  const row = {
    source: "dbt",
    key: "people",
    resourceType: "model",
    assetId: idOf("people"),
    hash: "",
    node,
  };
  catalog.db.insert(declaredNodes).values(row).run();
  await decide(catalog, "accept");
  expect(columnOf("people", "email").tags).toEqual(["contact", "pii"]);
});

test("dismissing all findings in a list dismisses none that arrived after it was shown", async () => {
  const { catalog, crawl, findings } = await warehouseWith([
    table("acme.shop.people", { columns: ["email"] }),
  ]);
  const { total } = findings({ kind: "personal" });
  await crawl([table("acme.shop.people", { columns: ["email", "phone_number"] })]);
  await expect(decide(catalog, "dismiss", { expect: total })).rejects.toMatchObject({ code: "stale" });
  expect(await decide(catalog, "dismiss", { expect: total + 1 })).toEqual({ decided: 2 });
});
