// Works out which person, pipeline or dashboard is behind a job.

import { READER_KINDS, type Reader, TRIGGERS } from "#catalog/model/job-pattern.ts";
import type { Job } from "#catalog/model/jobs.ts";
import { isGoogleServiceAccount } from "#catalog/model/names.ts";
import type { UsageSettings } from "#catalog/model/settings/usage.ts";
import { TOOLS, toolOfAccount } from "#catalog/model/tools/registry.ts";
import type { JobMarks, ReaderMatch, Tool } from "#catalog/model/tools/tool.ts";

type Signature = ReaderMatch & Pick<Reader, "tool">;

const MARKS = Object.values<Tool>(TOOLS).flatMap(({ title, marks }) => (marks ? { ...marks, title } : []));

/** A team may have a label of the same name. */
const HELIOS_PARTS = new Set<string | undefined>(["crawler", "cleanup"]);

/** In a job's id. It is tried after the tools' words, so that a pipeline's name cannot make its reads a refresh. */
const REFRESH_WORD = "materialized_view_refresh";

/** The labels and job-id words that `readerOf` looks at. Nothing else of either needs to be fetched or exported. */
export function readerHints(settings: UsageSettings) {
  return {
    labels: ["helios", ...MARKS.flatMap(({ labels }) => labels), ...Object.keys(settings.labels)],
    idWords: [...MARKS.flatMap(({ byId }) => byId?.word ?? []), REFRESH_WORD],
  };
}

/** Tools sign a query in a comment at its very start or end. */
const SIGNATURE_LENGTH = 1000;
const REFRESH_CALL = /^\s*CALL\s+BQ\.REFRESH_MATERIALIZED_VIEW\s*\([^;]*\)[\s;]*$/i;

export function readerOf(job: Job, settings: UsageSettings): Reader {
  const {
    kind,
    tool,
    origin = "",
    trigger = "unknown",
  } = signatureOf(job, settings) ?? unsigned(job.account);
  return { account: job.account, kind, tool, origin, trigger };
}

/**
 * An export strips comments from SQL, so these labels carry the tool's signature instead. No real BigQuery label
 * contains a colon.
 */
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
  return { kind: toolOfAccount(account) ? "dashboard" : "pipeline", tool: "" };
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
    firstSigned(({ byLabels }) => byLabels?.(labels, ends)) ??
    firstSigned(({ byId }) => (byId && id.includes(byId.word) ? byId : undefined)) ??
    (id.includes(REFRESH_WORD) ? { kind: "refresh", tool: "BigQuery", trigger: "schedule" } : undefined) ??
    firstSigned(({ byComment }) => byComment?.(ends))
  );
}

function firstSigned(read: (marks: JobMarks) => ReaderMatch | undefined): Signature | undefined {
  for (const marks of MARKS) {
    const sign = read(marks);
    if (sign) return { ...sign, tool: marks.title };
  }
  return undefined;
}
