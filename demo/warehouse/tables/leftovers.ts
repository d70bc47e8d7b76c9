// What a warehouse gathers over the years: backups, one-off analyses and forgotten tests.
import { PEOPLE, type Person } from "../company.ts";
import { type TableSpec, withDefaults } from "../table-spec.ts";

type Copy = [name: string, copyOf: string, since: string, more?: Partial<TableSpec>];
type Extract = [name: string, since: string, rows: number, from: string, more?: Partial<TableSpec>];

const copies = (owner: Person, list: Copy[]): TableSpec[] =>
  list.map(([name, copyOf, since, more]) => ({ name, copyOf, since, owner, writer: "copy", ...more }));

const byHand = (owner: Person, list: Extract[]): TableSpec[] =>
  list.map(([name, since, rows, from, more]) => ({
    name,
    since,
    rows,
    from,
    owner,
    writer: "hand",
    ...more,
  }));

const YEAR_END: Partial<TableSpec> = {
  type: "snapshot",
  description: "As it stood when the books were closed. Kept for seven years.",
  expiresAfterDays: 7 * 365,
  labels: { retention: "seven-years" },
};
const IN_USE = { popularity: 2 };

const BACKUPS = [
  ...copies(PEOPLE.wren, [
    ["core.dim_customers_backup_20250314", "core.dim_customers", "2025-03-14"],
    ["core.fct_orders_old", "core.fct_orders", "2025-05-20"],
    ["core.fct_sessions_bak", "core.fct_sessions", "2026-02-11"],
    ["core.dim_products_copy", "core.dim_products", "2024-11-06"],
    ["mart_finance.daily_revenue_20251120", "mart_finance.daily_revenue", "2025-11-20"],
    ["archive.fct_orders_backup_20250102", "core.fct_orders", "2025-01-02"],
    ["archive.fct_orders_backup_20250701", "core.fct_orders", "2025-07-01"],
    ["archive.fct_orders_backup_20260105", "core.fct_orders", "2026-01-05"],
    ["archive.fct_payments_before_fx_fix", "core.fct_payments", "2025-08-27"],
    ["archive.fct_email_activity_backup_20251009", "core.fct_email_activity", "2025-10-09"],
    [
      "archive.dim_subscriptions_pre_price_change",
      "core.dim_subscriptions",
      "2026-03-02",
      { type: "snapshot" },
    ],
    ["archive.fct_orders_year_end_close", "core.fct_orders", "2026-02-02", YEAR_END],
    ["archive.fct_invoices_year_end_close", "core.fct_invoices", "2026-02-02", YEAR_END],
    ["scratch.fct_orders_migration_test", "core.fct_orders", "2026-04-14", { type: "clone" }],
  ]),
  ...copies(PEOPLE.heron, [
    ["archive.api_requests_before_gateway", "raw_app.api_requests", "2025-12-03"],
    ["archive.carts_backup_20250910", "raw_shop.carts", "2025-09-10"],
    ["archive.chat_transcripts_old_helpdesk", "raw_helpdesk.chat_transcripts", "2025-02-18"],
    ...[
      "customers",
      "addresses",
      "orders",
      "order_items",
      "payments",
      "refunds",
      "products",
      "carts",
    ].flatMap((table): Copy[] => [
      [`tmp_migration.${table}_pg14`, `raw_shop.${table}`, "2025-10-21"],
      [`tmp_migration.${table}_pg16`, `raw_shop.${table}`, "2025-10-23"],
    ]),
    // A developer's own copies of the models that they once worked on.
    ...[
      "core.dim_customers",
      "core.dim_products",
      "core.dim_subscriptions",
      "core.fct_orders",
      "core.fct_order_items",
      "core.fct_payments",
      "core.fct_sessions",
      "core.fct_tickets",
      "mart_finance.daily_revenue",
      "mart_product.monthly_active_users",
    ].map((model): Copy => [model.replace(/^\w+/, "sandbox_heron"), model, "2026-05-12"]),
  ]),
];

const ORDERS = "{core.fct_orders}";
const SESSIONS = "{core.fct_sessions}";
const CUSTOMERS = "{core.dim_customers}";
const SUBSCRIPTIONS = "{core.dim_subscriptions}";
const EVENTS = "{staging.stg_ga4__events}";

