// Tells who is behind a job. Labels and comments are free text, so only ids of a known form are taken from them.

import { READER_KINDS, type Reader, TRIGGERS } from "#catalog/model/job-pattern.ts";
import type { Job } from "#catalog/model/jobs.ts";
import { isGoogleServiceAccount } from "#catalog/model/names.ts";
import type { UsageSettings } from "#catalog/model/settings/usage.ts";

type Signature = Pick<Reader, "kind" | "tool"> & Partial<Pick<Reader, "origin" | "trigger">>;

const LABELS = [
  "helios",
  "app",
  "dbt_invocation_id",
  "node_id",
  "airflow-dag",
  "dataform_repository_id",
  "data_source_id",
  "goog-dataplex-datascan-id",
  "looker-context-instance_slug",
  "requestor",
  "looker_studio_report_id",
  "sheets_trigger",
] as const;
type Labels = Partial<Record<(typeof LABELS)[number], string>>;

/** A team may have a label of the same name. */
const HELIOS_PARTS = new Set<string | undefined>(["crawler", "cleanup"]);

/** The first that an id holds counts, so that a pipeline's name cannot make its reads a refresh. */
const ID_WORDS = {
  scheduled_query_: { kind: "pipeline", tool: "Scheduled query", trigger: "schedule" },
  airflow_: { kind: "pipeline", tool: "Airflow" },
  "dataform-": { kind: "pipeline", tool: "Dataform" },
  materialized_view_refresh: { kind: "refresh", tool: "BigQuery", trigger: "schedule" },
} satisfies Record<string, Signature>;

/** All that `readerOf` looks at besides the account and the text. */
export function tellingParts(settings: UsageSettings) {
  return { labels: [...LABELS, ...Object.keys(settings.labels)], idWords: Object.keys(ID_WORDS) };
}

/** Tools sign a query in a comment at its very start or end. */
const SIGNATURE_LENGTH = 1000;
const DBT_COMMENT =
  /^\s*\/\* ?(\{[^\n]*"app": ?"dbt"[^\n]*\}) ?\*\/|\/\* ?(\{[^\n]*"app": ?"dbt"[^\n]*\}) ?\*\/[\s;]*$/;
const DBT_NODE = /"node_id": ?"((\w+)\.[\w.-]{1,200})"/;
const TABLEAU_COMMENT = /\/\*[\s{]*"tableau-query-origins"([^*]*)\*\/[\s;]*$/;
const TABLEAU_WORKBOOK = /"workbook-luid": ?"([^"]*)"/;
const OTHER_COMMENTS: [RegExp, string][] = [
  [/^\s*-- Looker Query Context/, "Looker"],
  [/^\s*-- Metabase/, "Metabase"],
  [/^\s*\/\* (Username|query_id|Query ID): .*Query Hash: /, "Redash"],
];
const REFRESH_CALL = /^\s*CALL\s+BQ\.REFRESH_MATERIALIZED_VIEW\s*\([^;]*\)[\s;]*$/i;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const SHEETS_TRIGGERS = new Map<string, Reader["trigger"]>([
  ["schedule", "schedule"],
  ["user", "person"],
]);

const DASHBOARD_ACCOUNT = /^[^@]*(looker|tableau|metabase|power-?bi|superset|redash|lightdash|grafana)/;

export function readerOf(job: Job, settings: UsageSettings): Reader {
  const {
    kind,
    tool,
    origin = "",
    trigger = "unknown",
  } = signatureOf(job, settings) ?? unsigned(job.account);
  return { account: job.account, kind, tool, origin, trigger };
}

/** These carry a signature in an export, whose texts have lost their comments. BigQuery allows no label a colon. */
const SIGNED = {
  kind: "helios:kind",
  tool: "helios:tool",
  origin: "helios:origin",
  trigger: "helios:trigger",
};

/** Labels that give the same reader as a job's own labels and comments do, and say nothing else. */
export function cleanLabels(job: Job, settings: UsageSettings): Record<string, string> {
  const signature = signatureOf(job, settings);
  if (!signature) return {};
  const { kind, tool, origin = "", trigger = "unknown" } = signature;
  return { [SIGNED.kind]: kind, [SIGNED.tool]: tool, [SIGNED.origin]: origin, [SIGNED.trigger]: trigger };
}

