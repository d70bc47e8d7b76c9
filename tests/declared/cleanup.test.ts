import { expect, test } from "vitest";
import { updateVerdicts } from "#catalog/cleanup/verdicts/update.ts";
import { cleanupUnderTest, old, oldView } from "#tests/cleanup/support.ts";
import { declare, model } from "./support.ts";

test("whatever a dashboard stands on is used, until the dashboard goes", async () => {
  const { catalog, verdicts } = await cleanupUnderTest([
    old("base"),
    oldView("v", "base"),
    old("mart"),
    old("idle"),
  ]);
  const models = [
    model("acme.shop.mart", { parents: ["acme.shop.v"] }),
    ...["v", "idle", "unbuilt"].map((name) => model(`acme.shop.${name}`)),
  ];
  const ref = { namespace: "dbt", project: "shop", dataset: "exposures", table: "board" };
  const board = model("board", {
    resourceType: "exposure",
    relation: { ref, kind: "dashboard" },
    parents: ["acme.shop.mart"],
  });

  await declare(catalog, [...models, board]);
  await updateVerdicts(catalog);
  expect(verdicts("base", "v", "mart", "idle")).toEqual(["used", "used", "used", "unused"]);
  expect(
    catalog.db.$client.prepare("select count(*) from verdicts where ground = 'dashboard'").pluck().get(),
  ).toBe(3);
  const judged = catalog.db.$client
    .prepare("select short_name from verdicts join assets on id = asset_id")
    .pluck();
  expect(judged.all().sort()).toEqual(["base", "busy", "idle", "mart", "v"]);

  await declare(catalog, models);
  await updateVerdicts(catalog);
  expect(verdicts("base", "v", "mart")).toEqual(["unused", "unused", "unused"]);
});
