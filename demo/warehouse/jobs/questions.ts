// What people ask by hand, beyond a quick look at one table.
import type { Team } from "../company.ts";

export interface Question {
  askedBy: Team[];
  sql: string;
  error?: { reason: string; message: string };
}

export const QUESTIONS: Question[] = [
  {
    askedBy: ["finance", "marketing"],
    sql: `
      SELECT c.signup_channel, COUNT(*) AS orders, SUM(o.net_revenue) AS revenue
      FROM {core.fct_orders} AS o
      JOIN {core.dim_customers} AS c ON c.customer_id = o.customer_id
      WHERE o.order_date >= '$day' AND o.status != 'cancelled'
      GROUP BY 1
      ORDER BY revenue DESC`,
  },
  {
    askedBy: ["finance", "operations", "marketing"],
    sql: `
      SELECT p.product_name, SUM(i.quantity) AS bags
      FROM {core.fct_order_items} AS i
      JOIN {core.dim_products} AS p USING (product_id)
      WHERE i.order_date >= '$day' AND 'chocolate' IN UNNEST(p.tasting_notes)
      GROUP BY 1
      ORDER BY 2 DESC
      LIMIT 20`,
  },
  {
    askedBy: ["finance"],
    sql: `
      -- does the money received match the orders?
      SELECT o.order_date, SUM(o.net_revenue + o.tax) AS expected, SUM(p.amount) AS received
      FROM {core.fct_orders} AS o
      LEFT JOIN {core.fct_payments} AS p ON p.order_id = o.order_id AND p.status = 'captured'
      WHERE o.order_date = '$day'
      GROUP BY 1`,
  },
  {
    askedBy: ["finance"],
    sql: `
      SELECT revenue_date, SUM(net_revenue) AS revenue,
        SUM(net_revenue) / LAG(SUM(net_revenue), 7) OVER (ORDER BY revenue_date) - 1 AS week_on_week
      FROM {mart_finance.daily_revenue}
      WHERE country IN ('US', 'CA')
      GROUP BY revenue_date`,
  },
  {
    askedBy: ["support"],
    sql: `
      -- complaint from customer $id
      SELECT o.order_id, o.order_date, o.status, s.carrier, s.is_late
      FROM {core.dim_customers} AS c
      JOIN {core.fct_orders} AS o ON o.customer_id = c.customer_id
      LEFT JOIN {core.fct_shipments} AS s ON s.order_id = o.order_id
      WHERE c.email = 'customer$id@mail.example'`,
  },
  {
    askedBy: ["support", "operations"],
    sql: `
      SELECT s.carrier, COUNT(DISTINCT t.ticket_id) AS complaints
      FROM {core.fct_tickets} AS t
      JOIN {core.fct_shipments} AS s ON s.order_id = t.order_id
      WHERE t.topic = 'delivery' AND s.ship_date >= '$day'
      GROUP BY 1`,
  },
  {
    askedBy: ["product", "marketing"],
    sql: `
      SELECT s.cancel_reason, c.country, COUNT(*) AS cancellations
      FROM {core.dim_subscriptions} AS s
      JOIN {core.dim_customers} AS c USING (customer_id)
      WHERE s.cancel_date >= '$day'
      GROUP BY ALL`,
  },
  {
    askedBy: ["product"],
    sql: `
      SELECT event_name, device.operating_system, COUNT(DISTINCT user_pseudo_id) AS users
      FROM {raw_ga4.events_*}
      WHERE _TABLE_SUFFIX >= '$suffix' AND app_info.version LIKE '4.%'
      GROUP BY 1, 2`,
  },
  {
    askedBy: ["product", "marketing"],
    sql: `
      SELECT item.item_name, SUM(item.quantity) AS added
      FROM {raw_ga4.events_*}, UNNEST(items) AS item
      WHERE _TABLE_SUFFIX = '$suffix' AND event_name = 'add_to_cart'
      GROUP BY 1`,
  },
  {
    askedBy: ["product"],
    sql: `
      SELECT page_url, COUNT(*) AS views
      FROM {staging.stg_ga4__events}
      WHERE event_date = '$day' AND device.category = 'mobile'
      GROUP BY 1
      ORDER BY 2 DESC
      LIMIT 50`,
  },
  {
    askedBy: ["product", "data-platform"],
    sql: `
      SELECT route, APPROX_QUANTILES(latency_ms, 100)[OFFSET(95)] AS p95_ms
      FROM {raw_app.api_requests}
      WHERE requested_at >= TIMESTAMP '$day' AND status_code < 500
      GROUP BY route`,
  },
  {
    askedBy: ["marketing"],
    sql: `
      FROM {core.fct_email_activity}
      |> WHERE activity_date >= '$day' AND action = 'clicked'
      |> AGGREGATE COUNT(DISTINCT recipient_hash) AS people GROUP BY subject
      |> ORDER BY people DESC`,
  },
  {
    askedBy: ["data-platform"],
    sql: `
      SELECT r.order_id, r.created_at
      FROM {staging.stg_shop__orders} AS r
      LEFT JOIN {core.fct_orders} AS f ON f.order_id = r.order_id
      WHERE f.order_id IS NULL AND NOT r.is_test AND DATE(r.created_at) = '$day'`,
  },
];

export const MISTAKES: Question[] = [
  {
    askedBy: ["marketing", "product"],
    sql: "SELECT SUM(revenue) FROM {core.fct_orders} WHERE order_date = '$day'",
    error: { reason: "invalidQuery", message: "Unrecognized name: revenue at [1:12]" },
  },
  {
    askedBy: ["product", "marketing"],
    sql: "SELECT search_term, COUNT(*) AS searches FROM {core.fct_site_searches} GROUP BY 1",
    error: {
      reason: "invalidQuery",
      message: "Cannot query over the table without a filter over column(s) 'search_date'",
    },
  },
  {
    askedBy: ["finance"],
    sql: "SELECT SUM(annual_salary) AS payroll FROM {hr.salaries}",
    error: {
      reason: "accessDenied",
      message: "Access Denied: User does not have permission to query the table.",
    },
  },
];
