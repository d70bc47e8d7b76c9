import { Badge, type Tone, Working } from "#app/ui/index.ts";
import type { SourceStatus } from "#catalog/sources";
import type { CrawlRun } from "#catalog/store";
import { countOf, formatNumber } from "#catalog/util/format.ts";

export function CrawlProgress({ source: { lastRun } }: { source: SourceStatus }) {
  const run = lastRun?.outcome === "running" ? lastRun : undefined;
  return <Working>{run?.activity ?? "Starting a crawl"}…</Working>;
}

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

export function ProblemList({ run: { problems, problemCount }, open }: { run: CrawlRun; open?: boolean }) {
  if (problemCount === 0) return null;
  const onlyNotices = problems.length > 0 && problems.every(({ notice }) => notice);
  return (
    <details open={open && !onlyNotices} className="text-[13px]">
      <summary className={onlyNotices ? "text-muted" : "text-warn"}>
        {countOf(problemCount, onlyNotices ? "note" : "problem")}
      </summary>
      <ul className="wrap-anywhere mt-1 space-y-1.5">
        {problems.map(({ subject, message }) => (
          <li key={subject + message}>
            <span className="font-medium font-mono text-xs">{subject}</span>{" "}
            <span className="text-muted">{message}</span>
          </li>
        ))}
        {problemCount > problems.length && (
          <li className="text-muted">{formatNumber(problemCount - problems.length)} not shown.</li>
        )}
      </ul>
    </details>
  );
}
