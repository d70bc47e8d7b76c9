import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

const AD_REPORT = `
  campaign_id STRING -- The campaign advertised.
  report_date DATE -- The day reported, in UTC.
  impressions INT64 -- Times that an ad was shown.
  clicks INT64 -- Times that an ad was clicked.
  spend_cents INT64 -- Paid to the platform.
  _loaded_at TIMESTAMP`;

const MARKETING = withDefaults({ writer: "load", every: "day", since: "2024-02-05", owner: PEOPLE.magpie }, [
  {
    name: "raw_ads.campaigns",
    description: "Paid campaigns on every platform.",
    every: "week",
    rows: 2_100,
    columns: `
      id STRING! -- Identifies the campaign.
      name STRING -- Matches utm_campaign in links.
      objective STRING -- One of awareness, acquisition, retention.
      budget_cents INT64 -- Approved for the whole campaign.
      starts_on DATE -- First day.
      ends_on DATE -- Last day; empty if open-ended.`,
  },
  {
    name: "raw_ads.search_ads",
    description: "Daily results of search ads.",
    rows: 1_900_000,
    columns: AD_REPORT,
  },
  {
    name: "raw_ads.social_ads",
    description: "Daily results of social ads.",
    rows: 3_400_000,
    columns: AD_REPORT,
  },
  { name: "raw_ads.podcast_ads", every: "week", until: "2025-06-30", rows: 12_000, columns: AD_REPORT },
  {
    name: "raw_ads.affiliate_conversions",
    description: "Orders that partners referred, with their commission.",
    since: "2025-05-06",
    failingSince: "2026-09-14",
    rows: 480_000,
    popularity: 2,
    columns: `
      order_id INT64
      partner STRING
      commission_cents INT64
      converted_at TIMESTAMP`,
  },
  {
    name: "raw_ads.tv_spots",
    description: "When and where the television advert was aired.",
    every: "once",
    since: "2025-03-03",
    owner: PEOPLE.auk,
    rows: 1_400,
    columns: `
      station STRING
      region STRING
      aired_at TIMESTAMP
      cost_cents INT64`,
  },
  {
    name: "raw_email.newsletters",
    description: "Each mailing and its subject line.",
    every: "week",
    owner: PEOPLE.oriole,
    rows: 940,
    columns: `
      id STRING! -- Identifies the mailing.
      subject STRING -- The subject line.
      audience STRING -- The list that it went to.
      sent_at TIMESTAMP -- When sending began.`,
  },
  {
    name: "raw_email.activity",
    description: "Deliveries, opens, clicks and unsubscribes.",
    owner: PEOPLE.oriole,
    rows: 820_000_000,
    columns: `
      newsletter_id STRING -- The mailing.
      recipient_email STRING @contact -- Who received it.
      action STRING -- One of delivered, opened, clicked, bounced, unsubscribed.
      occurred_at TIMESTAMP -- When it happened.`,
  },
]);

const HELPDESK = withDefaults({ writer: "load", every: "week", since: "2024-06-10", owner: PEOPLE.robin }, [
  {
    name: "raw_helpdesk.tickets",
    description: "Customers' questions and complaints.",
    every: "day",
    rows: 1_150_000,
    columns: `
      id INT64! -- Identifies the ticket.
      customer_id INT64 -- Who wrote in.
      order_id INT64 -- The order concerned, if any.
      agent_id INT64 -- Who answered.
      channel STRING -- One of email, chat, phone.
      topic STRING -- Chosen by the agent, such as delivery or billing.
      priority STRING -- One of low, normal, urgent.
      opened_at TIMESTAMP -- When the first message arrived.
      first_reply_at TIMESTAMP -- When an agent first answered.
      solved_at TIMESTAMP -- Empty while the ticket is open.`,
  },
  {
    name: "raw_helpdesk.agents",
    description: "The people who answer tickets.",
    rows: 85,
    columns: `
      id INT64! -- Identifies the agent.
      display_name STRING -- As customers see it.
      squad STRING -- The agent's group within Support.`,
  },
  {
    name: "raw_helpdesk.surveys",
    description: "Answers to the survey that follows a solved ticket.",
    rows: 290_000,
    columns: `
      ticket_id INT64 -- The ticket rated.
      score INT64 -- From 1 (very unhappy) to 5 (very happy).
      comment STRING -- The customer's own words.`,
  },
  {
    name: "raw_helpdesk.chat_transcripts",
    rows: 46_000_000,
    columns: `
      ticket_id INT64
      transcript JSON
      ended_at TIMESTAMP`,
  },
]);

