// What the catalog asks of a source that may have descriptions written to it.

import { countOf, formatNumber } from "#catalog/util/format.ts";
import type { Ref } from "./names.ts";

// How a write went, in the words that the portal and the command line share.

export interface WriteOutcome {
  name: string;
  column: string | null;
  /** `held`: the preview said why it would not be tried. `stale`: the asset has changed since the preview. */
  outcome: WriteResult["outcome"] | "held" | "stale";
  detail: string | null;
}

export function whyNotWritten({ outcome, detail }: Pick<WriteOutcome, "outcome" | "detail">): string | null {
  if (outcome === "stale") return "It has changed since the preview. Look at it again.";
  if (outcome !== "conflict") return detail;
  return detail ? `The warehouse now says "${detail}"` : "Someone has cleared it in the warehouse.";
}

export function summarise(results: WriteOutcome[]) {
  const faults = results.flatMap((result) => {
    const why = whyNotWritten(result);
    return why ? `${[result.name, result.column].filter(Boolean).join(".")}: ${why}` : [];
  });
  const written = results.length - faults.length;
  const rest = faults.length > 0 ? `, ${formatNumber(faults.length)} not` : "";
  return { written, faults, headline: `${countOf(written, "description")} written${rest}.` };
}

export interface DescriptionChange {
  /** Null for the table or dataset itself. */
  column: string | null;
  /** What the source is believed to say. */
  before: string | null;
  after: string;
}

export interface WriteResult extends DescriptionChange {
  /** `unchanged`: the source already said `after`. `conflict`: it says neither that nor `before`. */
  outcome: "written" | "unchanged" | "conflict" | "failed";
  /** With a conflict, what the source says. With a failure, why. */
  detail?: string;
}

export interface WriteReport {
  /** One for each change. */
  results: WriteResult[];
  /** How the write moved the source's own modification time. */
  modified?: { from: number; to: number };
}

export interface DescriptionSession {
  /** Changes nothing but these descriptions. Throws a `HeliosError` if it could write none. */
  write(ref: Ref, changes: DescriptionChange[]): Promise<WriteReport>;
  close(): void;
}

export interface DescriptionWriter {
  /** Why the source cannot take this change, if it cannot. `kind` is the physical table's, or `dataset`. */
  objection(change: DescriptionChange, target: { kind: string; isLinked: boolean }): string | undefined;
  connect(): Promise<DescriptionSession>;
}

/** By source name: the sources whose settings allow writing. */
export type DescriptionWriters = ReadonlyMap<string, DescriptionWriter>;
