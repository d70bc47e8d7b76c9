import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

export const CORE_ACTIVITY = withDefaults({ writer: "dbt", every: "day", owner: PEOPLE.kestrel }, [
  {
    name: "core.fct_sessions",
    description: "One row for each visit to the website or the app, with its source and how far it got.",
    writer: "dbt",
    rows: 720_000_000,
    key: "session_id",
    partitionBy: "session_date",
    clusterBy: ["platform"],
    popularity: 7,
    select: `
      CONCAT(user_pseudo_id, '.', CAST(session_number AS STRING)) AS session_id :: STRING -- Identifies the visit.
      event_date AS session_date -- The day of the visit, in UTC.
      platform
      device.category AS device_category
      user_pseudo_id
      geo.country AS country
      geo.region AS region
      traffic_source.medium AS medium
      traffic_source.name AS campaign_name
      MAX(customer_id) AS customer_id :: INT64 -- Set if the visitor signed in.
      COUNTIF(event_name IN ('page_view', 'screen_view')) AS page_views :: INT64 -- Pages and screens seen.
      LOGICAL_OR(event_name = 'add_to_cart') AS added_to_cart :: BOOL
      LOGICAL_OR(event_name = 'purchase') AS purchased :: BOOL -- The visit ended in an order.
      TIMESTAMP_DIFF(MAX(occurred_at), MIN(occurred_at), SECOND) AS duration_seconds :: INT64`,
    from: `
      {staging.stg_ga4__events}
      GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9`,
  },
  {
    name: "core.fct_site_searches",
    description: "What visitors typed into the shop's search box.",
    writer: "script",
    since: "2025-10-07",
    rows: 58_000_000,
    partitionBy: "search_date",
    partitionFilterRequired: true,
    popularity: 2,
    select: `
      event_date AS search_date
      LOWER(TRIM(search_term)) AS search_term :: STRING
      user_pseudo_id
      ARRAY_LENGTH(items) AS results_shown :: INT64 -- Zero when nothing was found.`,
    from: `
      {staging.stg_ga4__events}
      WHERE event_name = 'search'`,
  },
  {
    name: "core.fct_brews",
    description: "Cups made with the app's brew timer.",
    type: "view",
    every: "month",
    popularity: 2,
    select: `
      brew_id
      customer_id
      product_id
      method AS brew_method
      dose_grams
      DATE(brewed_at) AS brew_date :: DATE`,
    from: "{staging.stg_app__brews}",
  },
  {
    name: "core.fct_ad_spend",
    description: "Advertising spend, impressions and clicks by campaign, platform and day.",
    rows: 5_300_000,
    popularity: 3,
    with: `
      ads AS (
        SELECT 'search' AS ad_platform, * FROM {staging.stg_ads__search_ads}
        UNION ALL
        SELECT 'social', * FROM {staging.stg_ads__social_ads}
      )`,
    select: `
      ads.report_date AS spend_date :: DATE
      ads.ad_platform :: STRING -- Either search or social.
      c.name AS campaign_name
      c.objective
      ads.impressions :: INT64
      ads.clicks :: INT64
      ads.spend :: NUMERIC -- Paid to the platform, in US dollars.`,
    from: `
      ads
      JOIN {staging.stg_ads__campaigns} AS c USING (campaign_id)`,
  },
  {
    name: "core.fct_email_activity",
    description: "Opens, clicks and unsubscribes of each newsletter.",
    every: "week",
    rows: 820_000_000,
    popularity: 3,
    select: `
      n.newsletter_id
      a.action
      n.subject
      TO_HEX(SHA256(LOWER(a.recipient_email))) AS recipient_hash :: STRING -- Stands in for the address.
      DATE(a.occurred_at) AS activity_date :: DATE`,
    from: `
      {staging.stg_email__activity} AS a
      JOIN {staging.stg_email__newsletters} AS n USING (newsletter_id)`,
  },
  {
    name: "core.fct_tickets",
    description: "One row for each support ticket, with response times and the customer's rating.",
    rows: 1_150_000,
    key: "ticket_id",
    references: { customer_id: "core.dim_customers", order_id: "core.fct_orders" },
    popularity: 4,
    select: `
      t.ticket_id -- Identifies the ticket.
      t.topic
      t.channel
      t.customer_id
      t.order_id
      a.display_name AS agent_name
      DATE(t.opened_at) AS opened_date :: DATE
      TIMESTAMP_DIFF(t.first_reply_at, t.opened_at, MINUTE) AS minutes_to_first_reply :: INT64
      TIMESTAMP_DIFF(t.solved_at, t.opened_at, HOUR) AS hours_to_solve :: INT64 -- Empty while open.
      s.score AS satisfaction_score`,
    from: `
      {staging.stg_helpdesk__tickets} AS t
      LEFT JOIN {staging.stg_helpdesk__agents} AS a ON a.agent_id = t.agent_id
      LEFT JOIN {staging.stg_helpdesk__surveys} AS s ON s.ticket_id = t.ticket_id`,
  },
  {
    name: "core.fct_shipments",
    description: "One row for each parcel, and whether it arrived when promised.",
    writer: "dbt-incremental",
    rows: 39_000_000,
    key: "shipment_id",
    references: { order_id: "core.fct_orders" },
    partitionBy: "ship_date",
    popularity: 3,
    select: `
      shipment_id
      order_id
      carrier
      warehouse
      DATE(shipped_at) AS ship_date :: DATE
      TIMESTAMP_DIFF(delivered_at, shipped_at, DAY) AS days_in_transit :: INT64
      DATE(delivered_at) > promised_on AS is_late :: BOOL -- Arrived after the day promised at checkout.
      postage
      packaging_grams`,
    from: "{staging.stg_logistics__shipments}",
  },
  {
    name: "core.fct_inventory",
    description: "Weekly stock of each product in each warehouse.",
    every: "week",
    rows: 720_000,
    popularity: 2,
    select: `
      product_id
      warehouse
      counted_on
      units_on_hand - units_reserved AS units_available :: INT64 -- Free to sell.`,
    from: "{staging.stg_logistics__stock_counts}",
  },
  {
    name: "core.fct_roast_batches",
    description: "Roasted batches with their supplier, weight loss and tasting score.",
    every: "week",
    rows: 96_000,
    popularity: 1,
    select: `
      b.batch_id
      b.product_id
      s.name AS supplier_name
      s.is_organic
      b.roasted_on
      b.roasted_kg
      1 - SAFE_DIVIDE(b.roasted_kg, b.green_kg) AS weight_loss :: FLOAT64 -- Share of weight lost in roasting.
      b.cupping_score`,
    from: `
      {staging.stg_logistics__roast_batches} AS b
      JOIN {staging.stg_logistics__suppliers} AS s USING (supplier_id)`,
  },
]);
