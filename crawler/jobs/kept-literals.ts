// `usage.keepLiteralsFor`: a pipeline's SQL is code, so lineage may show it with its literals.
import { hash as digest } from "node:crypto";
import type { Job } from "#catalog/model/jobs.ts";
import type { UsageSettings } from "#catalog/model/settings/usage.ts";
import type { Stage } from "#catalog/usage";
import { redactSql } from "../sql/redact.ts";

/** The job's SQL without its comments only, if its account is one of those named. */
export function sqlWithLiterals(
  { account, sql }: Job,
  { keepLiteralsFor }: UsageSettings,
): string | undefined {
  return sql !== undefined && keepLiteralsFor.includes(account.toLowerCase())
    ? redactSql(sql, "bigquery", { keepsLiterals: true })
    : undefined;
}

/** Jobs of one shape share a plan, whoever ran them. One whose literals are kept gets a copy that holds them. */
export function planWithLiterals(stage: Stage, planId: number, job: Job, settings: UsageSettings): number {
  const withLiterals = sqlWithLiterals(job, settings);
  if (withLiterals === undefined) return planId;
  return stage.plans.idOf(digest("sha1", `${planId} ${withLiterals}`, "base64url"), () => {
    const plan = stage.plans.get(planId);
    const steps = plan.steps.map((step) => (step.query && step.target ? { ...step, withLiterals } : step));
    return { ...plan, steps };
  });
}
