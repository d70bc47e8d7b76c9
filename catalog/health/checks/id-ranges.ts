import type { Catalog } from "#catalog/store";

const ROWS_AT_ONCE = 2_000;

/** Splits a table for `between :from and :to`, so that no query holds up the portal. */
export function* idRanges({ db }: Catalog, table: string): Generator<{ from: number; to: number }> {
  const last = db.$prepare<[], number | null>(`select max(id) from ${table}`).pluck().get() ?? 0;
  for (let from = 1; from <= last; from += ROWS_AT_ONCE) yield { from, to: from + ROWS_AT_ONCE - 1 };
}
