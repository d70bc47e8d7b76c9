// The company's dbt project, worked out from the tables that dbt writes. The faults in it are on purpose.
import { COMPANY, PEOPLE, PROJECTS, SHOWCASE } from "../company.ts";
import type { Field } from "../fields.ts";
import { DASHBOARDS, dashboardId } from "../jobs/dashboards.ts";
import { stableId } from "../random.ts";
import { type DemoTable, fullNameOf, quoted, type Warehouse } from "../warehouse.ts";

const PROJECT = COMPANY.dbtProject;

/** Its SQL names this parent outright, so dbt does not know of it. */
const HARD_CODED = { model: "mart_finance.budget_vs_actual", parent: "mart_finance.daily_revenue" };

/** Declared columns that the tables have outgrown. */
const OUTDATED_COLUMNS: Record<string, { name: string; description?: string; data_type?: string }[]> = {
  "core.dim_products": [{ name: "supplier_code", description: "The supplier's own code for the product." }],
  "core.fct_payments": [{ name: "amount", data_type: "float64" }],
};

const METRICS = [
  {
    name: "orders_placed",
    label: "Orders placed",
    agg: "count",
    expr: "order_id",
    table: "core.fct_orders",
    description: "Orders that customers have placed, whatever became of them.",
  },
  {
    name: "tickets_opened",
    label: "Tickets opened",
    agg: "count",
    expr: "ticket_id",
    table: "core.fct_tickets",
    description: "Requests that reached the help desk, on any channel.",
  },
];

const DAYS_BETWEEN_LOADS: Record<string, number> = { day: 1, week: 7, month: 31 };

const isModel = ({ writer }: DemoTable): boolean => writer?.startsWith("dbt") === true;

export const idOf = (table: DemoTable): string =>
  isModel(table)
    ? `model.${PROJECT}.${table.shortName}`
    : `source.${PROJECT}.${table.dataset.name}.${sourceName(table)}`;

const sourceName = ({ shortName }: DemoTable) => shortName.replace(/_\*$/, "");

/** In days. A table that is written once, or no longer, has no limit. */
export function freshnessOf({ writer, every, until }: DemoTable) {
  const days = DAYS_BETWEEN_LOADS[writer === "stream" ? "day" : String(every)];
  return days && !until ? { warn: days + 2, error: days * 2 + 3 } : undefined;
}

function entry(id: string, name: string, file: string, parents: string[] = []) {
  const resource_type = id.slice(0, id.indexOf("."));
  return {
    unique_id: id,
    resource_type,
    package_name: PROJECT,
    name,
    original_file_path: file,
    depends_on: { nodes: parents },
  };
}

const documented = (fields: Field[]) =>
  fields.flatMap(({ name, description }) => (description ? { name, description } : []));

const byName = <Column extends { name: string }>(columns: Column[]) =>
  Object.fromEntries(columns.map((column) => [column.name, column]));

function folderOf({ dataset, shortName }: DemoTable): string {
  if (dataset.name === "staging") return `staging/${shortName.replace(/^stg_|__.*/g, "")}`;
  return dataset.name.replace("mart_", "marts/");
}

export class Project {
  readonly models: DemoTable[];
  readonly sources: DemoTable[];

  constructor(private readonly warehouse: Warehouse) {
    this.models = warehouse.tables.filter(isModel);
    const isFedByOthers = ({ dataset, writer }: DemoTable) =>
      ["load", "script", "refresh"].includes(writer ?? "") &&
      this.models.some((model) => model.dataset === dataset);
    const read = new Set(this.models.flatMap((model) => this.parentsOf(model)));
    this.sources = warehouse.tables.filter(
      (table) =>
        !isModel(table) &&
        (read.has(table) || isFedByOthers(table) || fullNameOf(table) === SHOWCASE.failingLoad),
    );
  }

  private parentsOf(model: DemoTable): DemoTable[] {
    const isHardCoded = ({ name }: DemoTable) =>
      model.name === HARD_CODED.model && name === HARD_CODED.parent;
    return this.warehouse.tables.filter(
      (table) => model.query?.sql.includes(quoted(table)) && !isHardCoded(table),
    );
  }

  /** A model with a key has it tested. Staging and core models without one have their first column tested. */
  testsOf(model: DemoTable) {
    const isTested =
      model.key || (["staging", "core"].includes(model.dataset.name) && model.name !== "core.fct_budget");
    const column = model.key ?? model.fields[0]?.name;
    return (isTested ? [...(model.key ? ["unique"] : []), "not_null"] : []).map((type) => {
      const name = `${type}_${model.shortName}_${column}`;
      const id = `test.${PROJECT}.${name}.${stableId(name).slice(0, 10)}`;
      return {
        ...entry(id, name, `models/${folderOf(model)}/_models.yml`, [idOf(model)]),
        attached_node: idOf(model),
        column_name: column,
        test_metadata: { name: type },
      };
    });
  }

