import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

const FINANCE = withDefaults({ writer: "dbt", every: "day", owner: PEOPLE.finch }, [
  {
    name: "mart_finance.daily_revenue",
    description: "Official revenue by day, country and sales channel. Agrees with the books at month end.",
    rows: 190_000,
    labels: { tier: "gold" },
    popularity: 9,
    select: `
      order_date AS revenue_date -- The day on which the orders were placed.
      country
      channel
      COUNT(*) AS orders :: INT64 -- Orders placed, without cancelled ones.
      SUM(gross_revenue) AS gross_revenue :: NUMERIC -- Before discounts and refunds, in US dollars.
      SUM(refunded) AS refunds :: NUMERIC -- Counted on the day of the order.
      SUM(net_revenue) AS net_revenue :: NUMERIC -- The figure that Finance reports, in US dollars.
      AVG(net_revenue) AS average_order_value :: NUMERIC -- Net revenue for each order (AOV).`,
    from: `
      {core.fct_orders}
      WHERE status != 'cancelled'
      GROUP BY 1, 2, 3`,
  },
  {
    name: "mart_finance.monthly_recurring_revenue",
    description: "Recurring revenue (MRR) and subscribers of each plan, on the first day of each month.",
    rows: 1_100,
    labels: { tier: "gold" },
    popularity: 5,
    select: `
      d.month
      s.plan_name
      COUNT(*) AS subscribers :: INT64 -- Subscriptions running on that day.
      SUM(s.monthly_value) AS mrr :: NUMERIC -- Monthly recurring revenue in US dollars.
      COUNTIF(DATE_TRUNC(s.cancel_date, MONTH) = d.month) / COUNT(*) AS churn_rate :: FLOAT64 -- Share who cancelled during the month.`,
    from: `
      {core.dim_dates} AS d
      JOIN {core.dim_subscriptions} AS s
        ON d.calendar_date BETWEEN s.start_date AND COALESCE(s.cancel_date, CURRENT_DATE())
      WHERE d.calendar_date = d.month
      GROUP BY 1, 2`,
  },
  {
    name: "mart_finance.budget_vs_actual",
    description: "Net revenue against the budget, by month and channel.",
    type: "view",
    every: "month",
    popularity: 3,
    select: `
      b.month
      b.channel
      b.revenue_target
      SUM(r.net_revenue) AS actual_revenue :: NUMERIC
      SUM(r.net_revenue) - b.revenue_target AS variance :: NUMERIC -- Positive when ahead of plan.`,
    from: `
      {core.fct_budget} AS b
      LEFT JOIN {mart_finance.daily_revenue} AS r
        ON DATE_TRUNC(r.revenue_date, MONTH) = b.month AND r.channel = b.channel
      GROUP BY 1, 2, 3`,
  },
  {
    name: "mart_finance.gross_margin",
    description: "Profit after the cost of goods, by month and product category.",
    every: "week",
    rows: 1_700,
    owner: PEOPLE.egret,
    popularity: 3,
    select: `
      DATE_TRUNC(i.order_date, MONTH) AS month :: DATE
      p.category
      SUM(i.item_revenue) AS revenue :: NUMERIC
      SUM(i.cost_of_goods) AS cost_of_goods :: NUMERIC
      1 - SAFE_DIVIDE(SUM(i.cost_of_goods), SUM(i.item_revenue)) AS margin :: NUMERIC -- As a share of revenue.`,
    from: `
      {core.fct_order_items} AS i
      JOIN {core.dim_products} AS p USING (product_id)
      GROUP BY 1, 2`,
  },
  {
    name: "mart_finance.payment_success",
    description: "How often each payment method is declined, and what it costs in fees.",
    type: "view",
    every: "month",
    owner: PEOPLE.egret,
    popularity: 2,
    select: `
      payment_date
      payment_method
      COUNTIF(status = 'declined') / COUNT(*) AS decline_rate :: FLOAT64
      SUM(fee) AS fees :: NUMERIC`,
    from: "{core.fct_payments}\nGROUP BY 1, 2",
  },
  {
    name: "mart_finance.overdue_invoices",
    description: "Subscription invoices still unpaid after two weeks.",
    type: "view",
    every: "month",
    owner: PEOPLE.egret,
    popularity: 2,
    from: `
      {core.fct_invoices}
      WHERE status = 'open' AND DATE_DIFF(CURRENT_DATE(), issue_date, DAY) > 14`,
  },
  {
    name: "mart_finance.sales_tax_by_region",
    description: "Tax collected in each state and country, for the quarterly returns.",
    every: "month",
    rows: 1_500,
    owner: PEOPLE.egret,
    select: `
      DATE_TRUNC(order_date, QUARTER) AS quarter :: DATE
      country
      region
      SUM(tax) AS tax_collected :: NUMERIC`,
    from: "{core.fct_orders}\nGROUP BY 1, 2, 3",
  },
  {
    name: "mart_finance.audit_ledger",
    every: "month",
    rows: 41_000_000,
    owner: undefined,
    select: `
      o.order_id
      p.payment_id
      p.payment_date
      o.net_revenue
      o.tax
      p.amount AS amount_received`,
    from: `
      {core.fct_orders} AS o
      JOIN {core.fct_payments} AS p USING (order_id)
      WHERE p.status = 'captured'`,
  },
  {
    name: "mart_finance.revenue_report_old",
    description: "Replaced by daily_revenue. Counts cancelled orders.",
    writer: "scheduled-query",
    every: "week",
    rows: 1_400,
    owner: undefined,
    select: `
      DATE(created_at) AS day :: DATE
      SUM(subtotal_cents) / 100 AS revenue :: FLOAT64`,
    from: "{raw_shop.orders}\nGROUP BY 1",
  },
]);

