import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

export const CORE_SALES = withDefaults({ writer: "dbt", every: "day", owner: PEOPLE.wren }, [
  {
    name: "core.dim_customers",
    description: "One row for each customer, with contact details, consent and a summary of their orders.",
    rows: 2_400_000,
    key: "customer_id",
    clusterBy: ["country"],
    labels: { contains_pii: "true" },
    popularity: 8,
    with: `
      history AS (
        SELECT customer_id, MIN(created_at) AS first_at, MAX(created_at) AS last_at, COUNT(*) AS orders
        FROM {staging.stg_shop__orders}
        WHERE NOT is_test
        GROUP BY customer_id
      )`,
    select: `
      c.customer_id -- Identifies the customer in every system.
      c.country -- ISO 3166 code of the billing country.
      c.signup_channel
      c.email @contact -- Address used to sign in and for receipts.
      CONCAT(c.first_name, ' ', c.last_name) AS full_name :: STRING @identity -- Given and family name.
      c.phone @contact
      c.accepts_marketing -- Check this before sending any promotion.
      DATE(c.created_at) AS signup_date :: DATE -- The day on which the account was opened.
      DATE(h.first_at) AS first_order_date :: DATE -- Empty for customers who never ordered.
      DATE(h.last_at) AS last_order_date :: DATE
      COALESCE(h.orders, 0) AS order_count :: INT64 -- Orders placed so far.`,
    from: `
      {staging.stg_shop__customers} AS c
      LEFT JOIN history AS h USING (customer_id)`,
  },
  {
    name: "core.dim_products",
    description: "Every coffee, brewer and gift that the shop has sold, with its category, price and cost.",
    every: "week",
    rows: 1_850,
    key: "product_id",
    popularity: 5,
    select: `
      p.product_id -- Identifies the product.
      c.name AS category -- As shown in the shop's menu.
      c.department
      p.sku
      p.name AS product_name
      p.origin_country
      p.roast_level
      p.tasting_notes
      p.price AS list_price -- Current price in US dollars.
      p.cost AS unit_cost -- Cost of one unit, packaging included.
      p.is_active`,
    from: `
      {staging.stg_shop__products} AS p
      JOIN {staging.stg_shop__categories} AS c ON c.category_id = p.category_id`,
  },
  {
    name: "core.fct_orders",
    description:
      "One row for each order, without test orders. The source of truth for sales.\n\n" +
      "Amounts are in US dollars at the rate of the order's day. Use `net_revenue` for anything that " +
      "must agree with Finance: it leaves out tax and takes off discounts and refunds.",
    writer: "dbt-incremental",
    rows: 40_000_000,
    key: "order_id",
    references: { customer_id: "core.dim_customers" },
    partitionBy: "order_date",
    clusterBy: ["country", "channel"],
    labels: { tier: "gold" },
    popularity: 10,
    with: `
      refunded AS (
        SELECT order_id, SUM(amount) AS amount FROM {staging.stg_shop__refunds} GROUP BY order_id
      )`,
    select: `
      o.order_id -- Identifies the order.
      o.customer_id -- Who placed the order.
      DATE(o.created_at) AS order_date :: DATE -- The day of checkout, in UTC.
      o.channel -- One of web, ios, android, subscription.
      o.status
      o.subscription_id
      a.country -- Where the order is delivered.
      a.region
      o.discount_code
      o.subtotal * fx.usd_rate AS gross_revenue :: NUMERIC -- Price of the goods before discounts and refunds.
      o.discount * fx.usd_rate AS discount :: NUMERIC -- Taken off by a voucher.
      o.tax * fx.usd_rate AS tax :: NUMERIC -- Sales tax or VAT collected.
      COALESCE(r.amount, 0) * fx.usd_rate AS refunded :: NUMERIC -- Returned to the customer so far.
      (o.subtotal + o.shipping - o.discount - COALESCE(r.amount, 0)) * fx.usd_rate AS net_revenue :: NUMERIC -- Goods and shipping, less discounts and refunds, without tax.`,
    from: `
      {staging.stg_shop__orders} AS o
      JOIN {staging.stg_shop__addresses} AS a ON a.address_id = o.address_id
      JOIN {staging.stg_sheets__exchange_rates} AS fx
        ON fx.currency = o.currency AND fx.rate_date = DATE(o.created_at)
      LEFT JOIN refunded AS r ON r.order_id = o.order_id
      WHERE NOT o.is_test`,
  },
  {
    name: "core.fct_order_items",
    description: "One row for each product in an order, with its revenue and cost of goods.",
    writer: "dbt-incremental",
    rows: 95_000_000,
    key: "order_item_id",
    references: { order_id: "core.fct_orders", product_id: "core.dim_products" },
    partitionBy: "order_date",
    clusterBy: ["product_id"],
    popularity: 5,
    select: `
      i.order_item_id -- Identifies the order line.
      i.order_id
      i.product_id
      o.order_date
      i.grind
      i.quantity
      i.quantity * i.unit_price AS item_revenue :: NUMERIC -- Before order-level discounts.
      i.quantity * p.unit_cost AS cost_of_goods :: NUMERIC -- At today's unit cost.`,
    from: `
      {staging.stg_shop__order_items} AS i
      JOIN {core.fct_orders} AS o ON o.order_id = i.order_id
      JOIN {core.dim_products} AS p ON p.product_id = i.product_id`,
  },
  {
    name: "core.fct_payments",
    description: "Every attempt to pay, with the provider's fee and the reason for any decline.",
    writer: "dbt-incremental",
    rows: 44_000_000,
    key: "payment_id",
    references: { order_id: "core.fct_orders" },
    partitionBy: "payment_date",
    popularity: 3,
    select: `
      payment_id -- Identifies the attempt.
      order_id
      DATE(created_at) AS payment_date :: DATE
      method AS payment_method
      status
      decline_reason
      amount
      fee`,
    from: "{staging.stg_shop__payments}",
  },
  {
    name: "core.dim_subscriptions",
    description: "One row for each coffee subscription, with its plan and monthly value.",
    rows: 620_000,
    key: "subscription_id",
    references: { customer_id: "core.dim_customers" },
    owner: PEOPLE.kestrel,
    popularity: 6,
    select: `
      s.subscription_id -- Identifies the subscription.
      s.customer_id
      p.name AS plan_name -- The current plan.
      s.status
      DATE(s.started_at) AS start_date :: DATE
      DATE(s.cancelled_at) AS cancel_date :: DATE -- Empty while the subscription runs.
      s.cancel_reason
      p.price * 52 / 12 / p.interval_weeks AS monthly_value :: NUMERIC -- The plan's price, spread over a month.`,
    from: `
      {staging.stg_billing__subscriptions} AS s
      JOIN {staging.stg_billing__plans} AS p USING (plan_id)`,
  },
  {
    name: "core.fct_invoices",
    description: "Subscription invoices and how long they took to be paid.",
    every: "week",
    rows: 14_000_000,
    owner: PEOPLE.kestrel,
    popularity: 2,
    select: `
      invoice_id
      subscription_id
      status
      DATE(issued_at) AS issue_date :: DATE
      total AS amount_due
      TIMESTAMP_DIFF(paid_at, issued_at, DAY) AS days_to_pay :: INT64 -- Empty until it is paid.`,
    from: "{staging.stg_billing__invoices}",
  },
  {
    name: "core.fct_reviews",
    type: "view",
    every: "month",
    popularity: 2,
    select: `
      review_id
      product_id
      customer_id
      rating
      body AS review_text
      DATE(created_at) AS review_date :: DATE`,
    from: "{staging.stg_shop__reviews}",
  },
  {
    name: "core.fct_budget",
    description: "Planned revenue by month and sales channel.",
    every: "month",
    rows: 240,
    select: `
      month
      channel
      revenue_target`,
    from: "{staging.stg_sheets__budget}",
  },
  {
    name: "core.dim_dates",
    description: "The calendar, with the fiscal year, which starts in February.",
    writer: "load",
    every: "once",
    rows: 73_000,
    key: "calendar_date",
    popularity: 1,
    columns: `
      calendar_date DATE!
      month DATE -- First day of the month.
      fiscal_year INT64 -- Named after the year in which it ends.
      fiscal_quarter STRING -- From Q1 to Q4.
      is_holiday BOOL -- The warehouses are closed.`,
  },
]);
