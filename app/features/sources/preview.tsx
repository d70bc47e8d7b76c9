import { SearchX } from "lucide-react";
import { Banner, EmptyState } from "#app/ui/index.ts";
import type { SourcePreview } from "#catalog/sources";
import { countOf, formatNumber } from "#catalog/util/format.ts";

const wordsFor = (kind: string) => kind.replace("-", " ");

/** "5 tables and 1 view" */
function countKinds(found: SourcePreview["found"]): string {
  const kinds = [...new Set(found.map(({ kind }) => kind))];
  const counts = kinds.map((kind) =>
    countOf(found.filter((item) => item.kind === kind).length, wordsFor(kind)),
  );
  return new Intl.ListFormat("en").format(counts);
}

export function Preview({ preview: { found, truncated, problems } }: { preview: SourcePreview }) {
  return (
    <div className="space-y-3">
      {problems.map(({ subject, message, notice }) => (
        <Banner key={subject + message} tone={notice ? "info" : "warn"} title={subject}>
          {message}
        </Banner>
      ))}
      {found.length === 0 ? (
        <EmptyState
          icon={SearchX}
          title={truncated ? "Nothing was listed in time" : "No tables or models to show"}
        >
          {truncated
            ? "A large source can take longer than a preview waits. Its crawl has no such limit."
            : "If you expected some, go back and check the patterns and the account's permissions."}
        </EmptyState>
      ) : (
        <>
          <p role="status" className="font-medium">
            {truncated
              ? `The first ${formatNumber(found.length)}. The crawl reads the rest.`
              : `Found ${countKinds(found)}.`}
          </p>
          <ul
            aria-label="What was found"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
            tabIndex={0}
            className="max-h-96 divide-y overflow-auto rounded-lg border text-[13px]"
          >
            {found.map(({ name, kind, columnCount }, position) => (
              <li
                // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat, and the list never changes
                key={position}
                className="flex flex-wrap items-baseline justify-between gap-x-4 px-3 py-1.5"
              >
                <span className="wrap-anywhere font-mono text-xs">{name}</span>
                <span className="text-muted text-xs tabular-nums">
                  {wordsFor(kind)}
                  {columnCount > 0 && ` · ${countOf(columnCount, "column")}`}
                </span>
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
