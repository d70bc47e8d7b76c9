import type { Problem } from "#catalog/model/crawl.ts";
import { fullName, type Ref, type TableRef } from "#catalog/model/names.ts";
import type { BigQueryFailure } from "./api/errors.ts";
import { billingProjectOf, type Settings } from "./settings.ts";

const NAMES_SHOWN = 3;

/** The subject of a problem that ends a scan. */
export const WHOLE_WAREHOUSE = "BigQuery";

export const NO_DATASETS =
  "No dataset is visible. If the project has some, grant roles/bigquery.metadataViewer on it.";

export function explainFailure(failure: BigQueryFailure): string {
  const advice =
    failure.kind === "denied" ? " Grant roles/bigquery.metadataViewer on it, or exclude it." : "";
  return failure.message + advice;
}

/** Says what would make a query about a project work, if the failure tells. `role` is what its view takes. */
export function adviceOnQuery(failure: BigQueryFailure, settings: Settings, project: string, role: string) {
  if (failure.kind === "over-cap") return "Raise maxBytesBilled.";
  if (failure.message.includes("jobs.create"))
    return `Grant roles/bigquery.jobUser on ${billingProjectOf(settings, project)}.`;
  return failure.kind === "denied" ? `Grant ${role}.` : undefined;
}

/** A dataset or table that was listed and then not found may be back soon, so the next listing decides. */
export function problemWith(ref: Ref, failure: BigQueryFailure): Problem {
  const subject = fullName(ref);
  return failure.kind === "not-found"
    ? { subject, message: "It was listed, but gone when asked for. The next crawl settles it.", notice: true }
    : { subject, message: explainFailure(failure) };
}

/** Gathers the tables of a dataset that failed in the same way into one problem. */
export class TableProblems {
  private readonly groups = new Map<
    string,
    { first: Problem; dataset: string; names: string[]; size: number }
  >();

  add(ref: TableRef, failure: BigQueryFailure): void {
    const dataset = fullName({ ...ref, table: undefined });
    const key = `${dataset} ${failure.kind}`;
    const group = this.groups.get(key) ?? { first: problemWith(ref, failure), dataset, names: [], size: 0 };
    this.groups.set(key, group);
    if (group.size++ < NAMES_SHOWN) group.names.push(ref.table);
  }

  all(): Problem[] {
    return [...this.groups.values()].map(({ first, dataset, names, size }) => {
      if (size === 1) return first;
      const message = `${size} tables could not be read, among them ${names.join(", ")}. The first: ${first.message}`;
      return { ...first, subject: dataset, message };
    });
  }
}
