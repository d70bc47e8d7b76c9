import { asSeenBy } from "#catalog/access";
import { addTerm } from "#catalog/glossary";
import type { Caller } from "#catalog/model/caller.ts";
import { type Catalog, nextTermId } from "#catalog/store";
import { PEOPLE, type Person, PROJECTS } from "../warehouse/company.ts";

interface DemoTerm {
  name: string;
  synonyms: string[];
  owner: Person;
  /** In the analytics project. */
  links: string[];
  dashboard?: string;
  definition: string;
}

const TERMS: DemoTerm[] = [
  {
    name: "Monthly active users",
    synonyms: ["MAU", "monthly actives", "active users"],
    owner: PEOPLE.puffin,
    links: ["mart_product.monthly_active_users.monthly_active_users"],
    dashboard: "Product health",
    definition:
      "People who visited the website or opened the app at least once in a **calendar month**.\n\n" +
      "Each platform is counted apart, so someone who uses both is in the figures twice.",
  },
  {
    name: "Daily active users",
    synonyms: ["DAU", "daily actives", "active users"],
    owner: PEOPLE.puffin,
    links: ["mart_product.daily_active_users.daily_active_users"],
    dashboard: "Product health",
    definition:
      "People who visited the website or opened the app on a given day. Days do not add up to a month.",
  },
  {
    name: "Conversion rate",
    synonyms: ["CVR", "purchase rate"],
    owner: PEOPLE.swift,
    links: ["mart_product.conversion_funnel.conversion_rate"],
    dashboard: "Product health",
    definition: "The share of visits that end in a purchase. It is counted by visit, not by person.",
  },
  {
    name: "Net revenue",
    synonyms: ["revenue", "net sales", "turnover"],
    owner: PEOPLE.finch,
    links: ["mart_finance.daily_revenue.net_revenue", "core.fct_orders.net_revenue"],
    dashboard: "Company overview",
    definition:
      "What customers paid for their orders, **after discounts and refunds** and without tax, in US dollars.\n\n" +
      "Test orders and wholesale are left out. This is the figure reported to the board.",
  },
  {
    name: "Average order value",
    synonyms: ["AOV", "basket size"],
    owner: PEOPLE.finch,
    links: ["mart_finance.daily_revenue.average_order_value"],
    dashboard: "Company overview",
    definition:
      "Net revenue divided by the number of orders. Over several days, divide the totals instead of averaging.",
  },
  {
    name: "Monthly recurring revenue",
    synonyms: ["MRR", "subscription revenue"],
    owner: PEOPLE.egret,
    links: ["mart_finance.monthly_recurring_revenue.mrr"],
    dashboard: "Company overview",
    definition: "The monthly value of all subscriptions that are running on the first day of the month.",
  },
  {
    name: "Churn rate",
    synonyms: ["churn", "cancellation rate", "attrition"],
    owner: PEOPLE.egret,
    links: ["mart_finance.monthly_recurring_revenue.churn_rate"],
    definition:
      "The share of the subscribers at the start of a month who cancel during it. A pause is not churn.",
  },
  {
    name: "Gross margin",
    synonyms: ["gross profit"],
    owner: PEOPLE.finch,
    links: ["mart_finance.gross_margin.margin"],
    dashboard: "Monthly close",
    definition:
      "What is left of revenue after the cost of goods: beans, roasting and packaging, but not postage.",
  },
  {
    name: "Customer lifetime value",
    synonyms: ["LTV", "CLV", "lifetime value"],
    owner: PEOPLE.magpie,
    links: ["mart_sales.customer_lifetime_value.lifetime_value"],
    definition: "The net revenue from all of a customer's orders so far. It is a total, not a forecast.",
  },
  {
    name: "Customer acquisition cost",
    synonyms: ["CAC", "cost per new customer"],
    owner: PEOPLE.oriole,
    links: ["mart_marketing.customer_acquisition_cost.acquisition_cost"],
    dashboard: "Campaign results",
    definition: "A month's advertising spend divided by the customers who placed their first order in it.",
  },
  {
    name: "Customer satisfaction",
    synonyms: ["CSAT", "satisfaction score"],
    owner: PEOPLE.robin,
    links: ["mart_support.customer_satisfaction.csat"],
    dashboard: "Support queue",
    definition:
      "The share of rated support tickets that scored **4 or 5** out of 5. Unrated tickets do not count.",
  },
  {
    name: "Late delivery",
    synonyms: ["late parcel", "missed delivery promise"],
    owner: PEOPLE.pelican,
    links: ["mart_operations.delivery_performance.late_parcels", "core.fct_shipments.is_late"],
    dashboard: "Deliveries and stock",
    definition: "A parcel that arrived after the day promised at checkout, whoever caused the delay.",
  },
];

/** Runs after the demo's first crawl, and only if the glossary has never had a term. */
export async function seedGlossary(catalog: Catalog): Promise<void> {
  if (nextTermId(catalog) > 1) return;
  for (const { owner, links, dashboard, ...term } of TERMS) {
    const author: Caller = { id: owner.email, name: owner.name, role: "admin", teams: [] };
    const url = `https://dashboards.example.com/${dashboard?.toLowerCase().replaceAll(" ", "-")}`;
    await addTerm(asSeenBy(catalog, author), {
      ...term,
      owner: owner.email,
      links: links.map((name) => `${PROJECTS.analytics}.${name}`),
      dashboard: dashboard ? { title: dashboard, url } : null,
    });
  }
}
