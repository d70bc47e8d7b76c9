import { onTestFinished } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { annotatedColumns, findingsQuery, listFindings, updatePropagation } from "#catalog/sensitivity";
import { closeCatalog, replaceDerivations } from "#catalog/store";
import { traceLineage } from "#crawler/lineage/trace-lineage.ts";
import { write } from "#db/write.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

export const column = (path, description = undefined, more = {}) => ({
  path,
  type: "STRING",
  description,
  ...more,
});
export const view = (name, sql, columns) => table(name, { view: { sql }, columns });

const refOf = (name) => {
  const [project, dataset, table] = name.split(".");
  return { namespace: "bigquery", project, dataset, table };
};

/** A catalog for one test. `crawl` stores a listing, traces its views and propagates. */
export async function warehouseWith(records, settings = {}) {
  const catalog = await emptyCatalog(settings);
  onTestFinished(() => closeCatalog(catalog));
  const idOf = (name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name).id;
  const log = { update() {} };

  async function crawl(listing) {
    await storeListing(catalog, listing, { confirmedMissing: 1e9 });
    await traceLineage(catalog, log, new AbortController().signal);
    await updatePropagation(catalog);
  }

  /** Replaces the edges into a table: `feed("a.b.c", { "a.b.d": [["from", "to", "copied"]] })` */
  async function feed(target, edgesByParent) {
    const parents = Object.entries(edgesByParent).map(([name, edges]) => ({
      table: refOf(name),
      edges,
      conditions: [],
      complete: true,
    }));
    const seen = { firstSeenAt: catalog.now(), lastSeenAt: catalog.now() };
    const key = { source: "test", origin: "job", key: target };
    await write(catalog.db, () =>
      replaceDerivations(catalog, key, [{ target: refOf(target), parents, ...seen }]),
    );
    await updatePropagation(catalog);
  }

  await crawl(records);
  return {
    catalog,
    idOf,
    crawl,
    feed,
    edit: (name, path, changes) =>
      editAsset(asSeenBy(catalog, ADMINISTRATOR), name, { columns: [{ path, ...changes }] }),
    columnOf: (name, path, reader = ADMINISTRATOR) =>
      annotatedColumns(asSeenBy(catalog, reader), idOf(name)).find((found) => found.path === path),
    findings: (query = {}, caller = ADMINISTRATOR) =>
      listFindings(asSeenBy(catalog, caller), { ...query, ...findingsQuery.parse(query) }),
  };
}
