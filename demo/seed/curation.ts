import { asSeenBy, matchAssets, recordSignIn, resolveAsset } from "#catalog/access";
import { updatePerson } from "#catalog/administration";
import {
  addDomain,
  applyEdits,
  deprecateAsset,
  editAsset,
  editOf,
  listAnnouncements,
  postAnnouncement,
  suggestEdit,
} from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { setFollowing } from "#catalog/notifications";
import { refreshStewardshipUsage } from "#catalog/stewardship";
import { type Catalog, commitEdits } from "#catalog/store";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { PEOPLE, PROJECTS, SHOWCASE } from "../warehouse/company.ts";
import { DEMO_EDITS } from "./edits.ts";
import { seedGlossary } from "./glossary.ts";
import { as, earlier } from "./past.ts";

const modelled = (name: string) => `${PROJECTS.analytics}.${name}`;

const DOMAINS = [
  [
    "Finance",
    "finance",
    "Revenue, margin, billing and what sells.",
    "mart_finance mart_sales raw_billing raw_sheets",
  ],
  [
    "Product",
    "product",
    "How people use the website and the app.",
    "mart_product ml_* experiments raw_app raw_ga4",
  ],
  [
    "Marketing",
    "marketing",
    "Campaigns, their cost and their audiences.",
    "mart_marketing raw_ads raw_email",
  ],
  [
    "Operations",
    "operations",
    "Stock, roasting, delivery and wholesale.",
    "mart_operations *_wholesale raw_logistics",
  ],
  ["Support", "support", "Tickets and customers' satisfaction.", "mart_support raw_helpdesk"],
  [
    "Shop",
    "data-platform",
    "Orders, customers and products, on which the rest is built.",
    "core staging raw_shop",
  ],
].map(([name = "", owner, description, datasets]) => ({
  name,
  owner,
  description,
  datasets: datasets?.split(" "),
}));

/** Gives the demo its people's work, once, after the crawl that first finds its tables. */
export async function seedCuration(catalog: Catalog): Promise<void> {
  const isCrawled = matchAssets(asSeenBy(catalog, ADMINISTRATOR), SHOWCASE.orders).length > 0;
  if (!isCrawled || listAnnouncements(asSeenBy(catalog, ADMINISTRATOR), { past: true }).items.length > 0)
    return;

  for (const { email, name, leftOn } of Object.values(PEOPLE)) {
    await recordSignIn(earlier(catalog, leftOn ? 400 : 1), { email, name, groups: [] });
    if (leftOn) await updatePerson(asSeenBy(catalog, ADMINISTRATOR), email, { deactivated: true });
  }
  await refreshStewardshipUsage(earlier(catalog, 60));
  for (const { daysAgo, by, name, ...changes } of DEMO_EDITS)
    await editAsset(asSeenBy(earlier(catalog, daysAgo), as(by)), modelled(name), changes);
  await outgrowAnEdit(earlier(catalog, 2));
  await deprecateLeftovers(earlier(catalog, 1));
  await suggest(earlier(catalog, 1));
  for (const name of [SHOWCASE.orders, SHOWCASE.revenue])
    await setFollowing(asSeenBy(catalog, ADMINISTRATOR), name, true);
  await seedGlossary(catalog);
  for (const domain of DOMAINS) await addDomain(asSeenBy(catalog, ADMINISTRATOR), domain);
  await refreshStewardshipUsage(catalog);
  await announceNews(catalog);
}

/** Makes an edit whose source text has changed since it was written. */
function outgrowAnEdit(catalog: Catalog): Promise<void> {
  const { id } = resolveAsset(asSeenBy(catalog, ADMINISTRATOR), modelled("mart_finance.gross_margin"));
  const ours =
    "Revenue less the cost of beans, roasting and packaging, by month. Postage is not a cost of goods.";
  const edit = editOf(catalog, { assetId: id, column: "", field: "description" }, ours, "Margin by month.");
  return commitEdits(catalog, () => applyEdits(asSeenBy(catalog, as(PEOPLE.egret)), id, [edit]));
}

async function deprecateLeftovers(catalog: Catalog): Promise<void> {
  await deprecateAsset(asSeenBy(catalog, as(PEOPLE.finch)), modelled("mart_finance.revenue_report_old"), {
    note: "It counts cancelled orders, so its totals do not agree with the books.",
    replacement: SHOWCASE.revenue,
    date: dayOf(catalog.now() + 45 * DAY),
  });
  await deprecateAsset(asSeenBy(catalog, as(PEOPLE.kestrel)), modelled("mart_product.active_users_v1"), {
    note: "No longer refreshed.",
    replacement: modelled("mart_product.daily_active_users"),
  });
}

async function suggest(catalog: Catalog): Promise<void> {
  await suggestEdit(asSeenBy(catalog, as(PEOPLE.magpie, "viewer")), SHOWCASE.popularButUndocumented, {
    description: "Units sold and revenue for each product, by week.",
    note: "We open this in every Monday meeting, and newcomers always ask what it is.",
  });
  await suggestEdit(asSeenBy(catalog, as(PEOPLE.robin, "viewer")), modelled("core.fct_shipments"), {
    column: "days_in_transit",
    description: "Calendar days from collection to delivery, weekends included.",
    note: "I took it for working days, and told a customer the wrong thing.",
  });
  await suggestEdit(asSeenBy(catalog, as(PEOPLE.tern, "viewer")), SHOWCASE.abandoned, {
    owners: [PEOPLE.tern.team],
    note: "Pluto has left, and this was our project.",
  });
}

async function announceNews(catalog: Catalog): Promise<void> {
  await postAnnouncement(asSeenBy(earlier(catalog, 1), as(PEOPLE.finch)), {
    title: "The old revenue report is going away",
    body: "Move anything that still reads `revenue_report_old` to `daily_revenue`, which agrees with the books.",
    until: dayOf(catalog.now() + 44 * DAY),
  });
}
