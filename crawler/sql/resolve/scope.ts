import type { TablePath } from "../parse/ast.ts";
import { keyOf, wordSet } from "../tokenise/keywords.ts";
import { fieldAt, guessField, likeliestHolders, PSEUDO_COLUMNS } from "./fields.ts";
import { type Relation, RowBuilder, type StarModifier, structOf, table } from "./rows.ts";
import type { Script } from "./script.ts";
import { mayBeStruct, positionOfName, SCALAR } from "./shapes.ts";
import { constant, type Part, part, type Value } from "./values.ts";

const FUNCTIONS_WITHOUT_BRACKETS = wordSet("CURRENT_DATE CURRENT_DATETIME CURRENT_TIME CURRENT_TIMESTAMP");

/** In parts. A project's id may hold a dot. */
const LONGEST_TABLE_PATH = 4;

/** A name's value and, unless it is a variable or the like, the FROM item that it came from. */
export interface Binding {
  value: Value;
  owner?: Part;
}

export interface Mention extends Required<Binding> {
  /** The owner's column that the value is, or is a field of. */
  column: string;
}

/** The names that an expression can see: those of one FROM clause, then those of the scopes around it. */
export class Scope {
  /** Calls that take in several rows: aggregates and window functions. */
  aggregateCalls = 0;
  /** The values of the SELECT list that aggregate nothing. */
  readonly plainItems: Value[] = [];
  /** In the order that `*` lists them. */
  parts: Part[] = [];
  /** Range variables, by key. */
  aliases = new Map<string, Part>();
  ctes: Map<string, () => Relation | undefined> | undefined;
  /** The aliases of the SELECT list so far, where the dialect lets later expressions use them. */
  earlierItems: Map<string, Value> | undefined;
  windows: Map<string, Value> | undefined;
  /** Set while a pipe's rows are those of a value table. */
  valueTable: Relation | undefined;
  /** The columns that expressions of this very scope have named, in order. */
  readonly mentions: Mention[] = [];

  constructor(
    readonly script: Script,
    readonly parent?: Scope,
  ) {}

  child(): Scope {
    return new Scope(this.script, this);
  }

  /** A scope within this one, over nothing but a relation. */
  over(relation: Relation, alias?: string, origin: Part["origin"] = "table"): Scope {
    const { row, isValueTable } = relation;
    const scope = this.child();
    const whole = part(row, origin);
    if (alias) scope.aliases.set(keyOf(alias), whole);
    if (isValueTable) scope.valueTable = relation;
    // An element of unknown type may be a scalar as well as a struct.
    const mayBeScalar = !mayBeStruct(row.shape) || (origin === "aliased-element" && !row.shape.type);
    if (isValueTable && mayBeScalar) scope.parts.push(part(structOf([{ name: alias ?? "", value: row }])));
    if (!isValueTable || mayBeStruct(row.shape)) scope.parts.push(whole);
    return scope;
  }

  /** A scope over a table. With no alias, it answers to each ending of its path: `` `shop.orders`.id ``, `orders.id`. */
  overTable(relation: Relation, { parts }: TablePath, alias: string | undefined): Scope {
    const name = alias ?? parts.at(-1) ?? "";
    const scope = this.over(relation, name);
    const whole = alias === undefined ? scope.aliases.get(keyOf(name)) : undefined;
    let path = keyOf(name);
    for (let from = parts.length - 2; whole && from >= 0; from--) {
      const qualifier = keyOf(parts[from] ?? "");
      path = `${qualifier}.${path}`;
      scope.aliases.set(path, whole);
      this.script.qualifiers.add(qualifier);
    }
    return scope;
  }

