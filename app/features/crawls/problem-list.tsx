import type { CrawlRun } from "#catalog/store";
import { countOf, formatNumber } from "#catalog/util/format.ts";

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
