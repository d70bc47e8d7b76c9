// Orrery Coffee is invented: an online coffee shop with subscriptions and an app.

export const COMPANY = { name: "Orrery Coffee", domain: "orrery.example", dbtProject: "orrery" };

/** `bi` holds no data: dashboards run their queries there. */
export const PROJECTS = { raw: "orrery-raw", analytics: "orrery-analytics", bi: "orrery-bi" };

export const LOCATIONS = ["US", "EU"] as const;
export type Location = (typeof LOCATIONS)[number];

export const TEAMS = [
  "data-platform",
  "finance",
  "marketing",
  "product",
  "support",
  "operations",
  "people",
] as const;
export type Team = (typeof TEAMS)[number];

export const groupOf = (team: Team | "analysts"): string => `${team}@${COMPANY.domain}`;

export interface Person {
  name: string;
  /** As an `owner` label spells the person: the address before the `@`. */
  handle: string;
  email: string;
  team: Team;
  leftOn?: string;
}

function person(name: string, team: Team, leftOn?: string): Person {
  const handle = name.toLowerCase().replace(" ", "-");
  return { name, handle, email: `${handle}@${COMPANY.domain}`, team, leftOn };
}

export const PEOPLE = {
  wren: person("Juno Wren", "data-platform"),
  heron: person("Mars Heron", "data-platform"),
  kestrel: person("Vesta Kestrel", "data-platform"),
  finch: person("Venus Finch", "finance"),
  egret: person("Saturn Egret", "finance"),
  magpie: person("Mercury Magpie", "marketing"),
  oriole: person("Luna Oriole", "marketing"),
  puffin: person("Neptune Puffin", "product"),
  swift: person("Io Swift", "product"),
  tern: person("Titan Tern", "product"),
  robin: person("Ceres Robin", "support"),
  pelican: person("Jupiter Pelican", "operations"),
  plover: person("Callisto Plover", "operations"),
  owl: person("Europa Owl", "people"),
  dodo: person("Pluto Dodo", "product", "2025-09-30"),
  auk: person("Eris Auk", "marketing", "2026-02-27"),
};

const serviceAccount = (name: string, project: string) => `${name}@${project}.iam.gserviceaccount.com`;

export const SERVICE_ACCOUNTS = {
  loader: serviceAccount("loader", PROJECTS.raw),
  replication: serviceAccount("replication", PROJECTS.raw),
  analyticsExport: serviceAccount("ga4-export", PROJECTS.raw),
  dbt: serviceAccount("dbt-prod", PROJECTS.analytics),
  airflow: serviceAccount("airflow", PROJECTS.analytics),
  scheduler: serviceAccount("scheduled-queries", PROJECTS.analytics),
  looker: serviceAccount("looker", PROJECTS.bi),
  tableau: serviceAccount("tableau", PROJECTS.bi),
  /** Granted the `ml_features` dataset, but never in the job log. */
  modelServing: serviceAccount("model-serving", PROJECTS.analytics),
};

const modelled = (name: string) => `${PROJECTS.analytics}.${name}`;
const raw = (name: string) => `${PROJECTS.raw}.${name}`;

/** Assets that show one feature each, by full name, on whatever day the demo is written. */
export const SHOWCASE = {
  orders: modelled("core.fct_orders"),
  customers: modelled("core.dim_customers"),
  revenue: modelled("mart_finance.daily_revenue"),
  monthlyActiveUsers: modelled("mart_product.monthly_active_users"),
  events: raw("raw_ga4.events_*"),
  popularButUndocumented: modelled("mart_sales.product_performance"),
  snapshot: modelled("archive.fct_orders_year_end_close"),
  failingLoad: raw("raw_ads.affiliate_conversions"),
  abandoned: modelled("sandbox_dodo.session_paths"),
  /** Upstream first. */
  nestedColumnPath: [
    { table: raw("raw_ga4.events_*"), column: "device.category" },
    { table: modelled("staging.stg_ga4__events"), column: "device.category" },
    { table: modelled("core.fct_sessions"), column: "device_category" },
    { table: modelled("mart_product.conversion_funnel"), column: "device_category" },
  ],
  protectedColumn: { table: modelled("core.dim_customers"), column: "email" },
  /** Copies `protectedColumn` and has no policy tag. */
  leakedColumn: { table: modelled("mart_marketing.winback_audience"), column: "email" },
};
