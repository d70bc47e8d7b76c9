import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

const MARKETING = withDefaults({ writer: "dbt", every: "day", owner: PEOPLE.magpie }, [
  {
    name: "mart_marketing.campaign_performance",
    description: "Spend, visits and purchases of each paid campaign, by day.",
    rows: 610_000,
    popularity: 6,
    with: `
      visits AS (
        SELECT session_date, campaign_name, COUNT(*) AS sessions, COUNTIF(purchased) AS purchases
        FROM {core.fct_sessions}
        GROUP BY 1, 2
      )`,
    select: `
      a.spend_date
      a.campaign_name
      SUM(a.spend) AS spend :: NUMERIC -- In US dollars, over all platforms.
      SUM(a.clicks) AS clicks :: INT64
      MAX(v.sessions) AS sessions :: INT64
      MAX(v.purchases) AS purchases :: INT64 -- Credited to the campaign that first brought the visitor.`,
    from: `
      {core.fct_ad_spend} AS a
      LEFT JOIN visits AS v ON v.campaign_name = a.campaign_name AND v.session_date = a.spend_date
      GROUP BY 1, 2`,
  },
  {
    name: "mart_marketing.customer_acquisition_cost",
    description: "Advertising spend for each new customer (CAC), by month.",
    every: "week",
    rows: 46,
    popularity: 3,
    with: `
      newcomers AS (
        SELECT DATE_TRUNC(first_order_date, MONTH) AS month, COUNT(*) AS new_customers
        FROM {core.dim_customers}
        GROUP BY 1
      )`,
    select: `
      n.month :: DATE
      n.new_customers :: INT64 -- Placed their first order in that month.
      SUM(a.spend) / n.new_customers AS acquisition_cost :: NUMERIC -- In US dollars.`,
    from: `
      newcomers AS n
      JOIN {core.fct_ad_spend} AS a ON DATE_TRUNC(a.spend_date, MONTH) = n.month
      GROUP BY 1, 2`,
  },
  {
    name: "mart_marketing.newsletter_engagement",
    description: "Open, click and unsubscribe counts of each newsletter.",
    type: "view",
    every: "month",
    owner: PEOPLE.oriole,
    popularity: 3,
    select: `
      subject
      MIN(activity_date) AS sent_on :: DATE
      COUNTIF(action = 'opened') AS opens :: INT64
      COUNTIF(action = 'clicked') AS clicks :: INT64
      COUNTIF(action = 'unsubscribed') AS unsubscribes :: INT64`,
    from: "{core.fct_email_activity}\nGROUP BY newsletter_id, subject",
  },
  {
    name: "mart_marketing.winback_audience",
    description: "Former subscribers who accept marketing, sent to the mailing service every week.",
    every: "week",
    since: "2025-06-17",
    rows: 140_000,
    owner: PEOPLE.oriole,
    popularity: 1,
    select: `
      c.customer_id
      s.cancel_reason
      s.cancel_date
      c.email`,
    from: `
      {core.dim_customers} AS c
      JOIN {core.dim_subscriptions} AS s USING (customer_id)
      WHERE s.status = 'cancelled' AND c.accepts_marketing`,
  },
  {
    name: "mart_marketing.product_feed",
    every: "week",
    since: "2025-01-21",
    rows: 900,
    owner: undefined,
    select: `
      sku AS id
      product_name AS title
      FORMAT('%.2f USD', list_price) AS price :: STRING
      CONCAT('https://shop.orrery.example/p/', sku) AS link :: STRING`,
    from: "{core.dim_products}\nWHERE is_active",
  },
  {
    name: "mart_marketing.tv_campaign_lift",
    description: "Visits on the days of the spring 2025 television campaign.",
    writer: "scheduled-query",
    since: "2025-03-11",
    rows: 64_000_000,
    owner: PEOPLE.auk,
    select: `
      t.station
      t.aired_at
      s.session_id
      s.medium
      s.purchased`,
    from: `
      {raw_ads.tv_spots} AS t
      JOIN {core.fct_sessions} AS s ON s.region = t.region AND s.session_date = DATE(t.aired_at)`,
  },
]);

