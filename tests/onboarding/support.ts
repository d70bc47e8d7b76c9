import { onTestFinished } from "vitest";
import { asSeenBy } from "#catalog/access";
import { listAlerts, reviewReports } from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import {
  addDefinition,
  addVersion,
  definitionInput,
  describeDefinition,
  draftDefinition,
  draftVersion,
  previewVersion,
  refreshDefinitionLineage,
  versionInput,
} from "#catalog/onboarding";
import { closeCatalog } from "#catalog/store";
import { trace } from "#tests/lineage/support.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

export const DESTINATION = "acme.staging.stg_orders";
export const RAW = "acme.raw_shop.orders";

/** `["id bigint!", "note text"]`, where `!` means not null. */
export const columnsOf = (spelled) =>
  spelled.map((column) => {
    const [, path, type, required] = /^(\S+) (.*?)(!?)$/.exec(column);
    return { path, type, ...(required && { mode: "required" }) };
  });

export const ORDERS = [
  "id bigint!",
  "Email text",
  "total numeric(10,2)",
  "placedAt timestamp with time zone",
];
export const STAGED = ["id INT64", "email STRING", "total NUMERIC", "placed_at TIMESTAMP"];

export const inWarehouse = (name, columns = STAGED, facts = {}) =>
  table(name, { columns: columnsOf(columns), ...facts });

/** A catalog with one upstream asset, `orders`, and short ways to act on its first definition. */
export async function shop({
  settings = {},
  namespace = "postgres://db:5432",
  columns = ORDERS,
  facts = {},
} = {}) {
  const catalog = await emptyCatalog(settings);
  onTestFinished(() => closeCatalog(catalog));
  let now = Date.UTC(2026, 5, 1);
  catalog.now = () => now;
  const place = { namespace, project: "shop", dataset: "public" };

  async function crawlSource(columns, facts = {}) {
    const ref = { ...place, table: "orders" };
    const orders = {
      type: "table",
      ref,
      facts: { kind: "table", primaryKey: ["id"], ...facts },
      columns: columnsOf(columns ?? []),
    };
    now += 1_000;
    await storeListing(catalog, [{ type: "dataset", ref: place, facts: {} }, ...(columns ? [orders] : [])], {
      source: "app",
      confirmedMissing: 10,
    });
  }
  await crawlSource(columns, facts);

  const proposal = (change) => {
    const { content, existing } = draftVersion(asSeenBy(catalog, ADMINISTRATOR), 1);
    const changes = typeof change === "function" ? { columns: change(content.columns) } : change;
    return versionInput.parse({ ...content, seen: existing.version, ...changes });
  };
  return {
    catalog,
    crawlSource,
    pass(ms) {
      now += ms;
    },
    async crawlWarehouse(tables) {
      const datasets = [...new Set(tables.map(({ ref }) => `${ref.project}.${ref.dataset}`))];
      now += 1_000;
      await storeListing(catalog, [...datasets.map((name) => dataset(name)), ...tables], {
        confirmedMissing: 10,
      });
      await refreshDefinitionLineage(catalog);
      await trace(catalog);
    },
    submit(changes = {}, caller = ADMINISTRATOR, into = catalog) {
      const { content } = draftDefinition(asSeenBy(catalog, ADMINISTRATOR), "shop.public.orders");
      const input = {
        ...content,
        source: "shop.public.orders",
        owner: "sales",
        destination: DESTINATION,
        ...changes,
      };
      return addDefinition(asSeenBy(into, caller), definitionInput.parse(input));
    },
    /** `change` is part of a version, or a function of its columns. */
    revise: async (change, caller = ADMINISTRATOR) =>
      await addVersion(asSeenBy(catalog, caller), 1, proposal(change)),
    preview: (change) => previewVersion(asSeenBy(catalog, ADMINISTRATOR), 1, proposal(change)),
    read: (caller = ADMINISTRATOR) => describeDefinition(asSeenBy(catalog, caller), 1),
    async alerts(caller = ADMINISTRATOR) {
      await reviewReports(catalog, []);
      return listAlerts(asSeenBy(catalog, caller), {
        signal: "upstream",
        state: "open",
        offset: 0,
        limit: 20,
      }).items;
    },
  };
}

export const without = (name) => (columns) => columns.filter((column) => column.name !== name);
export const changing = (name, change) => (columns) =>
  columns.map((column) => (column.name === name ? { ...column, ...change } : column));
