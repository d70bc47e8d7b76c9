import { PEOPLE } from "../company.ts";
import { type TableSpec, withDefaults } from "../table-spec.ts";

const GA4_EVENT = `
  event_date STRING -- The day of the event, as YYYYMMDD.
  event_timestamp INT64 -- When it was received, in microseconds since 1970.
  event_name STRING -- Such as page_view, add_to_cart or purchase.
  event_params STRUCT[] -- Details of the event, as keys and values.
  event_params.key STRING -- Such as page_location or ga_session_id.
  event_params.value STRUCT -- Exactly one of its fields is set.
  event_params.value.string_value STRING
  event_params.value.int_value INT64
  event_params.value.double_value FLOAT64
  user_id STRING -- The shop's customer id, once signed in.
  user_pseudo_id STRING -- Identifies a browser or an app installation.
  is_active_user BOOL +2025-07-15 -- Whether the user was engaged at any time that day.
  platform STRING -- One of WEB, IOS, ANDROID.
  privacy_info STRUCT +2025-03-04 -- The visitor's answers to the consent banner.
  privacy_info.analytics_storage STRING
  privacy_info.ads_storage STRING
  device STRUCT -- The device that sent the event.
  device.category STRING -- One of mobile, tablet, desktop.
  device.operating_system STRING
  device.language STRING
  device.advertising_id STRING @identity -- Present only with consent.
  device.web_info STRUCT
  device.web_info.browser STRING
  device.web_info.hostname STRING
  geo STRUCT -- Location, estimated from the IP address.
  geo.country STRING
  geo.region STRING
  geo.city STRING
  app_info STRUCT
  app_info.version STRING -- The release of the app.
  app_info.install_source STRING
  traffic_source STRUCT -- What first brought the user.
  traffic_source.name STRING -- The campaign.
  traffic_source.medium STRING -- Such as organic, cpc or email.
  traffic_source.source STRING
  collected_traffic_source STRUCT +2025-07-15 -- Campaign tags sent with this event.
  collected_traffic_source.manual_campaign_name STRING
  collected_traffic_source.gclid STRING
  ecommerce STRUCT
  ecommerce.transaction_id STRING -- The shop's order id, on purchases.
  ecommerce.purchase_revenue FLOAT64
  items STRUCT[] -- Products that the event concerns.
  items.item_id STRING -- The product's SKU.
  items.item_name STRING
  items.price FLOAT64
  items.quantity INT64`;

const ANALYTICS: TableSpec[] = [
  {
    name: "raw_ga4.events_*",
    description: "Every page view, screen view and interaction on the website and in the app.",
    writer: "load",
    every: "day",
    since: "2024-09-02",
    rows: 11_000_000,
    owner: PEOPLE.swift,
    columns: GA4_EVENT,
  },
  {
    name: "raw_ga4.events_intraday_*",
    description: "Events as they arrive. Each table is deleted once its day is complete.",
    writer: "stream",
    since: "2024-09-02",
    rows: 4_000_000,
    columns: GA4_EVENT,
  },
  {
    name: "raw_universal_analytics.ga_sessions_*",
    writer: "load",
    every: "day",
    until: "2023-07-01",
    rows: 90_000_000,
    columns: `
      fullVisitorId STRING
      visitId INT64
      visitStartTime INT64
      channelGrouping STRING
      totals STRUCT
      totals.pageviews INT64
      totals.transactionRevenue INT64
      hits STRUCT[]
      hits.hitNumber INT64
      hits.page STRUCT
      hits.page.pagePath STRING
      hits.page.pageTitle STRING`,
  },
];

const APP = withDefaults({ writer: "stream", since: "2024-05-13", owner: PEOPLE.tern }, [
  {
    name: "raw_app.brews",
    description: "Cups made with the app's brew timer.",
    rows: 260_000_000,
    partitionBy: "brewed_at",
    columns: `
      id STRING! -- Identifies the brew.
      customer_id INT64 -- Who brewed.
      product_id INT64 -- The coffee, if its bag was scanned.
      method STRING -- Such as pour-over, espresso or cold brew.
      dose_grams FLOAT64 -- Ground coffee used.
      seconds INT64 -- How long the timer ran.
      brewed_at TIMESTAMP -- When the timer started.`,
  },
  {
    name: "raw_app.push_notifications",
    description: "Messages sent to phones, and whether they were opened.",
    rows: 540_000_000,
    partitionBy: "sent_at",
    partitionDays: 400,
    columns: `
      id STRING! -- Identifies the message.
      customer_id INT64 -- The recipient.
      template STRING -- Which message was sent.
      sent_at TIMESTAMP -- When it left the server.
      opened_at TIMESTAMP -- Empty if it was never opened.`,
  },
  {
    name: "raw_app.experiment_assignments",
    description: "Which variant of each A/B test a visitor saw.",
    rows: 310_000_000,
    partitionBy: "assigned_at",
    clusterBy: ["experiment"],
    columns: `
      experiment STRING -- The test's short name.
      variant STRING -- Either control or a treatment's name.
      user_pseudo_id STRING -- The browser or app installation.
      assigned_at TIMESTAMP -- When the visitor first saw the test.`,
  },
  {
    name: "raw_app.crash_reports",
    description: "Crashes of the iOS and Android apps.",
    rows: 2_700_000,
    popularity: 2,
    columns: `
      id STRING!
      app_version STRING
      platform STRING
      exception STRING
      stack_frames STRUCT[]
      stack_frames.file STRING
      stack_frames.line INT64
      crashed_at TIMESTAMP`,
  },
  {
    name: "raw_app.api_requests",
    description: "Access log of the shop's API.",
    rows: 9_800_000_000,
    popularity: 2,
    columns: `
      request_id STRING
      route STRING -- The path, with ids taken out.
      status_code INT64
      latency_ms INT64
      ip_address STRING
      user_agent STRING
      requested_at TIMESTAMP`,
  },
  {
    name: "raw_app.debug_logs",
    description: "Verbose client logging, switched on for the checkout rewrite.",
    since: "2025-02-10",
    rows: 9_000_000_000,
    partitionBy: "logged_at",
    owner: PEOPLE.dodo,
    columns: `
      installation_id STRING
      level STRING
      payload JSON
      logged_at TIMESTAMP`,
  },
]);

export const RAW_EVENTS = [...ANALYTICS, ...APP];
