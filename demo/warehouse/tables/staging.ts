import { PEOPLE } from "../company.ts";
import { type Field, parseColumns } from "../fields.ts";
import type { TableSpec } from "../table-spec.ts";

const VIEW = { type: "view", writer: "dbt", every: "month", owner: PEOPLE.wren } as const;

/** Each staged table, with the name that its `id` takes. */
const STAGED: Record<string, string> = {
  "raw_shop.customers": "customer_id",
  "raw_shop.addresses": "address_id",
  "raw_shop.orders": "order_id",
  "raw_shop.categories": "category_id",
  "raw_shop.products": "product_id",
  "raw_shop.order_items": "order_item_id",
  "raw_shop.payments": "payment_id",
  "raw_shop.refunds": "refund_id",
  "raw_shop.reviews": "review_id",
  "raw_shop.wishlists": "wishlist_id",
  "raw_billing.plans": "plan_id",
  "raw_billing.subscriptions": "subscription_id",
  "raw_billing.invoices": "invoice_id",
  "raw_app.brews": "brew_id",
  "raw_app.push_notifications": "notification_id",
  "raw_app.experiment_assignments": "",
  "raw_ads.campaigns": "campaign_id",
  "raw_ads.search_ads": "",
  "raw_ads.social_ads": "",
  "raw_email.newsletters": "newsletter_id",
  "raw_email.activity": "",
  "raw_helpdesk.tickets": "ticket_id",
  "raw_helpdesk.agents": "agent_id",
  "raw_helpdesk.surveys": "",
  "raw_logistics.shipments": "shipment_id",
  "raw_logistics.stock_counts": "",
  "raw_logistics.suppliers": "supplier_id",
  "raw_logistics.roast_batches": "batch_id",
  "raw_sheets.budget": "",
  "raw_sheets.exchange_rates": "",
};

const EVENTS: TableSpec = {
  ...VIEW,
  name: "staging.stg_ga4__events",
  description: "Website and app events of all complete days, with their common parameters as columns.",
  select: `
    PARSE_DATE('%Y%m%d', _TABLE_SUFFIX) AS event_date :: DATE -- The day of the event. Filter on it.
    TIMESTAMP_MICROS(event_timestamp) AS occurred_at :: TIMESTAMP -- When the event was received.
    event_name -- Such as page_view, add_to_cart or purchase.
    user_pseudo_id -- Identifies a browser or an app installation.
    SAFE_CAST(user_id AS INT64) AS customer_id :: INT64 -- Set once the visitor has signed in.
    (SELECT value.int_value FROM UNNEST(event_params) WHERE key = 'ga_session_id') AS session_number :: INT64 -- Unique for one visitor.
    (SELECT value.string_value FROM UNNEST(event_params) WHERE key = 'page_location') AS page_url :: STRING -- The page shown.
    (SELECT value.string_value FROM UNNEST(event_params) WHERE key = 'search_term') AS search_term :: STRING -- Typed into the shop's search box.
    platform -- One of WEB, IOS, ANDROID.
    device -- The device that sent the event.
    geo -- Location, estimated from the IP address.
    traffic_source -- What first brought the user.
    items -- Products that the event concerns.`,
  from: `
    {raw_ga4.events_*}
    WHERE _TABLE_SUFFIX NOT LIKE 'intraday%'`,
};

export function stagingViews(raw: TableSpec[]): TableSpec[] {
  return [...raw.filter(({ name }) => name in STAGED).map(stage), EVENTS];
}

function stage({ name, description, columns = "" }: TableSpec): TableSpec {
  const fields = parseColumns(columns);
  const hasDeletions = fields.some((field) => field.name === "_deleted");
  const kept = fields.filter((field) => !field.name.startsWith("_"));
  return {
    ...VIEW,
    name: `staging.${name.replace("raw_", "stg_").replace(".", "__")}`,
    description: description && `Renamed and typed from ${name}. ${description}`,
    select: kept
      .map((field) => [tidy(field, STAGED[name]), field.description].filter(Boolean).join(" -- "))
      .join("\n"),
    from: hasDeletions ? `{${name}}\nWHERE NOT _deleted` : `{${name}}`,
  };
}

function tidy({ name }: Field, idName?: string): string {
  if (name === "id") return `id AS ${idName}`;
  if (name.endsWith("_cents"))
    return `CAST(${name} AS NUMERIC) / 100 AS ${name.replace("_cents", "")} :: NUMERIC`;
  return name;
}
