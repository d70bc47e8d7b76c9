import type { Reader } from "../job-pattern.ts";
import * as bi from "./dashboards.ts";
import * as pipelines from "./pipelines.ts";
import { type Declares, NODE_ROLES, type Tool } from "./tool.ts";

/** Every tool, by the name that is stored. Of two whose marks a job bears, the first counts. */
export const TOOLS = {
  dbt: pipelines.dbt,
  dagster: pipelines.dagster,
  dataplex: pipelines.dataplex,
  "scheduled-query": pipelines.scheduledQuery,
  airflow: pipelines.airflow,
  dataform: pipelines.dataform,
  tableau: bi.tableau,
  "looker-studio": bi.lookerStudio,
  looker: bi.looker,
  "connected-sheets": bi.connectedSheets,
  metabase: bi.metabase,
  redash: bi.redash,
  "power-bi": bi.powerBi,
  superset: bi.superset,
  lightdash: bi.lightdash,
  grafana: bi.grafana,
  openlineage: pipelines.openlineage,
  "great-expectations": pipelines.greatExpectations,
} satisfies Record<string, Tool>;

type Tools = typeof TOOLS;
type ToolWith<Trait> = { [T in keyof Tools]: Tools[T] extends Trait ? T : never }[keyof Tools];

export type DeclaringTool = ToolWith<{ declares: Declares }>;
export type ReportingTool = ToolWith<{ reportsRuns: true }>;
export type ResourceType = { [T in DeclaringTool]: keyof Tools[T]["declares"]["resources"] }[DeclaringTool];

const BY_NAME = new Map<string | undefined, Tool>(Object.entries(TOOLS));

/** Undefined for a name, such as a source's type, that is no tool's. */
export const toolNamed = (name: string | undefined): Tool | undefined => BY_NAME.get(name);

/** The name of the BI tool after which a service account is named. */
export function toolOfAccount(account: string): string | undefined {
  const [name = ""] = account.split("@", 1);
  return [...BY_NAME].find(([, { marks }]) => marks?.account?.test(name))?.[0];
}

const NAMES_BY_TITLE = new Map(Object.entries(TOOLS).map(([name, { title }]) => [title, name]));

/** For a reader of the kind `dashboard`: its tool's name, or the key of the company's label that marks it. */
export const dashboardToolOf = ({ tool, account }: Pick<Reader, "tool" | "account">): string | undefined =>
  tool ? (NAMES_BY_TITLE.get(tool) ?? tool) : toolOfAccount(account);

/** What to call a dashboard that nobody has named, or without `id` all those that a tool's jobs do not tell apart. */
export function titleOfDashboard(tool: string, id: string): string {
  const { title = tool, marks } = toolNamed(tool) ?? {};
  const noun = marks?.names?.noun;
  if (id) return noun ? `${title} ${noun} ${id}` : `Dashboard ${id}`;
  return noun ? `Other ${title} ${noun}s` : title;
}

const resourcesOf = (tool: Tool | undefined) => Object.entries(tool?.declares?.resources ?? {});

const typesWithRole = (wanted: (typeof NODE_ROLES)[number]) =>
  Object.values(TOOLS)
    .flatMap(resourcesOf)
    .flatMap(([type, { role }]) => (role === wanted ? (type as ResourceType) : []));

/** In order of precedence for a table that several nodes name: the one that builds it comes first. */
export const RESOURCE_TYPES = NODE_ROLES.flatMap(typesWithRole);
export const DASHBOARD_TYPES = typesWithRole("dashboard");

export const declaresDashboards = (sourceType: string): boolean =>
  resourcesOf(toolNamed(sourceType)).some(([, { role }]) => role === "dashboard");

/** What a crawl of this type of source counts. A tool lists no tables: it declares them, and dashboards. */
export const countedBy = (sourceType: string | undefined): string =>
  toolNamed(sourceType)?.declares ? "declared asset" : "table";