  /** Joins the leading parts that spell the path of a table in scope, as in `shop.orders.id`. */
  withTablePath(parts: string[]): string[] {
    const first = parts[0] ?? "";
    const mayBePath = parts.length > 2 && (this.script.qualifiers.has(keyOf(first)) || first.includes("."));
    if (!mayBePath || this.findListed(first)) return parts;
    for (let length = Math.min(parts.length - 1, LONGEST_TABLE_PATH); length > 1; length--) {
      const path = parts.slice(0, length).join(".");
      if (this.findListed(path)) return [path, ...parts.slice(length)];
    }
    return parts;
  }

  /** Gives a name a value, as for a parameter. */
  bind(name: string, value: Value): void {
    this.aliases.set(keyOf(name), part(value));
  }

  /** Takes over the FROM items of another scope. */
  absorb(other: Scope): void {
    for (const each of other.parts) this.parts.push(each);
    for (const [key, each] of other.aliases) this.aliases.set(key, each);
  }

  /** The row of `SELECT *`. */
  star(edits?: StarModifier[]): Relation {
    const only = this.parts[0];
    if (only && this.parts.length === 1 && !only.hidden && !edits) return table(only.row);
    return table(new RowBuilder(this.script.budget).addAll(this.parts, edits).build());
  }

  /** What a pipe that ends here gives. */
  result(): Relation {
    return this.valueTable ?? this.star();
  }

  cte(name: string): Relation | undefined {
    const key = keyOf(name);
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const relation = scope.ctes?.get(key)?.();
      if (relation) return relation;
    }
    return undefined;
  }

  /** Only what is certainly in scope: a range variable, or a column that a schema lists. */
  findListed(name: string): Binding | undefined {
    const key = keyOf(name);
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const found = scope.ownAlias(key) ?? scope.ownColumn(name, key);
      if (found) return found;
    }
    return undefined;
  }

  /**
   * Where no schema lists the name, it is taken to be in whichever open row could hold it. `prefersColumn` settles a
   * clash between a column and a range variable.
   */
  find(name: string, prefersColumn = false): Binding {
    const key = keyOf(name);
    let holders: Part[] = [];
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const alias = scope.ownAlias(key);
      if (alias) return (prefersColumn && scope.ownColumn(name, key)) || alias;
      const column = scope.ownColumn(name, key);
      const item = column ? undefined : scope.earlierItems?.get(key);
      if (item && holders.length === 0) return { value: item };
      if (column && !holders.some(({ origin }) => origin === "table")) return column;
      if (scope.parts.length > 0 && holders.every(({ origin }) => origin === "aliased-element")) {
        const likeliest = likeliestHolders(scope.parts, key);
        holders = holders.length > 0 ? holders.concat(likeliest) : likeliest;
      }
    }
    const variable = this.script.recall(this.script.variables.get(key));
    if (variable) return { value: variable };
    if (PSEUDO_COLUMNS.has(key) || FUNCTIONS_WITHOUT_BRACKETS.has(key)) return { value: constant(SCALAR) };
    return { value: guessField(holders, name), owner: holders[0] };
  }

  /** A column of this scope's own FROM items, as USING and EXCEPT name them. */
  column(name: string): Value {
    const key = keyOf(name);
    return this.ownColumn(name, key)?.value ?? guessField(likeliestHolders(this.parts, key), name);
  }

  private ownAlias(key: string): Binding | undefined {
    const owner = this.aliases.get(key);
    return owner && { value: owner.row, owner };
  }

  private ownColumn(name: string, key: string): Binding | undefined {
    let inOtherCase: Binding | undefined;
    for (let index = this.parts.length - 1; index >= 0; index--) {
      this.script.budget.spend(1);
      const owner = this.parts[index] as Part;
      const position = positionOfName(owner.row.shape, name, key);
      if (position < 0 || owner.hidden?.has(key)) continue;
      const binding = { value: fieldAt(owner.row, position), owner };
      const isExact = owner.row.shape.fields[position]?.name === name;
      if (isExact || !this.script.dialect.features.has("case-sensitive-columns")) return binding;
      inOtherCase ??= binding;
    }
    return inOtherCase;
  }
}
