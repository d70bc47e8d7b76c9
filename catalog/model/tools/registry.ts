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
