import type { Expression } from "../parse/ast.ts";
import type { Assignment, Insertion, Merge, Target, UpdateOrDelete } from "../parse/statement-ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveCondition } from "./conditions.ts";
import { resolveAll, resolveExpression } from "./expressions.ts";
import { fieldAt } from "./fields.ts";
import { resolveFrom } from "./from.ts";
import { resolveQuery } from "./queries.ts";
import { columnsOf, renamed, structOf, table } from "./rows.ts";
import type { Scope } from "./scope.ts";
import type { StatementEffect } from "./script.ts";
import { unite } from "./set-operations.ts";
import { type Field, itemShape, type Name, positionOf, type Shape, UNKNOWN } from "./shapes.ts";
import { change, targetRow } from "./targets.ts";
import { choice, sharedShape, type Value } from "./values.ts";

/** The values given to a target's columns, over all the clauses of a statement. */
class Assigned {
  isGuessed = false;
  private readonly columns = new Map<string, Name & { shape: Shape; values: Value[] }>();

  constructor(
    private readonly outer: Scope,
    private readonly target: Target,
    readonly row = targetRow(outer.script, target.name),
  ) {}

  /** The target's columns under its alias. */
  scope(): Scope {
    return this.outer.overTable(table(this.row), this.target.name, this.target.alias);
  }

  set(scope: Scope, assignments: Assignment[]): void {
    const own = this.scope();
    for (const { column, value } of assignments) {
      const names = own.withTablePath(pathOf(column));
      const isQualified = names.length > 1 && own.aliases.has(keyOf(names[0] ?? ""));
      this.add(isQualified ? names.slice(1) : names, resolveExpression(scope, value));
    }
  }

  insert(scope: Scope, { columns, rows }: Insertion): void {
    const source = insertedRow(scope, rows);
    const { fields, open } = this.row.shape;
    const names = columns?.map((name) => ({ name })) ?? (open ? undefined : fields);
    // Where one side's schema is unknown, the other's names stand in for it.
    this.isGuessed ||= !names || source.shape.open;
    scope.script.usage.consumed.push(source);
    const row = names ? renamed(source, names) : source;
    row.shape.fields.forEach(({ name, fromLiteral }, position) => {
      if (name) this.add([name], fieldAt(row, position), fromLiteral);
    });
  }

  /** The column takes its spelling and type from the target's schema. */
  private add(names: string[], value: Value, fromLiteral = false): void {
    let { shape } = this.row;
    const spellings: string[] = [];
    for (const name of names) {
      const struct = itemShape(shape);
      const listed: Field | undefined = struct.fields[positionOf(struct, keyOf(name))];
      shape = listed?.shape ?? UNKNOWN;
      spellings.push(listed?.name ?? name);
    }
    const name = spellings.join(".");
    const column = this.columns.get(keyOf(name)) ?? { name, fromLiteral, shape, values: [] };
    column.values.push(value);
    this.columns.set(keyOf(name), column);
  }

  effect(kind: StatementEffect["kind"], isOfEveryRow = false): StatementEffect {
    const columns = [...this.columns.values()].map(({ shape, values, ...name }) => ({
      ...name,
      value: choice("copied", values, [], shape === UNKNOWN ? sharedShape(values) : shape),
    }));
    return {
      ...change(this.outer.script, kind, this.target.name, structOf(columns), isOfEveryRow),
      isGuessed: this.isGuessed,
    };
  }
}

function pathOf(column: Expression): string[] {
  if (column.kind === "path") return column.parts;
  if (column.kind === "field") return [...pathOf(column.base), column.name];
  return column.kind === "subscript" ? pathOf(column.base) : [];
}

function insertedRow(scope: Scope, rows: Insertion["rows"]): Value {
  if (rows === "row") return scope.star().row;
  if (!Array.isArray(rows)) return columnsOf(resolveQuery(scope, rows));
  const tuples = rows.map((row) => structOf(resolveAll(scope, row).map((value) => ({ name: "", value }))));
  return unite(scope.script, tuples);
}

export function resolveInsert(outer: Scope, target: Target, insertion: Insertion): StatementEffect {
  const assigned = new Assigned(outer, target);
  assigned.insert(outer, insertion);
  return assigned.effect("insert");
}

export function resolveChange(
  outer: Scope,
  { kind, target, assignments, from, where }: UpdateOrDelete,
): StatementEffect {
  const assigned = new Assigned(outer, target);
  const scope = assigned.scope();
  if (from) scope.absorb(resolveFrom(outer, from, scope));
  resolveCondition(scope, where);
  assigned.set(scope, assignments);
  return assigned.effect(kind, !from && where?.kind === "literal" && where.text === "TRUE");
}

export function resolveMerge(outer: Scope, { target, source, on, clauses }: Merge): StatementEffect {
  const assigned = new Assigned(outer, target);
  const scopes = { target: assigned.scope(), source: resolveFrom(outer, source), both: assigned.scope() };
  scopes.both.absorb(scopes.source);
  resolveCondition(scopes.both, on);
  for (const { sees, condition, assignments, insertion } of clauses) {
    const scope = scopes[sees];
    resolveCondition(scope, condition);
    assigned.set(scope, assignments);
    if (insertion) assigned.insert(scope, insertion);
  }
  return assigned.effect("merge");
}