  private modelOf(table: DemoTable) {
    const parents = this.parentsOf(table);
    const sql = table.query?.sql ?? "";
    const reference = (parent: DemoTable) =>
      isModel(parent)
        ? `{{ ref('${parent.shortName}') }}`
        : `{{ source('${parent.dataset.name}', '${sourceName(parent)}') }}`;
    return {
      ...entry(
        idOf(table),
        table.shortName,
        `models/${folderOf(table)}/${table.shortName}.sql`,
        parents.map(idOf),
      ),
      database: table.dataset.project,
      schema: table.dataset.name,
      description: table.description,
      columns: byName([...documented(table.fields), ...(OUTDATED_COLUMNS[table.name] ?? [])]),
      config: {
        materialized: table.type ?? (table.writer === "dbt" ? "table" : "incremental"),
        meta: { owner: table.owner && [table.owner.email, table.owner.team] },
        tags: table.dataset.name === "mart_finance" ? ["monthly-close"] : [],
        partition_by: table.partitionBy && { field: table.partitionBy },
        cluster_by: table.clusterBy,
      },
      raw_code: parents.reduce((code, parent) => code.replaceAll(quoted(parent), reference(parent)), sql),
      compiled_code: sql,
    };
  }

  /** Merged, and not built yet. */
  private unbuiltModel() {
    const name = "referral_rewards";
    const orders = this.warehouse.table("core.fct_orders");
    const select = (from: string) =>
      `SELECT customer_id, COUNT(*) AS orders\nFROM ${from}\nGROUP BY customer_id`;
    return {
      ...entry(`model.${PROJECT}.${name}`, name, `models/marts/marketing/${name}.sql`, [idOf(orders)]),
      database: PROJECTS.analytics,
      schema: "mart_marketing",
      description: "What each customer has earned in the planned refer-a-friend scheme.",
      columns: byName([
        { name: "customer_id", data_type: "INT64" },
        { name: "orders", data_type: "INT64" },
      ]),
      config: { materialized: "table", meta: { owner: PEOPLE.oriole.email } },
      raw_code: select("{{ ref('fct_orders') }}"),
      compiled_code: select(quoted(orders)),
    };
  }

  private sourceOf(table: DemoTable) {
    const days = freshnessOf(table);
    return {
      ...entry(
        idOf(table),
        sourceName(table),
        `models/staging/${table.dataset.name.replace("raw_", "")}/_sources.yml`,
      ),
      database: table.dataset.project,
      schema: table.dataset.name,
      source_name: table.dataset.name,
      identifier: table.shortName,
      freshness: days && {
        warn_after: { count: days.warn, period: "day" },
        error_after: { count: days.error, period: "day" },
      },
    };
  }

  private exposures() {
    return DASHBOARDS.map(({ title, tool, owner, tiles }) => {
      const name = title.toLowerCase().replaceAll(" ", "_");
      const parents = tiles.map(([table]) => idOf(this.warehouse.table(table)));
      const measures = tiles.map(([, , measure]) => measure.replaceAll("_", " ").replace("mrr", "MRR"));
      return {
        ...entry(`exposure.${PROJECT}.${name}`, name, "models/_exposures.yml", parents),
        label: title,
        type: "dashboard",
        description: `Shows ${new Intl.ListFormat("en-GB").format(measures)}.`,
        owner: { name: owner.name, email: owner.email },
        url: `https://dashboards.example.com/${tool}/${dashboardId(title)}`,
        ...(tool === "tableau" && { config: { meta: { dashboard_id: dashboardId(title, "workbook") } } }),
      };
    });
  }

  private metrics() {
    return METRICS.map(({ name, label, description, agg, expr, table: tableName }) => {
      const table = this.warehouse.table(tableName);
      return {
        ...entry(`metric.${PROJECT}.${name}`, name, "models/_metrics.yml", [idOf(table)]),
        label,
        description,
        type: "simple",
        type_params: { metric_aggregation_params: { agg, expr } },
        config: { meta: { owner: table.owner?.email } },
      };
    });
  }

  collections() {
    const byId = (entries: { unique_id: string }[]) =>
      Object.fromEntries(entries.map((it) => [it.unique_id, it]));
    const models = this.models.flatMap((model) => [this.modelOf(model), ...this.testsOf(model)]);
    return {
      nodes: byId([...models, this.unbuiltModel()]),
      sources: byId(this.sources.map((table) => this.sourceOf(table))),
      exposures: byId(this.exposures()),
      metrics: byId(this.metrics()),
    };
  }
}
