import { expect, onTestFinished, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { restrictDatasets } from "#catalog/administration";
import { catchUp } from "#catalog/background";
import { keepUp } from "#catalog/background/jobs.ts";
import { editAsset, importCuration } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { closeCatalog, latestEdit, progressOf } from "#catalog/store";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

test("a stored change succeeds though the steps after it fail, and the upkeep finishes them", async () => {
  const catalog = await emptyCatalog();
  onTestFinished(() => closeCatalog(catalog));
  await storeListing(catalog, [dataset("acme.shop"), table("acme.shop.orders")]);
  const derived = ["progress", "search_indexes"];
  const forEachDerived = (sqlOf) => catalog.db.$client.exec(derived.map(sqlOf).join(";"));
  forEachDerived(
    (it) => `create trigger no_${it} before insert on ${it} begin select raise(abort, 'broken'); end`,
  );

  const columns = [{ path: "id", description: "The order" }];
  expect(await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", { columns })).toEqual({ revision: 1 });
  const sheet = Buffer.from("name,description\norders,Every order");
  expect(await importCuration(asSeenBy(catalog, ADMINISTRATOR), [sheet])).toMatchObject({ applied: true });
  const rule = { pattern: "acme.shop", teams: [] };
  expect(await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), rule)).toMatchObject({ datasetCount: 1 });
  await expect(keepUp(catalog, [])).rejects.toThrow("broken");

  forEachDerived((it) => `drop trigger no_${it}`);
  await Promise.all([keepUp(catalog, []), catchUp(catalog)]);
  expect(progressOf("propagation of edits", 0).read(catalog)).toBe(latestEdit(catalog));
  expect(progressOf("propagation: restricted", []).read(catalog)).toHaveLength(1);
});