const SALES = withDefaults({ writer: "dbt", every: "day", owner: PEOPLE.egret }, [
  {
    name: "mart_sales.product_performance",
    rows: 260_000,
    owner: undefined,
    popularity: 8,
    select: `
      DATE_TRUNC(i.order_date, WEEK(MONDAY)) AS week :: DATE
      p.category
      p.product_name
      p.roast_level
      SUM(i.quantity) AS units_sold :: INT64
      SUM(i.item_revenue) AS revenue :: NUMERIC`,
    from: `
      {core.fct_order_items} AS i
      JOIN {core.dim_products} AS p USING (product_id)
      GROUP BY 1, 2, 3, 4`,
  },
  {
    name: "mart_sales.customer_lifetime_value",
    description: "What each customer has spent so far (LTV), and the tenth of customers that they fall in.",
    rows: 2_100_000,
    since: "2025-04-08",
    key: "customer_id",
    popularity: 5,
    select: `
      c.customer_id
      c.signup_channel
      c.first_order_date
      SUM(o.net_revenue) AS lifetime_value :: NUMERIC -- Net revenue from all orders, in US dollars.
      NTILE(10) OVER (ORDER BY SUM(o.net_revenue) DESC) AS value_decile :: INT64 -- 1 for the best customers.`,
    from: `
      {core.dim_customers} AS c
      JOIN {core.fct_orders} AS o USING (customer_id)
      GROUP BY 1, 2, 3`,
  },
  {
    name: "mart_sales.orders_by_country",
    description: "Orders and revenue by day and country, kept current by BigQuery.",
    type: "materialized-view",
    writer: "refresh",
    since: "2025-08-19",
    rows: 52_000,
    popularity: 3,
    select: `
      order_date
      country
      COUNT(*) AS orders :: INT64
      SUM(net_revenue) AS net_revenue :: NUMERIC`,
    from: "{core.fct_orders}\nGROUP BY order_date, country",
  },
  {
    name: "mart_sales.units_by_grind",
    type: "materialized-view",
    writer: "refresh",
    since: "2025-11-04",
    rows: 4_100,
    owner: undefined,
    select: `
      order_date
      grind
      SUM(quantity) AS units :: INT64`,
    from: "{core.fct_order_items}\nGROUP BY order_date, grind",
  },
  {
    name: "mart_sales.voucher_usage",
    description: "How often each discount code was redeemed, and what it cost.",
    type: "view",
    every: "month",
    popularity: 2,
    select: `
      discount_code
      COUNT(*) AS redemptions :: INT64
      SUM(discount) AS total_discount :: NUMERIC
      MAX(order_date) AS last_used_on :: DATE`,
    from: `
      {core.fct_orders}
      WHERE discount_code IS NOT NULL
      GROUP BY 1`,
  },
  {
    name: "mart_sales.product_ratings",
    description: "Average star rating of each product.",
    type: "view",
    every: "month",
    popularity: 2,
    select: `
      p.product_name
      p.origin_country
      AVG(r.rating) AS average_rating :: FLOAT64
      COUNT(*) AS reviews :: INT64`,
    from: `
      {core.fct_reviews} AS r
      JOIN {core.dim_products} AS p USING (product_id)
      GROUP BY 1, 2`,
  },
]);

export const MONEY_MARTS = [...FINANCE, ...SALES];
