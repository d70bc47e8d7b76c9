import { Badge, type Tone } from "#app/ui/badge.tsx";
import type { CrawlRun } from "#catalog/store";

const OUTCOMES: Record<CrawlRun["outcome"], { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "info" },
  complete: { label: "Complete", tone: "good" },
  partial: { label: "Partial", tone: "warn" },
  held: { label: "Needs confirmation", tone: "warn" },
  failed: { label: "Failed", tone: "bad" },
  interrupted: { label: "Interrupted", tone: "neutral" },
};

export function OutcomeBadge({ outcome }: Pick<CrawlRun, "outcome">) {
  return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>;
}
