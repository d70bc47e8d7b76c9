import type { Column } from "#catalog/model/facts.ts";
import { groupBy } from "#catalog/model/group-by.ts";
import { ANY_KEY } from "../upstream/nested-columns.ts";

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf(".")));
const isEntry = (path: string) => path.split(".").at(-1) === ANY_KEY;

/** Adds the other columns that `leading` lacks, each under its parent. Nothing but `*` goes under a map. */
export function mergeColumns(leading: Column[], others: Column[]): Column[] {
  const merged = new Map(leading.map((column) => [column.path, column]));
  for (const column of others) {
    const parent = merged.get(parentOf(column.path));
    const fits = parent
      ? parent.type.includes(isEntry(column.path) ? "map" : "object")
      : parentOf(column.path) === "";
    if (fits && !merged.has(column.path)) merged.set(column.path, column);
  }
  const placeOf = ({ path }: Column) => (merged.has(parentOf(path)) ? parentOf(path) : undefined);
  const children = groupBy([...merged.values()].map((column) => [placeOf(column), column] as const));
  const below = (path?: string): Column[] =>
    (children.get(path) ?? []).flatMap((it) => [it, ...below(it.path)]);
  return below();
}

/**
 * A sample that lacks a known field or type does not show that it is gone, and a change would raise alerts.
 * So a field stays unless the server finds it in no document, and a type unless a new one appears.
 */
export async function withUnsampled(
  sampled: Column[],
  known: Column[],
  mayExist: (path: string) => Promise<boolean>,
): Promise<Column[]> {
  const before = new Map(known.map((column) => [column.path, column]));
  const steady = sampled.map((column) => {
    const old = before.get(column.path);
    const types = column.type.split(" | ");
    const saysLess = old && types.every((type) => ["null", "any", ...old.type.split(" | ")].includes(type));
    const keepsMode = column.type === "null" && old?.mode === "repeated";
    return saysLess ? { ...column, type: old.type, mode: keepsMode ? old.mode : column.mode } : column;
  });

  const seen = new Set(sampled.map(({ path }) => path));
  const unseen: Column[] = [];
  for (const { path, type, mode } of mergeColumns(steady, known)) {
    if (seen.has(path)) continue;
    if (path.split(".").includes(ANY_KEY) || (await mayExist(path)))
      unseen.push({ path, type, mode: mode === "repeated" ? mode : undefined });
  }
  return mergeColumns(steady, unseen);
}
