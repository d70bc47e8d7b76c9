// The tools that build and test tables.
import { knownByJobs, type ReaderMatch, type Tool } from "./tool.ts";

const DBT_COMMENT =
  /^\s*\/\* ?(\{[^\n]*"app": ?"dbt"[^\n]*\}) ?\*\/|\/\* ?(\{[^\n]*"app": ?"dbt"[^\n]*\}) ?\*\/[\s;]*$/;
const DBT_NODE = /"node_id": ?"((\w+)\.[\w.-]{1,200})"/;

export const dbt = {
  title: "dbt",
  hasSource: true,
  reportsRuns: true,
  declares: {
    resources: {
      model: { title: "model", role: "maker" },
      snapshot: { title: "snapshot", role: "maker" },
      seed: { title: "seed", role: "maker" },
      source: { title: "source", role: "input" },
      exposure: { title: "exposure", role: "dashboard" },
      metric: { title: "metric", role: "metric" },
    },
    projectTitle: "Project",
    codeTitle: "Code in dbt",
    // An exposure is declared in dbt, but lives elsewhere.
    opensNodes: false,
    hasGlobalKeys: true,
  },
  marks: {
    labels: ["app", "dbt_invocation_id", "node_id"],
    byLabels(labels, text): ReaderMatch | undefined {
      const comment = text.includes('"dbt"') ? DBT_COMMENT.exec(text)?.[0] : undefined;
      if (!comment && labels.app !== "dbt" && labels.dbt_invocation_id === undefined) return undefined;
      const [, origin = labels.node_id, type = labels.node_id?.split("_", 1)[0]] =
        DBT_NODE.exec(comment ?? "") ?? [];
      // A test's name holds its arguments, such as the accepted values. A source is queried only for its freshness.
      const isTest = type === "test" || type === "unit_test" || type === "source";
      return isTest ? { kind: "test" } : { kind: "pipeline", origin };
    },
  },
} satisfies Tool;

export const dagster = {
  title: "Dagster",
  hasSource: true,
  reportsRuns: true,
  declares: {
    resources: { asset: { title: "asset", role: "maker" } },
    projectTitle: "Code location",
    codeTitle: "Code in Dagster",
    opensNodes: true,
    hasGlobalKeys: false,
  },
  marks: null,
} satisfies Tool;

const REPORTS = { reportsRuns: true, declares: null, marks: null } as const;

export const greatExpectations = { ...REPORTS, title: "Great Expectations", hasSource: true } satisfies Tool;

/** Its events are posted to the API. */
export const openlineage = { ...REPORTS, title: "OpenLineage", hasSource: false } satisfies Tool;

// Google documents this label for billing records only. A scan whose job lacks it counts as use.
export const dataplex = knownByJobs("Dataplex", {
  labels: ["goog-dataplex-datascan-id"],
  byLabels: (labels) => (labels["goog-dataplex-datascan-id"] === undefined ? undefined : { kind: "test" }),
});

const SCHEDULED: ReaderMatch = { kind: "pipeline", trigger: "schedule" };

export const scheduledQuery = knownByJobs("Scheduled query", {
  labels: ["data_source_id"],
  byLabels: (labels) => (labels.data_source_id === "scheduled_query" ? SCHEDULED : undefined),
  byId: { ...SCHEDULED, word: "scheduled_query_" },
});

const orchestrator = (title: string, label: string, word: string) =>
  knownByJobs(title, {
    labels: [label],
    byLabels: (labels) => (labels[label] ? { kind: "pipeline", origin: labels[label] } : undefined),
    byId: { kind: "pipeline", word },
  });

export const airflow = orchestrator("Airflow", "airflow-dag", "airflow_");
export const dataform = orchestrator("Dataform", "dataform_repository_id", "dataform-");