const ANALYSES = [
  ...byHand(PEOPLE.dodo, [
    ["sandbox_dodo.session_paths", "2025-04-03", 5_800_000_000, `${EVENTS} WHERE page_url IS NOT NULL`],
    [
      "sandbox_dodo.session_paths_v2",
      "2025-04-09",
      4_100_000_000,
      "{sandbox_dodo.session_paths} WHERE platform = 'WEB'",
    ],
    [
      "sandbox_dodo.session_paths_final",
      "2025-04-24",
      900_000_000,
      "{sandbox_dodo.session_paths_v2} WHERE customer_id IS NOT NULL",
    ],
    ["sandbox_dodo.android_sessions", "2025-02-05", 190_000_000, `${SESSIONS} WHERE platform = 'ANDROID'`],
    ["sandbox_dodo.power_users", "2025-06-11", 84_000, `${CUSTOMERS} WHERE order_count > 40`],
    ["sandbox_dodo.reco_eval_sample", "2025-07-02", 5_000, "{ml_features.recommendations_v1} LIMIT 5000"],
    ["sandbox_dodo.wishlist_analysis", "2025-01-28", 1_300_000, "{staging.stg_shop__wishlists}"],
    ["sandbox_dodo.test", "2024-10-16", 20, `${ORDERS} LIMIT 10`],
    ["scratch.tmp_events_dedup", "2025-05-15", 7_400_000_000, `${EVENTS} WHERE event_name != 'scroll'`],
    ["scratch.tmp_checkout_debug", "2025-03-19", 31_000_000, `${EVENTS} WHERE event_name = 'begin_checkout'`],
  ]),
  ...byHand(PEOPLE.auk, [
    [
      "sandbox_auk.black_friday_orders",
      "2025-12-02",
      610_000,
      `${ORDERS} WHERE discount_code = 'BLACKFRIDAY'`,
    ],
    [
      "sandbox_auk.lookalike_seed_list",
      "2025-08-13",
      240_000,
      `${CUSTOMERS} WHERE accepts_marketing AND order_count > 5`,
    ],
    ["sandbox_auk.podcast_results", "2025-07-08", 12_000, "{raw_ads.podcast_ads}"],
    ["sandbox_auk.paid_sessions", "2025-10-15", 260_000_000, `${SESSIONS} WHERE medium = 'cpc'`],
    ["sandbox_auk.untitled_query_3", "2026-01-20", 1_000, "{core.fct_ad_spend} LIMIT 1000"],
    [
      "scratch.email_clicks_export",
      "2025-11-12",
      52_000_000,
      "{core.fct_email_activity} WHERE action = 'clicked'",
    ],
  ]),
  ...byHand(PEOPLE.finch, [
    [
      "sandbox_finch.board_pack_revenue",
      "2026-04-07",
      48_000,
      "{mart_finance.daily_revenue} WHERE country = 'US'",
      IN_USE,
    ],
    ["sandbox_finch.refund_deep_dive", "2026-02-17", 740_000, `${ORDERS} WHERE refunded > 0`, IN_USE],
    ["sandbox_finch.price_rise_model", "2026-01-27", 380_000, `${SUBSCRIPTIONS} WHERE status = 'active'`],
    [
      "sandbox_finch.revenue_check_final_v2",
      "2025-06-04",
      9_000,
      "{mart_finance.daily_revenue} WHERE channel = 'web'",
    ],
    ["scratch.tmp_reconciliation", "2025-09-03", 2_900_000, "{core.fct_payments} WHERE status = 'declined'"],
  ]),
  ...byHand(PEOPLE.magpie, [
    [
      "sandbox_magpie.referral_customers",
      "2026-03-10",
      170_000,
      `${CUSTOMERS} WHERE signup_channel = 'referral'`,
      IN_USE,
    ],
    [
      "sandbox_magpie.brand_campaigns",
      "2025-09-23",
      420_000,
      "{core.fct_ad_spend} WHERE objective = 'awareness'",
    ],
    ["sandbox_magpie.gift_card_buyers", "2025-12-16", 210_000, "{raw_shop.gift_cards}"],
    ["scratch.test_utm_mapping", "2026-02-24", 500, `${SESSIONS} LIMIT 500`],
  ]),
  ...byHand(PEOPLE.puffin, [
    [
      "sandbox_puffin.onboarding_sessions",
      "2026-05-05",
      96_000_000,
      `${SESSIONS} WHERE platform != 'WEB'`,
      IN_USE,
    ],
    [
      "sandbox_puffin.paused_subscribers",
      "2026-03-24",
      47_000,
      `${SUBSCRIPTIONS} WHERE status = 'paused'`,
      IN_USE,
    ],
    [
      "sandbox_puffin.mau_draft",
      "2025-02-12",
      30,
      "{mart_product.monthly_active_users} WHERE platform = 'IOS'",
    ],
    [
      "sandbox_puffin.espresso_brews",
      "2025-11-18",
      71_000_000,
      "{core.fct_brews} WHERE brew_method = 'espresso'",
    ],
    ["scratch.temp_funnel", "2025-08-06", 2_000, "{mart_product.conversion_funnel}"],
    ["scratch.slow_requests", "2026-01-14", 480_000_000, "{raw_app.api_requests} WHERE latency_ms > 800"],
  ]),
  ...byHand(PEOPLE.pelican, [
    ["sandbox_pelican.late_parcels", "2026-01-08", 1_900_000, "{core.fct_shipments} WHERE is_late", IN_USE],
    ["sandbox_pelican.carrier_tender", "2025-05-27", 14_000, "{mart_operations.delivery_performance}"],
    [
      "scratch.stock_fix_do_not_delete",
      "2025-07-22",
      8_000,
      "{core.fct_inventory} WHERE units_available < 0",
    ],
  ]),
  ...byHand(PEOPLE.kestrel, [
    ["scratch.test_incremental", "2025-04-15", 3_000_000, `${ORDERS} WHERE channel = 'ios'`],
    ["scratch.test_partitioning", "2025-04-16", 720_000_000, SESSIONS],
    [
      "scratch.tmp_duplicate_customers",
      "2026-03-17",
      5_600,
      `${CUSTOMERS} WHERE email IS NOT NULL QUALIFY COUNT(*) OVER (PARTITION BY email) > 1`,
    ],
    [
      "scratch.ticket_topics_lookup",
      "2026-04-21",
      90_000,
      "{core.fct_tickets} WHERE topic = 'delivery'",
      IN_USE,
    ],
    ["core.tmp_orders_fix", "2025-05-21", 38_000, `${ORDERS} WHERE net_revenue < 0`],
    ["mart_sales.test_new_categories", "2025-10-29", 1_850, "{core.dim_products}"],
    ["mart_product.active_users_v1", "2024-10-08", 0, "{mart_product.daily_active_users}", { type: "view" }],
  ]),
];

export const LEFTOVERS = withDefaults({ every: "once" }, [...BACKUPS, ...ANALYSES]);
