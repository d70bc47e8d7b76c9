import { hopsThrough } from "#catalog/lineage";
import type { Parent } from "#catalog/model/derivation.ts";
import { type ColumnsRead, READ_ROUTES, type Read } from "#catalog/model/job-pattern.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import type { KnownTables } from "./known-tables.ts";

export const UNKNOWN_COLUMNS: ColumnsRead = { used: [], filtered: [], complete: false };

const union = (a: string[], b: string[]) => [...new Set([...a, ...b])].sort();

/** Merging only adds columns, so their numbers tell whether it added any. */
const extentOf = ({ route, unexplained, columns: { used, filtered, complete } }: Read) =>
  `${route} ${unexplained} ${used.length} ${filtered.length} ${complete}`;

/** The tables that a statement reads, each once. Adding a view also adds everything beneath it. */
export class ReadSet {
  /** Some view's definition does not tell all that it reads. */
  hasGap = false;
  private readonly byName = new Map<string, Read>();

  constructor(private readonly known: KnownTables) {}

  add(first: Read): void {
    const pending = [first];
    for (let read = pending.pop(); read; read = pending.pop()) {
      if (this.known.isAnonymous(read.table) || !this.merge(read)) continue;
      const view = this.known.viewDefinition(read.table);
      if (view && !view.isWhole) this.hasGap = true;
      for (const parent of view?.parents ?? []) {
        pending.push({
          table: parent.table,
          route: read.route === "guess" ? "guess" : "view",
          unexplained: read.unexplained,
          columns: columnsBeneath(read.columns, parent),
        });
      }
    }
  }

  /** Returns whether the read added anything. The walk through views stops when it does not. */
  merge(read: Read): boolean {
    const key = fullName(read.table);
    const before = this.byName.get(key);
    const { used, filtered, complete } = before?.columns ?? { ...UNKNOWN_COLUMNS, complete: true };
    const merged: Read = {
      table: read.table,
      route:
        before && READ_ROUTES.indexOf(before.route) < READ_ROUTES.indexOf(read.route)
          ? before.route
          : read.route,
      unexplained: read.unexplained || Boolean(before?.unexplained),
      columns: {
        used: union(used, read.columns.used),
        filtered: union(filtered, read.columns.filtered),
        complete: complete && read.columns.complete,
      },
    };
    this.byName.set(key, merged);
    return !before || extentOf(before) !== extentOf(merged);
  }

  all(): Read[] {
    return [...this.byName.values()];
  }
}

const hopsOf = new WeakMap<Parent, ReturnType<typeof hopsThrough>>();

/** The parent's columns that feed the columns read from a view. */
function columnsBeneath({ used, filtered, complete }: ColumnsRead, parent: Parent): ColumnsRead {
  const passagesOf = hopsOf.get(parent) ?? hopsThrough(parent.edges, "up");
  hopsOf.set(parent, passagesOf);
  const behind = (paths: string[]) => paths.flatMap(passagesOf).map(({ far }) => far);
  return {
    used: [...behind(used), ...parent.conditions, ...(parent.mentions ?? [])],
    filtered: behind(filtered),
    complete: complete && parent.complete,
  };
}

/** Returns a function that says whether, and how, these reads explain a table that the log lists. */
export function explainerFor(reads: Read[]): (table: TableRef) => "named" | "other-case" | undefined {
  const names = reads.map(({ table }) => fullName(table));
  const [exact, folded] = [new Set(names), new Set(names.map((name) => name.toLowerCase()))];
  const prefixes = names.filter((name) => name.endsWith("*")).map((name) => name.slice(0, -1));
  return (table) => {
    const name = fullName(table);
    if (exact.has(name) || prefixes.some((prefix) => name.startsWith(prefix))) return "named";
    return folded.has(name.toLowerCase()) ? "other-case" : undefined;
  };
}
