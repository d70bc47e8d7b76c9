import { formatInstant, formatRelative } from "#catalog/model/format.ts";

/** Relative, with the exact value on hover. */
export function Time({ at }: { at: number | null | undefined }) {
  if (at === null || at === undefined) return <Unknown />;
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={formatInstant(at)}
      className="whitespace-nowrap"
      suppressHydrationWarning
    >
      {formatRelative(at, Date.now())}
    </time>
  );
}

export function Unknown() {
  return <span className="text-muted">–</span>;
}
