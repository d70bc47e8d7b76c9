import type { ColumnName, Filter, JoinKey, StatementAnalysis } from "../analysis.ts";
import type { Budget } from "../limits.ts";
import type { Script, StatementEffect, StatementUsage } from "../resolve/script.ts";
import type { TableColumn, Value } from "../resolve/values.ts";
import { traceOutputs } from "./outputs.ts";
import { Tracer } from "./tracer.ts";

/** A join of two wide unions would otherwise pair every table of one with every table of the other. */
const MAX_KEYS_A_SIDE = 100;

const READ_THEIR_TARGET = ["update", "delete", "merge"];

const nameOf = ({ table, path }: TableColumn): ColumnName => ({ table, path });

export function tableLevelReport(
  { kind, target, temporary }: StatementEffect,
  usage: StatementUsage,
): StatementAnalysis {
  const tables = [...usage.tables];
  const report: StatementAnalysis = {
    kind,
    tables,
    columns: [],
    columnsComplete: false,
    references: [],
    required: [],
    unnested: [],
    indirect: [],
    keys: [],
    opaqueTables: target && READ_THEIR_TARGET.includes(kind) ? [...new Set([...tables, target])] : tables,
    joins: [],
    filters: [],
  };
  if (target) report.target = target;
  if (temporary) report.temporary = true;
  return report;
}

/** Traces the statements of one text, reusing for each what it found for those before. */
export class Reporter {
  private readonly sources: Tracer;
  private readonly keys: Tracer;
  private readonly references: Tracer;

  constructor(private readonly budget: Budget) {
    this.sources = new Tracer("sources", budget);
    this.keys = new Tracer("keys", budget);
    this.references = new Tracer("references", budget);
  }

  report(effect: StatementEffect, { usage, isLineageOnly, dialect }: Script): StatementAnalysis {
    const outputs = traceOutputs(this.sources, effect.row, dialect);
    const report = tableLevelReport(effect, usage);
    report.columns = outputs.columns;
    report.columnsComplete = outputs.isComplete && !effect.isGuessed;
    this.budget.keep(outputs.columns.reduce((count, { sources }) => count + 1 + sources.length, 0));
    if (isLineageOnly) return report;

    const isFinal = effect.kind !== "other" && !effect.temporary;
    const usages = isFinal ? this.withInherited(usage) : [usage];
    const keys = this.references.traceAll(usages.flatMap(({ consumed }) => consumed)).columns;
    const columnsIn = (list: "named" | "matched" | "unnested") =>
      this.references.traceAll(usages.flatMap((usage) => usage[list])).columns;
    const named = columnsIn("named");
    const used = this.usedColumns(named.keys(), keys.keys(), effect.row);
    const references = used.filter(({ depth }) => depth > 0);
    report.references = references.map(nameOf);
    const required = new Set([...named.keys(), ...columnsIn("matched").keys()]);
    report.required = [...required].filter(({ depth }) => depth > 0).map(nameOf);
    const indirect = references.filter((column) => !outputs.sources.has(column));
    report.indirect = indirect.map(nameOf);
    const unnested = columnsIn("unnested");
    report.unnested = indirect.filter((column) => unnested.has(column)).map(nameOf);
    report.keys = references.filter((column) => keys.has(column)).map(nameOf);
    report.opaqueTables = used.filter(({ depth }) => depth === 0).map(({ table }) => table);
    report.joins = this.joinKeys(usage);
    report.filters = this.filters(usage);
    this.budget.keep(used.length + report.joins.length + report.filters.length);
    return report;
  }

  private withInherited(usage: StatementUsage): StatementUsage[] {
    const all = new Set([usage]);
    for (const { inherited } of all) {
      this.budget.spend(inherited.size);
      for (const earlier of inherited) all.add(earlier);
    }
    return [...all];
  }

  /** A struct that is named only on the way to its fields, as by UNNEST, gives way to those fields. */
  private usedColumns(
    named: Iterable<TableColumn>,
    keys: Iterable<TableColumn>,
    row: Value | undefined,
  ): TableColumn[] {
    const whole = new Set([...keys, ...this.references.traceAll(row ? [row] : []).columns.keys()]);
    const all = new Set([...whole, ...named]);
    for (const column of [...all]) {
      for (let { parent } = column; parent?.parent; parent = parent.parent)
        if (!whole.has(parent)) all.delete(parent);
    }
    return [...all];
  }

  private keyColumns(value: Value, copiedOnly = false): TableColumn[] {
    const { columns } = this.keys.trace(value);
    this.budget.spend(columns.size);
    return [...columns.keys()].filter(
      (column) => column.depth > 0 && (!copiedOnly || columns.get(column) === "copied"),
    );
  }

  private joinKeys({ joins }: StatementUsage): JoinKey[] {
    const keys: JoinKey[] = [];
    const isNew = pairTracker<TableColumn>();
    for (const [first, second] of joins) {
      const rights = this.keyColumns(second).slice(0, MAX_KEYS_A_SIDE);
      for (const left of this.keyColumns(first).slice(0, MAX_KEYS_A_SIDE)) {
        this.budget.spend(rights.length);
        for (const right of rights)
          if (isNew(left, right)) keys.push({ left: nameOf(left), right: nameOf(right) });
      }
    }
    return keys;
  }

  private filters(usage: StatementUsage): Filter[] {
    const filters: Filter[] = [];
    const isNew = pairTracker<Filter["comparison"]>();
    for (const { value, comparison } of usage.filters) {
      // A filter on the result of MAX or COALESCE does not count as a filter on the column.
      for (const column of this.keyColumns(value, true)) {
        if (isNew(column, comparison)) filters.push({ table: column.table, path: column.path, comparison });
      }
    }
    return filters;
  }
}

/** Says whether a pair is being seen for the first time. */
function pairTracker<Partner>(): (column: TableColumn, partner: Partner) => boolean {
  const seen = new Map<TableColumn, Set<Partner>>();
  return (column, partner) => {
    const partners = seen.get(column) ?? new Set();
    seen.set(column, partners);
    return partners.size < partners.add(partner).size;
  };
}
