/**
 * The first of these that holds.
 * - `values`: it is built from the table, or has columns that are made from the column.
 * - `rows`: it joins, filters, groups or orders by the column, or is built from something that does.
 * - `mention`: its SQL needs the column to exist but takes nothing from it, as in `EXCEPT` or an unused CTE.
 * - `input`: it does not use the column, but is built from something that breaks without it.
 * - `possible`: which columns it uses is not known in full, or it is built from such a thing.
 */
export type Effect = "values" | "rows" | "mention" | "input" | "possible";

/** Why an asset is in the impact of a column. */
export const EFFECT_REASONS: Record<Effect, string> = {
  values: "has columns made from it",
  rows: "its rows depend on it",
  mention: "its SQL needs it, but takes nothing from it",
  input: "built from something that breaks",
  possible: "columns not traced",
};
