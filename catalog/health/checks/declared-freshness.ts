import type { TestOutcome } from "#catalog/model/health.ts";
import type { Catalog } from "#catalog/store";
import { formatDuration, formatInstant } from "#catalog/util/format.ts";
import { preparedFor } from "#db/queries.ts";
import {
  type AlertTarget,
  alertNameOf,
  type HealthFinding,
  ignoredBefore,
  targetsOfName,
} from "./finding.ts";

interface Limit {
  warnAfter: number | null;
  errorAfter: number | null;
}

interface ToolCheck {
  at: number;
  loadedAt: number | null;
  outcome: TestOutcome;
  failure: string | null;
}

const statements = preparedFor((db) => ({
  limit: db.$prepare<[node: number], Limit>(`
    select min(warn_after) as warnAfter, min(error_after) as errorAfter
    from lineage_nodes cross join freshness_limits using (name_id) where node = ? group by node`),
  latestChecks: db.$prepare<[since: number], ToolCheck & { nameId: number }>(`
    select name_id as nameId, max(at) as at, loaded_at as loadedAt, outcome, failure from freshness_results
    where at >= ? and outcome <> 'skipped' group by name_id order by 2`),
}));

export const limitOf = ({ db }: Catalog, node: number): Limit | undefined => statements(db).limit.get(node);

/** By node, what a tool last found on looking at the rows themselves. */
export function latestToolChecks(catalog: Catalog): Map<number, ToolCheck & { subject: AlertTarget }> {
  const { db } = catalog;
  const checks = statements(db).latestChecks.all(ignoredBefore(catalog));
  return new Map(
    checks.flatMap(({ nameId, ...check }) =>
      targetsOfName(db)
        .all(nameId)
        .map((subject) => [subject.node, { ...check, subject }]),
    ),
  );
}

export const stale = (subject: AlertTarget) => ({
  key: `${subject.node}`,
  subject,
  title: `${alertNameOf(subject)} is stale`,
});

export function judgeToolCheck({
  subject,
  outcome,
  at,
  loadedAt,
  failure,
}: ToolCheck & { subject: AlertTarget }): HealthFinding | undefined {
  if (outcome === "passed") return undefined;
  if (outcome === "errored") {
    const title = `The freshness of ${alertNameOf(subject)} could not be checked`;
    return {
      ...stale(subject),
      title,
      severity: "amber",
      detail: `The check of ${formatInstant(at)} ended in an error.`,
      since: at,
      failure,
    };
  }
  const age = loadedAt === null ? "too old" : `${formatDuration(at - loadedAt)} old`;
  return {
    ...stale(subject),
    severity: outcome === "failed" ? "red" : "amber",
    detail: `Its newest row was ${age} when it was checked at ${formatInstant(at)}.`,
    since: at,
    failure,
  };
}

export function judgeLimit(
  subject: AlertTarget,
  limit: Limit,
  lastWrite: number,
  asOf: number,
): HealthFinding | undefined {
  const passed = [limit.warnAfter, limit.errorAfter].filter(
    (age): age is number => age !== null && asOf - lastWrite > age,
  );
  if (passed.length === 0) return undefined;
  return {
    ...stale(subject),
    severity: limit.errorAfter !== null && passed.includes(limit.errorAfter) ? "red" : "amber",
    detail: `It last changed at ${formatInstant(lastWrite)}, and its declared limit is ${formatDuration(Math.max(...passed))}.`,
    since: lastWrite + Math.min(...passed),
  };
}