const LOGISTICS = withDefaults(
  { writer: "load", every: "week", since: "2024-08-05", owner: PEOPLE.pelican },
  [
    {
      name: "raw_logistics.shipments",
      description: "Parcels handed to carriers.",
      every: "day",
      rows: 39_000_000,
      partitionBy: "shipped_at",
      columns: `
      id STRING! -- The carrier's tracking number.
      order_id INT64 -- The order inside.
      carrier STRING -- Who delivers it.
      warehouse STRING -- Where it was packed.
      packaging_grams INT64 -- Weight of the box and filling.
      postage_cents INT64 -- Paid to the carrier.
      shipped_at TIMESTAMP -- When the carrier collected it.
      promised_on DATE -- The day promised at checkout.
      delivered_at TIMESTAMP -- Empty while it is on its way.`,
    },
    {
      name: "raw_logistics.stock_counts",
      description: "Units on the shelves, counted every week.",
      rows: 720_000,
      columns: `
      product_id INT64 -- What was counted.
      warehouse STRING -- Where it is kept.
      counted_on DATE -- The day of the count.
      units_on_hand INT64 -- Units that can be sold.
      units_reserved INT64 -- Units set aside for subscriptions.`,
    },
    {
      name: "raw_logistics.suppliers",
      description: "Farms, co-operatives and importers of green coffee.",
      every: "month",
      rows: 140,
      columns: `
      id INT64! -- Identifies the supplier.
      name STRING -- Trading name.
      country STRING -- ISO 3166 code.
      is_organic BOOL -- Holds an organic certificate.`,
    },
    {
      name: "raw_logistics.roast_batches",
      description: "Each batch that left the roaster.",
      owner: PEOPLE.plover,
      rows: 96_000,
      columns: `
      id INT64! -- Identifies the batch.
      product_id INT64 -- The coffee roasted.
      supplier_id INT64 -- Who supplied the beans.
      green_kg FLOAT64 -- Weight before roasting.
      roasted_kg FLOAT64 -- Weight after roasting.
      cupping_score FLOAT64 -- Tasting score out of 100.
      roasted_on DATE -- The day of the roast.`,
    },
  ],
);

const sheet = (id: string) => ({ format: "GOOGLE_SHEETS", uri: `https://sheets.orrery.example/${id}` });

const FILES = withDefaults({ every: "once", since: "2024-01-15", owner: PEOPLE.finch }, [
  {
    name: "raw_sheets.budget",
    description: "The revenue budget that the board approved, kept by Finance.",
    external: sheet("budget"),
    columns: `
      month DATE -- First day of the month.
      channel STRING -- The sales channel.
      revenue_target NUMERIC -- Planned net revenue in US dollars.`,
  },
  {
    name: "raw_sheets.exchange_rates",
    description: "Daily closing rates against the US dollar.",
    external: { format: "PARQUET", uri: "gs://finance.orrery.example/exchange-rates/*.parquet" },
    columns: `
      currency STRING -- ISO 4217 code.
      rate_date DATE -- The day of the rate.
      usd_rate NUMERIC -- US dollars for one unit.`,
  },
  {
    name: "raw_sheets.pop_up_store_sales",
    external: { format: "CSV", uri: "gs://finance.orrery.example/pop-up/*.csv" },
    owner: undefined,
    columns: `
      string_field_0 STRING
      string_field_1 STRING
      double_field_2 FLOAT64`,
  },
]);

export const RAW_VENDORS = [...MARKETING, ...HELPDESK, ...LOGISTICS, ...FILES];
