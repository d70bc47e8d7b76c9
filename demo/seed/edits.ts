import type { Changes } from "#catalog/model/changes.ts";
import { PEOPLE, type Person } from "../warehouse/company.ts";

interface DemoEdit extends Changes {
  daysAgo: number;
  by: Person;
  /** In the analytics project. */
  name: string;
}

const { wren, kestrel, finch, oriole, puffin, swift, robin, pelican, heron } = PEOPLE;

const described = (columns: Record<string, string>) =>
  Object.entries(columns).map(([path, description]) => ({ path, description }));

/** Oldest first: two months in which the company began to look after its catalog. */
export const DEMO_EDITS: DemoEdit[] = [
  {
    daysAgo: 58,
    by: wren,
    name: "core.fct_orders",
    description:
      "One row for each order in the shop, without test orders. **The source of truth for sales.**\n\n" +
      "- Amounts are in US dollars. Use `net_revenue` unless you need tax or discounts apart.\n" +
      "- Refunds change an order's row for up to 60 days.\n" +
      "- Wholesale is not here: see `mart_wholesale.account_revenue`.",
    tags: ["sales", "tier-1"],
    columns: described({
      status: "Where the order stands now. Cancelled orders stay, with no revenue.",
      subscription_id: "The subscription that placed the order. Empty for a one-off purchase.",
      region: "The state or province of the delivery address.",
      discount_code: "The voucher that the customer entered, if any.",
    }),
  },
  { daysAgo: 57, by: wren, name: "core.fct_orders", certified: true },
  {
    daysAgo: 51,
    by: wren,
    name: "core.dim_customers",
    tags: ["customers", "tier-1"],
    certified: true,
    columns: [
      { path: "signup_channel", description: "How the customer first found the shop." },
      { path: "phone", description: "Given to carriers for delivery. Not for marketing.", tags: ["contact"] },
      { path: "last_order_date", description: "Empty until the first order." },
    ],
  },
  {
    daysAgo: 44,
    by: finch,
    name: "mart_finance.daily_revenue",
    tags: ["board-report", "tier-1"],
    certified: true,
    columns: described({ country: "Where the order was delivered.", channel: "Where the order was placed." }),
  },
  {
    daysAgo: 43,
    by: finch,
    name: "mart_finance.monthly_recurring_revenue",
    tags: ["board-report"],
    certified: true,
  },
  {
    daysAgo: 37,
    by: wren,
    name: "core.fct_reviews",
    description: "One row for each review that a customer left on a product's page.",
    columns: described({
      rating: "From 1 to 5 stars.",
      review_text: "As the customer wrote it, in any language.",
    }),
  },
  { daysAgo: 36, by: heron, name: "sandbox_heron", owners: [heron.email] },
  {
    daysAgo: 30,
    by: puffin,
    name: "mart_product.monthly_active_users",
    tags: ["board-report"],
    certified: true,
    columns: described({ platform: "Someone who uses two platforms is counted on each." }),
  },
  {
    daysAgo: 24,
    by: kestrel,
    name: "core.fct_sessions",
    tags: ["web-analytics"],
    columns: described({
      user_pseudo_id: "Stands for one browser or one installation of the app, not for a person.",
      medium: "The kind of link that began the visit.",
      added_to_cart: "Whether anything was put in the basket during the visit.",
      duration_seconds: "From the first event of the visit to the last.",
    }),
  },
  {
    daysAgo: 18,
    by: robin,
    name: "mart_support.agent_scorecard",
    description: "Tickets solved and the average rating for each agent. For coaching, not for pay.",
  },
  { daysAgo: 15, by: finch, name: "sandbox_finch", owners: [finch.email] },
  {
    daysAgo: 11,
    by: pelican,
    name: "mart_operations.delivery_performance",
    tags: ["logistics"],
    columns: described({
      late_parcels: "Parcels that arrived after the day promised at checkout.",
      average_days_in_transit: "Calendar days from collection to delivery.",
      shipping_cost: "Postage paid to the carrier, in US dollars.",
    }),
  },
  {
    daysAgo: 6,
    by: oriole,
    name: "mart_marketing.product_feed",
    description:
      "The products on sale, sent to shopping sites each night. Nothing queries it: it is exported.",
  },
  {
    daysAgo: 2,
    by: swift,
    name: "mart_product.conversion_funnel",
    tags: ["web-analytics"],
    columns: described({ carts: "Visits in which something was put in the basket." }),
  },
];
