import clsx from "clsx";
import { Badge, type Tone } from "#app/ui/index.ts";
import { type Failure, titleOfError } from "#catalog/model/failure.ts";
import type { RunOutcome, TestOutcome } from "#catalog/model/health.ts";
import { formatInstant } from "#catalog/util/format.ts";

type Outcome = TestOutcome | RunOutcome;

// Failures stand taller, so that they show without their colour.
const GOOD = { tone: "good", mark: "h-2.5 bg-good" } as const;
const BAD = { tone: "bad", mark: "h-4 bg-bad" } as const;
const NEUTRAL = { tone: "neutral", mark: "h-1.5 bg-line-strong" } as const;

const OUTCOMES: Record<Outcome, { label: string; tone: Tone; mark: string }> = {
  passed: { label: "Passed", ...GOOD },
  succeeded: { label: "Succeeded", ...GOOD },
  warned: { label: "Warned", tone: "warn", mark: "h-3.5 bg-sun" },
  failed: { label: "Failed", ...BAD },
  errored: { label: "Could not run", ...BAD },
  skipped: { label: "Skipped", ...NEUTRAL },
  aborted: { label: "Aborted", ...NEUTRAL },
  running: { label: "Running", tone: "info", mark: "h-2.5 bg-info" },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>;
}

/** Why a run failed, and where the tool says more. */
export function FailureLine({ failure }: { failure: Failure | null }) {
  if (!failure?.error && !failure?.runId) return null;
  const { error, runId, url } = failure;
  const run = runId && <span className="font-mono">{runId}</span>;
  return (
    <p className="wrap-anywhere text-muted text-xs">
      {error && <span className="font-medium text-ink">{titleOfError(error)}. </span>}
      {run && "Run "}
      {url ? (
        <a href={url} target="_blank" rel="noreferrer" className="link">
          {run}
        </a>
      ) : (
        run
      )}
    </p>
  );
}

/** Takes the newest first, and draws it last. */
export function HistoryStrip({ entries }: { entries: { at: number; outcome: Outcome; runId?: string }[] }) {
  const failures = entries.filter(({ outcome }) => OUTCOMES[outcome].tone === "bad").length;
  return (
    <span
      role="img"
      aria-label={`${failures} of the last ${entries.length} failed`}
      className="flex h-5 w-fit items-end gap-0.5 pb-0.5"
    >
      {entries.toReversed().map(({ at, outcome, runId }) => (
        <span
          key={runId ?? `${at} ${outcome}`}
          title={`${formatInstant(at)}: ${OUTCOMES[outcome].label}`}
          className={clsx("w-1 shrink-0 rounded-[1px] sm:w-1.5", OUTCOMES[outcome].mark)}
        />
      ))}
    </span>
  );
}
