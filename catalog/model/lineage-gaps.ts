// Why an answer about lineage or impact may be incomplete, in the words that every interface uses.

import { someOf } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";

export const GAPS = {
  unparsed: "Its SQL could not be parsed, so only the tables that it names are traced.",
  "no-sql": "Its source did not give its SQL, so its parents are unknown.",
  routine: "It calls a routine whose body Helios does not have, which may read other tables.",
  "dynamic-sql": "It puts SQL together as it runs, which may read other tables.",
  "unresolved-table": "It names a table without a dataset, which is taken to be its own.",
  untraced: "It is new or has changed, and the next crawl will trace it.",
  uncatalogued: "It is not in the catalog, so what it is made from is unknown.",
  columns: "Which columns it takes from its parents is not known in full.",
  "possible-reader": "Not all that it reads is known, so it may be downstream too.",
  uncompared: "The branch changes it, but its columns are unknown. Build it, and run dbt docs generate.",
  restricted: "The path crosses restricted data, so this answer is incomplete.",
  truncated: "There is more than one answer can hold. The farthest is left out.",
};

export interface LineageGap {
  reason: keyof typeof GAPS;
  /** The asset at which knowledge ends. Null for restricted data, and for a limit. */
  name: string | null;
  message: string;
}

export function lineageGap(reason: LineageGap["reason"], name: string | null = null): LineageGap {
  return { reason, name, message: GAPS[reason] };
}

/** A line for each reason but `truncated`, of which each interface says how to get the rest. */
export function describeGaps(gaps: LineageGap[]): string[] {
  const byReason = groupBy(gaps.map(({ reason, name }) => [reason, name]));
  byReason.delete("truncated");
  return [...byReason].map(([reason, names]) =>
    [someOf(names.filter((name) => name !== null)), GAPS[reason]].filter(Boolean).join(": "),
  );
}
