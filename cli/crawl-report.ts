import { countedBy } from "#catalog/model/tools/registry.ts";
import type { CrawlRun } from "#catalog/store";
import { countOf, formatBytes, formatDuration, formatNumber } from "#catalog/util/format.ts";
import { printable } from "./output.ts";

const PROBLEMS_PRINTED = 20;

export function describeRun(run: CrawlRun, sourceType: string | undefined): string[] {
  if (run.trigger === "removal")
    return [`${run.source}: ${run.outcome === "complete" ? "retired" : run.outcome}.`];
  const details = [
    run.added > 0 && `${formatNumber(run.added)} new`,
    run.changed > 0 && `${formatNumber(run.changed)} changed`,
    run.missing > 0 && `${formatNumber(run.missing)} missing`,
    run.unreachable > 0 && `${formatNumber(run.unreachable)} unreachable`,
    run.apiCalls > 0 && countOf(run.apiCalls, "API call"),
    run.retries > 0 && countOf(run.retries, "retry", "retries"),
    run.bytesBilled > 0 && `${formatBytes(run.bytesBilled)} billed`,
  ].filter(Boolean);
  const duration = formatDuration((run.endedAt ?? run.startedAt) - run.startedAt);
  return [
    `${run.source}: ${run.outcome} in ${duration}. ${[countOf(run.tables, countedBy(sourceType)), ...details].join(", ")}.`,
  ];
}

export function describeProblems(run: CrawlRun): string[] {
  const lines = run.problems
    .slice(0, PROBLEMS_PRINTED)
    .map(({ subject, message, notice }) => `  ${notice ? "Note" : "Problem"}: ${subject}: ${message}`);
  if (run.problemCount > lines.length)
    lines.push(`  …and ${formatNumber(run.problemCount - lines.length)} more.`);
  const confirm = `helios crawl ${JSON.stringify(run.source)} --confirm-missing`;
  if (run.held > 0 && run.trigger === "removal") lines.push(`  To retire it, run: ${confirm}`);
  else if (run.held > 0) {
    lines.push(
      `  ${countOf(run.held, "asset")} would go missing, over half of this source, so none was marked.`,
      `  If they really are gone, run: ${confirm}`,
    );
  }
  return lines;
}

const PLAIN_INTERVAL_MS = 5_000;

/** One line that updates in a terminal; elsewhere a line for each step, and now and then within it. */
export function progressPrinter(): (run: CrawlRun) => void {
  let last = { step: "", at: 0 };
  return (run) => {
    const line = run.activity ? printable(`${run.source}: ${run.activity}…`) : "";
    if (process.stderr.isTTY) return void process.stderr.write(`\r\x1b[K${line}`);
    const step = run.activity?.split(":")[0];
    if (!step || (step === last.step && Date.now() - last.at < PLAIN_INTERVAL_MS)) return;
    last = { step, at: Date.now() };
    console.error(line);
  };
}
