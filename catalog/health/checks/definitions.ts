import {
  breaking,
  compareWithWarehouse,
  crawledChanges,
  type Definition,
  definitionById,
  endsOf,
  latestCall,
  sentenceOf,
  whyUncrawled,
} from "#catalog/onboarding";
import type { Catalog } from "#catalog/store";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { definitions } from "#db/schema/onboarding.ts";
import { alertNameOf, type HealthFinding } from "./finding.ts";

const MAX_SENTENCES = 3;

function told(sentences: string[]): string {
  const rest = sentences.length - MAX_SENTENCES;
  return [...sentences.slice(0, MAX_SENTENCES), ...(rest > 0 ? [`And ${rest} more.`] : [])].join(" ");
}

function findingsOn(catalog: Catalog, definition: Definition): HealthFinding[] {
  const { source, destination } = endsOf(catalog, definition);
  const subject = { ...destination, node: destination.id };
  const findings: HealthFinding[] = [];
  // The key begins with the id, from which the alert's link is made.
  const add = (kind: string, severity: HealthFinding["severity"], title: string, sentences: string[]) => {
    if (sentences.length === 0) return;
    const alsoTellsOf = [source, definition.content.rawTable];
    const key = `${definition.id} ${kind}`;
    findings.push({
      key,
      subject,
      alsoTellsOf,
      severity,
      title,
      detail: told(sentences),
      since: catalog.now(),
    });
  };

  const call = latestCall(catalog, definition.id);
  // A single failed attempt is not worth an alert.
  const isUnheard = call?.problem && (call.status === "failed" || call.attempts > 2);
  add(
    "call",
    "amber",
    `The ingestion tool has not heard of ${alertNameOf(subject)}`,
    isUnheard ? [call.problem ?? ""] : [],
  );
  if (definition.retirement) return findings;

  const faults = breaking(crawledChanges(catalog, definition)).map(sentenceOf);
  add("schema", "red", `An incompatible change to ${source.name} breaks ${alertNameOf(subject)}`, faults);
  const uncrawled = whyUncrawled(catalog, definition);
  add(
    "uncrawled",
    "amber",
    `The flow to ${alertNameOf(subject)} is no longer watched`,
    uncrawled ? [uncrawled] : [],
  );
  const { hasArrived, gaps } = compareWithWarehouse(catalog, definition);
  const isGone = hasArrived && gaps.some(({ kind }) => kind === "absent");
  const messages = gaps.map(({ message }) => message);
  add(
    "gaps",
    isGone ? "red" : "amber",
    `${alertNameOf(subject)} differs from its source, ${source.name}`,
    messages,
  );
  return findings;
}

export async function checkDefinitions(catalog: Catalog): Promise<HealthFinding[]> {
  const findings: HealthFinding[] = [];
  await forEachPaced(catalog.db.select({ id: definitions.id }).from(definitions).all(), ({ id }) =>
    findings.push(...findingsOn(catalog, definitionById(catalog, id) as Definition)),
  );
  return findings;
}