function exported(labels: Job["labels"]): Signature | undefined {
  const kind = READER_KINDS.find((each) => each === labels[SIGNED.kind]);
  if (!kind) return undefined;
  const trigger = TRIGGERS.find((each) => each === labels[SIGNED.trigger]);
  return { kind, tool: labels[SIGNED.tool] ?? "", origin: labels[SIGNED.origin], trigger };
}

function unsigned(account: string): Signature {
  if (account !== "" && !isGoogleServiceAccount(account)) return { kind: "person", tool: "" };
  return { kind: DASHBOARD_ACCOUNT.test(account) ? "dashboard" : "pipeline", tool: "" };
}

function signatureOf({ id = "", labels, sql = "" }: Job, settings: UsageSettings): Signature | undefined {
  if (SIGNED.kind in labels) return exported(labels);
  if (HELIOS_PARTS.has(labels.helios)) return { kind: "helios", tool: "Helios" };
  if (sql.length <= SIGNATURE_LENGTH && REFRESH_CALL.test(sql)) return { kind: "refresh", tool: "BigQuery" };
  const own = Object.entries(settings.labels).find(([key]) => labels[key] !== undefined);
  if (own) return { kind: own[1], tool: own[0], origin: labels[own[0]] };

  const ends =
    sql.length > 2 * SIGNATURE_LENGTH
      ? `${sql.slice(0, SIGNATURE_LENGTH)}\n${sql.slice(-SIGNATURE_LENGTH)}`
      : sql;
  return (
    dbt(labels, ends) ??
    labelled(labels) ??
    Object.entries(ID_WORDS).find(([word]) => id.includes(word))?.[1] ??
    dashboardComment(ends)
  );
}

function dbt(labels: Labels, text: string): Signature | undefined {
  const comment = text.includes('"dbt"') ? DBT_COMMENT.exec(text)?.[0] : undefined;
  if (!comment && labels.app !== "dbt" && labels.dbt_invocation_id === undefined) return undefined;
  const [, origin = labels.node_id, type = labels.node_id?.split("_", 1)[0]] =
    DBT_NODE.exec(comment ?? "") ?? [];
  // A test's name holds its arguments, such as the accepted values. A source is queried only for its freshness.
  const isTest = type === "test" || type === "unit_test" || type === "source";
  return isTest ? { kind: "test", tool: "dbt" } : { kind: "pipeline", tool: "dbt", origin };
}

function labelled(labels: Labels): Signature | undefined {
  // Google documents this label for billing records only. A scan whose job lacks it counts as use.
  if (labels["goog-dataplex-datascan-id"] !== undefined) return { kind: "test", tool: "Dataplex" };
  if (labels["airflow-dag"]) return { kind: "pipeline", tool: "Airflow", origin: labels["airflow-dag"] };
  if (labels.dataform_repository_id) {
    return { kind: "pipeline", tool: "Dataform", origin: labels.dataform_repository_id };
  }
  if (labels.data_source_id === "scheduled_query") return ID_WORDS.scheduled_query_;
  if (labels.requestor === "looker_studio") {
    return { kind: "dashboard", tool: "Looker Studio", origin: uuid(labels.looker_studio_report_id) };
  }
  if (labels["looker-context-instance_slug"] !== undefined) return { kind: "dashboard", tool: "Looker" };
  if (labels.sheets_trigger === undefined) return undefined;
  const trigger = SHEETS_TRIGGERS.get(labels.sheets_trigger) ?? "unknown";
  return { kind: "dashboard", tool: "Connected Sheets", trigger };
}

function dashboardComment(text: string): Signature | undefined {
  const tags = TABLEAU_COMMENT.exec(text)?.[1];
  if (tags !== undefined) {
    const origin = uuid(TABLEAU_WORKBOOK.exec(tags)?.[1]);
    // A workbook's query that names no viewer is the server refreshing it.
    const trigger = tags.includes('"user-luid"') ? "person" : origin ? "schedule" : "unknown";
    return { kind: "dashboard", tool: "Tableau", origin, trigger };
  }
  const tool = OTHER_COMMENTS.find(([comment]) => comment.test(text))?.[1];
  return tool ? { kind: "dashboard", tool } : undefined;
}

const uuid = (text = "") => (UUID.test(text) ? text : undefined);
