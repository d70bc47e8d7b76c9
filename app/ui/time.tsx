import { formatInstant, formatRelative } from "#catalog/util/format.ts";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";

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

const longDay = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** `15 February 2027`, from a time or an ISO day. */
export const formatDay = (day: string | number): string => longDay.format(new Date(day));

/** Like `Time`, for what is known only to the day. */
export function Day({ day }: { day: string }) {
  const [then, today] = [startOfDay(day), startOfDay(dayOf(Date.now()))];
  return (
    <time dateTime={day} title={formatDay(day)} className="whitespace-nowrap" suppressHydrationWarning>
      {then === today ? "today" : then === today - DAY ? "yesterday" : formatRelative(then, today)}
    </time>
  );
}

export function Unknown() {
  return <span className="text-muted">–</span>;
}