const PRODUCT = withDefaults({ writer: "dbt", every: "day", owner: PEOPLE.puffin }, [
  {
    name: "mart_product.monthly_active_users",
    description: "How many people used the website or the app in each calendar month. The official figure.",
    rows: 84,
    labels: { tier: "gold" },
    popularity: 7,
    select: `
      DATE_TRUNC(session_date, MONTH) AS month :: DATE -- First day of the month.
      platform
      COUNT(DISTINCT user_pseudo_id) AS monthly_active_users :: INT64 -- Distinct visitors with at least one session in the month.
      COUNT(DISTINCT customer_id) AS signed_in_users :: INT64 -- Distinct customers among them.`,
    from: "{core.fct_sessions}\nGROUP BY 1, 2",
  },
  {
    name: "mart_product.daily_active_users",
    description: "Distinct visitors (DAU) and their time spent, by day and platform.",
    writer: "script",
    rows: 2_500,
    partitionBy: "activity_date",
    popularity: 5,
    select: `
      session_date AS activity_date
      platform
      COUNT(DISTINCT user_pseudo_id) AS daily_active_users :: INT64
      AVG(duration_seconds) AS average_session_seconds :: FLOAT64`,
    from: "{core.fct_sessions}\nGROUP BY 1, 2",
  },
  {
    name: "mart_product.conversion_funnel",
    description: "How many visits reach the basket and the checkout, by day and kind of device.",
    rows: 2_500,
    owner: PEOPLE.swift,
    popularity: 5,
    select: `
      session_date
      device_category
      COUNT(*) AS sessions :: INT64
      COUNTIF(added_to_cart) AS carts :: INT64
      COUNTIF(purchased) AS purchases :: INT64
      COUNTIF(purchased) / COUNT(*) AS conversion_rate :: FLOAT64 -- Share of visits that end in an order.`,
    from: "{core.fct_sessions}\nGROUP BY 1, 2",
  },
  {
    name: "mart_product.retention_cohorts",
    description: "How many customers order again, by the month of their first order.",
    every: "week",
    rows: 1_080,
    popularity: 3,
    select: `
      DATE_TRUNC(c.first_order_date, MONTH) AS cohort_month :: DATE
      DATE_DIFF(o.order_date, c.first_order_date, MONTH) AS months_since_first_order :: INT64
      COUNT(DISTINCT o.customer_id) AS retained_customers :: INT64`,
    from: `
      {core.fct_orders} AS o
      JOIN {core.dim_customers} AS c USING (customer_id)
      GROUP BY 1, 2`,
  },
  {
    name: "mart_product.brew_timer_usage",
    type: "view",
    every: "month",
    owner: PEOPLE.tern,
    popularity: 2,
    select: `
      brew_date
      brew_method
      COUNT(*) AS brews :: INT64
      COUNT(DISTINCT customer_id) AS brewers :: INT64`,
    from: "{core.fct_brews}\nGROUP BY 1, 2",
  },
  {
    name: "mart_product.push_open_rates",
    description: "Share of push notifications that are opened, by template.",
    type: "view",
    every: "month",
    owner: PEOPLE.tern,
    popularity: 2,
    select: `
      DATE(sent_at) AS sent_date :: DATE
      template
      COUNT(opened_at) / COUNT(*) AS open_rate :: FLOAT64`,
    from: "{staging.stg_app__push_notifications}\nGROUP BY 1, 2",
  },
]);

const MODELS = withDefaults({ writer: "scheduled-query", every: "day", owner: PEOPLE.dodo }, [
  {
    name: "ml_features.user_product_views",
    description: "Products that each visitor looked at. Input to the first recommender.",
    since: "2025-01-14",
    rows: 900_000_000,
    select: `
      e.user_pseudo_id
      item.item_id AS sku :: STRING
      COUNT(*) AS views :: INT64`,
    from: `
      {staging.stg_ga4__events} AS e, UNNEST(e.items) AS item
      WHERE e.event_name = 'view_item' AND e.event_date >= DATE_SUB(CURRENT_DATE(), INTERVAL 90 DAY)
      GROUP BY 1, 2`,
  },
  {
    name: "ml_features.product_affinity",
    rows: 3_400_000,
    select: `
      a.sku
      b.sku AS related_sku
      SUM(a.views * b.views) AS affinity :: INT64`,
    from: `
      {ml_features.user_product_views} AS a
      JOIN {ml_features.user_product_views} AS b ON b.user_pseudo_id = a.user_pseudo_id AND b.sku != a.sku
      GROUP BY 1, 2`,
  },
  {
    name: "ml_features.recommendations_v1",
    description: "Ten related products for each product.",
    rows: 18_500,
    from: `
      {ml_features.product_affinity}
      WHERE affinity > 100
      QUALIFY ROW_NUMBER() OVER (PARTITION BY sku ORDER BY affinity DESC) <= 10`,
  },
  {
    name: "ml_features.churn_features",
    description: "Signs that a subscriber may cancel. Input to the churn model.",
    every: "week",
    since: "2026-01-12",
    rows: 410_000,
    owner: PEOPLE.swift,
    popularity: 2,
    select: `
      s.subscription_id
      s.plan_name
      DATE_DIFF(CURRENT_DATE(), s.start_date, DAY) AS tenure_days :: INT64
      COUNT(t.ticket_id) AS tickets :: INT64
      MIN(t.satisfaction_score) AS worst_satisfaction :: INT64`,
    from: `
      {core.dim_subscriptions} AS s
      LEFT JOIN {core.fct_tickets} AS t USING (customer_id)
      WHERE s.status = 'active'
      GROUP BY 1, 2, 3`,
  },
]);

export const GROWTH_MARTS = [...MARKETING, ...PRODUCT, ...MODELS];
