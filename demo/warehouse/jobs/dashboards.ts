import { busyness } from "../calendar.ts";
import { PEOPLE, type Person, PROJECTS, SERVICE_ACCOUNTS } from "../company.ts";
import { Random, stableId } from "../random.ts";
import type { Warehouse } from "../warehouse.ts";
import { type DailyJobs, type DemoJob, selectOf, workingTime } from "./job.ts";

interface Dashboard {
  title: string;
  tool: "looker" | "looker-studio" | "tableau";
  owner: Person;
  /** On a working day, once the company has grown. */
  visits: number;
  tiles: Tile[];
}

type Tile = [table: string, dimension: string, measure: string, dateColumn?: string];

export const DASHBOARDS: Dashboard[] = [
  {
    title: "Company overview",
    tool: "looker",
    owner: PEOPLE.finch,
    visits: 4,
    tiles: [
      ["mart_finance.daily_revenue", "revenue_date", "net_revenue", "revenue_date"],
      ["mart_finance.monthly_recurring_revenue", "month", "mrr"],
      ["mart_product.monthly_active_users", "month", "monthly_active_users"],
    ],
  },
  {
    title: "Best sellers",
    tool: "looker",
    owner: PEOPLE.egret,
    visits: 3,
    tiles: [
      ["mart_sales.product_performance", "product_name", "units_sold", "week"],
      ["mart_sales.orders_by_country", "country", "net_revenue", "order_date"],
    ],
  },
  {
    title: "Product health",
    tool: "looker",
    owner: PEOPLE.puffin,
    visits: 2,
    tiles: [
      ["mart_product.daily_active_users", "platform", "daily_active_users", "activity_date"],
      ["mart_product.conversion_funnel", "device_category", "purchases", "session_date"],
      // No date filter, so every visit scans all partitions.
      ["core.fct_sessions", "medium", "page_views"],
    ],
  },
  {
    title: "Campaign results",
    tool: "looker-studio",
    owner: PEOPLE.magpie,
    visits: 2,
    tiles: [
      ["mart_marketing.campaign_performance", "campaign_name", "spend", "spend_date"],
      ["mart_marketing.newsletter_engagement", "subject", "opens", "sent_on"],
    ],
  },
  {
    title: "Support queue",
    tool: "looker-studio",
    owner: PEOPLE.robin,
    visits: 2,
    tiles: [["mart_support.daily_ticket_volume", "topic", "tickets", "opened_date"]],
  },
  {
    title: "Who works here",
    tool: "looker-studio",
    owner: PEOPLE.owl,
    visits: 0.4,
    tiles: [["mart_people.headcount", "department", "headcount"]],
  },
  {
    title: "Monthly close",
    tool: "tableau",
    owner: PEOPLE.egret,
    visits: 1,
    tiles: [
      ["mart_finance.budget_vs_actual", "month", "variance"],
      ["mart_finance.gross_margin", "category", "revenue"],
    ],
  },
  {
    title: "Deliveries and stock",
    tool: "tableau",
    owner: PEOPLE.pelican,
    visits: 1.5,
    tiles: [
      ["mart_operations.delivery_performance", "carrier", "late_parcels", "ship_date"],
      ["mart_operations.stock_levels", "warehouse", "stock_value"],
    ],
  },
];

const CACHE_HIT_RATE = 0.8;

/** The id by which a dashboard's own tool knows it. */
export const dashboardId = (title: string, part = "dashboard"): string => new Random(title, part).uuid();

export function tableauComment(title: string, origins: Record<string, string> = {}): string {
  const all = { "query-category": "Data", "workbook-luid": dashboardId(title, "workbook"), ...origins };
  const entries = Object.entries(all).map(([key, value]) => `"${key}": "${value}"`);
  return `/* { "tableau-query-origins": { ${entries.join(", ")} } } */`;
}

export function dashboardQueries(warehouse: Warehouse): DailyJobs {
  const tiles = DASHBOARDS.map((dashboard) => ({
    dashboard,
    queries: dashboard.tiles.map((tile) => warehouse.query(tileSql(dashboard, tile))),
  }));
  return (day, random) =>
    tiles.flatMap(({ dashboard, queries }) => {
      const visits = Math.floor(dashboard.visits * busyness(day) + random.fraction());
      const times = Array.from({ length: visits }, () => workingTime(day, random)).sort((a, b) => a - b);
      const selects = queries
        .filter(({ validFrom }) => validFrom <= day)
        .map((query) => selectOf(query, day, random));
      return times.flatMap((at, visit) => {
        // The cache needs the very same text, and Looker's comment differs each time.
        const cached = visit > 0 && dashboard.tool !== "looker" && random.chance(CACHE_HIT_RATE);
        return selects.map((select) => ({
          ...select,
          ...signature(dashboard, select.sql, random),
          at: at + random.between(0, 900),
          project: PROJECTS.bi,
          cached,
        }));
      });
    });
}

/** Each tool has its own way to write the same aggregate. */
function tileSql({ tool }: Dashboard, [table, dimension, measure, dateColumn]: Tile): string {
  const name = table.slice(table.indexOf(".") + 1);
  const alias = tool === "looker-studio" ? "t0" : name;
  const [dimensionAs, measureAs] = {
    looker: [`${name}_${dimension}`, `${name}_total_${measure}`],
    "looker-studio": ["clmn0_", "clmn1_"],
    tableau: [`\`${dimension}\``, `\`sum_${measure}_ok\``],
  }[tool];
  return [
    `SELECT ${alias}.${dimension} AS ${dimensionAs}, SUM(${alias}.${measure}) AS ${measureAs}`,
    `FROM {${table}} AS ${alias}`,
    ...(dateColumn ? [`WHERE ${alias}.${dateColumn} >= DATE '$day'`] : []),
    tool === "tableau" ? "GROUP BY 1" : "GROUP BY 1\nORDER BY 2 DESC\nLIMIT 500",
  ].join("\n");
}

/** The account, labels and comment by which a tool's queries can be told. */
function signature(
  { tool, title, owner }: Dashboard,
  sql: string,
  random: Random,
): Partial<DemoJob> & Pick<DemoJob, "user"> {
  if (tool === "tableau") {
    const origins = { "dashboard-luid": dashboardId(title), "user-luid": new Random(owner.email).uuid() };
    return { user: SERVICE_ACCOUNTS.tableau, sql: `${sql}\n${tableauComment(title, origins)}` };
  }
  if (tool === "looker-studio") {
    const labels = {
      requestor: "looker_studio",
      looker_studio_report_id: dashboardId(title),
      looker_studio_datasource_id: dashboardId(title, "data source"),
    };
    // A report runs with its owner's credentials, whoever opens it.
    return { user: owner.email, labels };
  }
  const context = {
    user_id: random.between(2, 60),
    history_slug: random.hex(32),
    instance_slug: stableId(tool).slice(0, 32),
  };
  return {
    user: SERVICE_ACCOUNTS.looker,
    labels: Object.fromEntries(
      Object.entries(context).map(([key, value]) => [`looker-context-${key}`, String(value)]),
    ),
    sql: `-- Looker Query Context '${JSON.stringify(context)}'\n${sql}`,
  };
}
