// When two spellings are one column. PostgreSQL can hold `"Total"` beside `total`, and BigQuery cannot.

import { HeliosError } from "#catalog/util/errors.ts";
import { someOf } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import type { Asset } from "./asset.ts";
import { systemOf } from "./systems.ts";

interface Named {
  path: string;
}

const foldCase = (path: string) => path.toLowerCase();
const loosely = (path: string) => path.normalize().trim().toLowerCase();

/** Gives the key under which something is stored about a column: its path, in lower case where the system ignores case. */
export function columnKeyIn(namespace: string): (path: string) => string {
  return systemOf(namespace).columnsMindCase ? (path) => path : foldCase;
}

/**
 * Gives the columns that a name may mean: the one that is spelled just so, or else those that differ from it in
 * case, outer spaces or Unicode form. Lower case comes first, as that is how SQL reads a name without quotes.
 */
export function columnFinder<C extends Named>(columns: readonly C[]): (name: string) => C[] {
  const exact = new Map(columns.map((column) => [column.path, column]));
  let alike: Map<string, C[]> | undefined;
  return (name) => {
    const column = exact.get(name);
    if (column) return [column];
    alike ??= groupBy(columns.map((it) => [loosely(it.path), it] as const));
    return (alike.get(loosely(name)) ?? []).toSorted((a, b) => (a.path < b.path ? 1 : -1));
  };
}

/** The former path of each column that has only changed its case, by its new path. */
export function respellings(before: readonly Named[], after: readonly Named[]): Map<string, string> {
  const onlyIn = (these: readonly Named[], others: readonly Named[]) => {
    const shared = new Set(others.map(({ path }) => path));
    return groupBy(these.flatMap(({ path }) => (shared.has(path) ? [] : [[foldCase(path), path] as const])));
  };
  const gone = onlyIn(before, after);
  const pairs = new Map<string, string>();
  for (const [key, [path, rival]] of onlyIn(after, before)) {
    const [former, formerRival] = gone.get(key) ?? [];
    if (path && former && !rival && !formerRival) pairs.set(path, former);
  }
  return pairs;
}

/** The paths above a nested column: `a` and `a.b` for `a.b.c`. */
export function ancestorsOf(path: string): string[] {
  const ancestors = [];
  for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1))
    ancestors.push(path.slice(0, dot));
  return ancestors;
}

/** The one column that a person means by `path`. `find` is a `columnFinder` of the asset's columns. */
export function findColumn<C extends { path: string }>(
  asset: Asset,
  find: (name: string) => C[],
  path: string,
): C {
  const [column, ...others] = find(path);
  if (!column) throw new HeliosError("invalid", `${asset.name} has no column named "${path}".`);
  if (others.length === 0) return column;
  const spellings = someOf([column, ...others].map((it) => `"${it.path}"`));
  throw new HeliosError("invalid", `In ${asset.name}, "${path}" could mean ${spellings}. Spell it exactly.`);
}
