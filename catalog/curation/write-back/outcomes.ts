// How a write went, in the words that the portal and the command line share.
import { countOf, formatNumber } from "../../model/format.ts";
import type { WriteResult } from "../../model/write-back.ts";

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
