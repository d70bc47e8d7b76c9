import { DAY, startOfDay } from "#catalog/util/time.ts";
import { dataGrowth, FOUNDED } from "./calendar.ts";
import type { Location } from "./company.ts";
import { DATASETS, type Dataset } from "./datasets.ts";
import { bare, type Field, fieldAt, parseColumns, parseSelect, rowBytes } from "./fields.ts";
import { cycle } from "./random.ts";
import type { TableSpec } from "./table-spec.ts";

export interface DemoTable extends TableSpec {
  dataset: Dataset;
  shortName: string;
  /** Its place among all tables. Parents come first. */
  position: number;
  fields: Field[];
  rowBytes: number;
  createdOn: number;
  lastWrittenOn: number;
  /** The SELECT that defines it. */
  query?: Query;
  original?: DemoTable;
}

export interface Query {
  /** With every table's name written out. */
  sql: string;
  location: Location;
  /** The tables that it names, with views replaced by what they read, as `referenced_tables` has it. */
  bases: DemoTable[];
  /** The first day on which all of them can be read. */
  validFrom: number;
}

const REFERENCE = /\{(\w+\.[\w*]+)\}(?: AS (\w+))?/g;

export const fullNameOf = (table: DemoTable): string => `${table.dataset.project}.${table.name}`;
export const quoted = (table: DemoTable): string => `\`${fullNameOf(table)}\``;
export const isSharded = (table: DemoTable): boolean => table.name.endsWith("*");

export function rowsAt(table: DemoTable, time: number): number {
  return Math.ceil((table.rows ?? 0) * dataGrowth(Math.min(time, table.lastWrittenOn)));
}

/** The declared tables, with their columns, SQL and dates worked out. */
export class Warehouse {
  readonly tables: DemoTable[] = [];
  readonly #byName = new Map<string, DemoTable>();

  constructor(specs: TableSpec[]) {
    for (const spec of specs) {
      const table = this.#resolve(spec);
      this.tables.push(table);
      this.#byName.set(table.name, table);
    }
  }

  table(name: string): DemoTable {
    const table = this.#byName.get(name);
    if (!table) throw new Error(`The demo names a table before declaring it: ${name}`);
    return table;
  }

  query(template: string): Query {
    const named = [...template.matchAll(REFERENCE)].map(([, name = ""]) => this.table(name));
    const bases = named.flatMap((table) => (table.type === "view" && table.query?.bases) || table);
    return {
      sql: dedent(template).replace(REFERENCE, (text, name) =>
        text.replace(`{${name}}`, quoted(this.table(name))),
      ),
      location: cycle(named, 0).dataset.location,
      bases: [...new Set(bases)],
      validFrom: Math.max(...named.map((table) => table.createdOn)) + DAY,
    };
  }

  #resolve(spec: TableSpec): DemoTable {
    const [datasetName, shortName] = spec.name.split(".");
    const dataset = DATASETS.find(({ name }) => name === datasetName);
    if (!dataset || !shortName) throw new Error(`The demo has no dataset for ${spec.name}`);

    const original = spec.copyOf ? this.table(spec.copyOf) : undefined;
    const { query, fields } = spec.from
      ? this.#select(spec, spec.from)
      : { query: undefined, fields: original?.fields ?? parseColumns(spec.columns ?? "") };
    const earliest = query?.validFrom ?? (original ? original.createdOn + DAY : FOUNDED);
    const createdOn = Math.max(earliest, spec.since ? startOfDay(spec.since) : FOUNDED);
    const until = spec.until ? startOfDay(spec.until) : Number.POSITIVE_INFINITY;
    return {
      rows: original?.rows,
      partitionBy: original?.partitionBy,
      clusterBy: original?.clusterBy,
      ...spec,
      dataset,
      shortName,
      position: this.tables.length,
      fields,
      rowBytes: rowBytes(fields),
      createdOn,
      lastWrittenOn: spec.every === "once" ? createdOn : until,
      query,
      original,
    };
  }

  #select(spec: TableSpec, from: string): { query: Query; fields: Field[] } {
    const sources = [...from.matchAll(REFERENCE)].map(([, name = "", alias]) => ({
      alias,
      fields: this.table(name).fields,
    }));
    const unqualified = sources[0]?.fields ?? [];
    const find = (path: string[]) => {
      const source = sources.find(({ alias }) => alias === path[0]);
      return source ? fieldAt(source.fields, path.slice(1)) : fieldAt(unqualified, path);
    };
    const selected = spec.select ? parseSelect(spec.select, find) : undefined;
    const lines = [
      ...(spec.with ? [`WITH ${dedent(spec.with)}`] : []),
      selected ? `SELECT\n  ${selected.map(({ sql }) => sql).join(",\n  ")}` : "SELECT *",
      `FROM ${dedent(from)}`,
    ];
    return {
      query: this.query(lines.join("\n")),
      fields: selected?.map(({ field }) => field) ?? unqualified.map(bare),
    };
  }
}

/** Removes the indentation of a template literal that starts on a new line. */
function dedent(text: string): string {
  const indentation = /^\n +/.exec(text)?.[0];
  return indentation ? text.replaceAll(indentation, "\n").trim() : text;
}
