import { type Budget, LIMITS, overLimit, SqlError, STEPS_PER_CHOICE } from "../limits.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { counterpart, fieldAt, guessField, MAX_CANDIDATES, UNLISTED } from "./fields.ts";
import { type Field, field, mayBeStruct, type Name, structShape } from "./shapes.ts";
import { type Part, part, type Struct, unresolved, type Value } from "./values.ts";

/** What a query gives. A value table's row is the value itself, as after SELECT AS VALUE. */
export interface Relation {
  row: Value;
  isValueTable: boolean;
}

export const table = (row: Value): Relation => ({ row, isValueTable: false });

export interface NamedValue extends Name {
  value: Value;
}

/** A change to one of the columns of a `*`. */
export interface StarModifier {
  column: string;
  /** Absent when the column is left out. */
  becomes?: NamedValue;
}

export function structOf(members: NamedValue[]): Struct {
  const shape = structShape(
    members.map(({ name, value, fromLiteral }) => field(name, value.shape, fromLiteral)),
  );
  return { kind: "struct", shape, values: members.map(({ value }) => value), rest: [] };
}

export const without = (names: string[]): StarModifier[] => names.map((column) => ({ column }));

export class RowBuilder {
  private readonly fields: Field[] = [];
  private readonly values: Value[] = [];
  private readonly rest: Part[] = [];

  constructor(private readonly budget: Budget) {}

  add({ name, value, fromLiteral }: NamedValue): this {
    this.fields.push(field(name, value.shape, fromLiteral));
    this.values.push(value);
    return this;
  }

  /** Expands `*`. */
  addAll(parts: Part[], edits: StarModifier[] = []): this {
    const edited = new Map(edits.map((edit) => [keyOf(edit.column), edit]));
    const unplaced = new Set(edited.values());
    for (const { row, hidden, origin } of parts) {
      this.budget.spend(1 + row.shape.fields.length * (row.kind === "choice" ? STEPS_PER_CHOICE : 1));
      row.shape.fields.forEach((column, position) => {
        if (hidden?.has(column.key)) return;
        const edit = edited.get(column.key);
        if (edit === undefined) {
          this.fields.push(column);
          this.values.push(fieldAt(row, position));
        } else if (unplaced.delete(edit) && edit.becomes) this.add(edit.becomes);
      });
      if (row.shape.open) this.addUnlisted({ row, hidden, origin }, [...(hidden ?? []), ...edited.keys()]);
    }
    // These replace columns of an unknown schema.
    for (const { becomes } of unplaced) if (becomes) this.add(becomes);
    return this;
  }

  private addUnlisted(outer: Part, alsoHidden: string[]): void {
    for (const inner of outer.row.kind === "struct" ? outer.row.rest : [outer]) {
      const hidden = alsoHidden.length > 0 ? new Set([...(inner.hidden ?? []), ...alsoHidden]) : inner.hidden;
      this.budget.spend(1 + (alsoHidden.length > 0 ? (hidden?.size ?? 0) : 0));
      this.rest.push({ ...inner, hidden });
    }
  }

  build(): Struct {
    const { fields, values } = this;
    if (fields.length > LIMITS.columns) throw new SqlError(overLimit("A row", LIMITS.columns, "columns"));
    const rest = this.rest.length > MAX_CANDIDATES ? [part(guessField(this.rest, UNLISTED))] : this.rest;
    return { kind: "struct", shape: structShape(fields, rest.length > 0), values, rest };
  }
}

/** A relation's columns, where a value table of scalars has one with no name. */
export function columnsOf({ row, isValueTable }: Relation): Value {
  return isValueTable && !mayBeStruct(row.shape) ? structOf([{ name: "", value: row }]) : row;
}

/** The row under other names, by position. Where the schema is unknown, names are taken to stay the same. */
export function renamed(row: Value, names: Name[]): Struct {
  const isPositional = row.shape.fields.length === names.length || !row.shape.open;
  return structOf(
    names.map((name, position) => ({
      ...name,
      value: isPositional ? fieldAt(row, position) : counterpart(row, name),
    })),
  );
}

/** `AS t (a, b)` renames the first columns and keeps the rest. Which those are cannot be told without a schema. */
export function withFirstRenamed(budget: Budget, row: Value, names: string[]): Struct {
  const { fields, open } = row.shape;
  const renamed = new RowBuilder(budget);
  budget.spend(fields.length + names.length);
  names.forEach((name, position) => {
    renamed.add({
      name,
      value: open || position >= fields.length ? unresolved([row]) : fieldAt(row, position),
    });
  });
  if (open) return renamed.addAll([part(row)], without(names)).build();
  for (const [position, column] of fields.entries())
    if (position >= names.length) renamed.add({ ...column, value: fieldAt(row, position) });
  return renamed.build();
}
