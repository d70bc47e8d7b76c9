import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { addTerm } from "#catalog/glossary";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { updateSearchIndex } from "#catalog/search";
import { dataset, table } from "#tests/support/catalog.ts";
import { searchable } from "./support.ts";

const column = (path, description) => ({ path, type: "STRING", description });

const COMPANY = [
  dataset("acme.shop", { description: "The storefront's own database" }),
  table("acme.shop.orders", { columns: ["id", "customer_id", "net_revenue"], modifiedAt: 3 }),
  table("acme.shop.order_items", { columns: ["id", "order_id", "sku"], modifiedAt: 9 }),
  table("acme.shop.customers", {
    description: "**Everyone** who has `bought` at the [café](https://example.com):\n\n- see events_*",
    columns: ["id", "is_active", "address", column("address.postalCode", "Where parcels are delivered")],
    labels: { source: "salesforce" },
  }),
  table("acme.shop.events_20250101", { columns: ["device"] }),
  table("acme.shop.events_20260101", { columns: ["device"] }),
  table("acme.shop.open_orders", { view: { sql: "SELECT 1" }, modifiedAt: 5 }),
  table("acme.mart.orders_by_country", {
    description: "Orders, orders and more orders, with revenue that is net of tax",
    columns: ["country", "orders"],
  }),
  table("acme.mart.activity", { columns: ["month", "people"] }),
  table("acme.mart.fct_sessions", { columns: ["id", "started_at"] }),
  table("acme.mart.funnel", { columns: ["step", "sessions"] }),
  table("acme.fleet.driverlicense"),
  table("acme.fleet.driverLicense2"),
  table("acme.fleet.bike_share"),
  table("acme.tokyo.uriage", { description: "店舗ごとの売上データ。カタログ番号を含む" }),
  table("acme.berlin.strassen", { description: "Größe jeder Straße" }),
  ...["mart.invoice_a", "raw.invoice_b", "sandbox.invoice_c", "mart.tmp_invoice"].map((name) =>
    table(`acme.${name}`),
  ),
  ...["a", "b", "c"].map((suffix) => table(`acme.billing.refund_${suffix}`)),
  table("acme.hr.salaries", { description: "Payroll of the zeppelin crew", columns: ["id", "customer_id"] }),
  table("project.misc.things"),
];

/** A small company with curation, whose `hr` dataset only the people team may see. */
export async function searchableCompany(search) {
  const access = { restricted: [{ datasets: ["hr"], teams: ["people"] }] };
  const company = await searchable(COMPANY, { access, search });
  const edit = (name, changes) => editAsset(asSeenBy(company.catalog, ADMINISTRATOR), name, changes);
  await edit("orders_by_country", { certified: true, owners: ["ana@example.com"], tags: ["finance"] });
  await edit("customers", { owners: ["ana@example.com", "Customer care"], tags: ["pii", 'so "called"'] });
  await edit("salaries", { owners: ["bo@example.com"], tags: ["secret"] });
  await edit("refund_a", { deprecation: { note: "Gone soon" } });
  await edit("refund_c", { certified: true });
  await addTerm(asSeenBy(company.catalog, ADMINISTRATOR), {
    name: "Monthly active users",
    definition: "People seen in a month.",
    synonyms: ["MAU"],
    links: ["mart.activity"],
  });
  await updateSearchIndex(company.catalog);
  return company;
}
