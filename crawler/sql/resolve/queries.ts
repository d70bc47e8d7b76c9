import { LIMITS, overLimit, SqlError } from "../limits.ts";
import type { Query, QueryBody, With } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { consumeAll, nameOf } from "./expressions.ts";
import { resolveFrom } from "./from.ts";
import { resolvePipe } from "./pipes.ts";
import { type Relation, RowBuilder, renamed, table, withFirstRenamed } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { addItems, consumeKeys, resolveSelect } from "./select.ts";
import { combineRelations } from "./set-operations.ts";
import { choice, part, type Value } from "./values.ts";

/** Told of a union's first operand before the others are resolved, since in a recursive CTE they read it. */
type BaseListener = (base: Relation) => void;

type Cte = With["tables"][number];

export function resolveQuery(outer: Scope, query: Query, onBase?: BaseListener): Relation {
  const { body, orderBy, pipes } = query;
  const scope = query.with || pipes.length > 0 ? outer.child() : outer;
  if (query.with) defineCtes(scope, query.with);
  consumeAll(scope, query.limits);
  if (body.kind === "select" && pipes.length === 0) return resolveSelect(scope, body, orderBy);

  let current: Scope;
  if (body.kind === "from") current = resolveFrom(scope, body.from);
  else {
    const relation =
      body.kind === "select" ? resolveSelect(scope, body, orderBy) : resolveBody(scope, body, onBase);
    current = scope.over(relation);
  }
  if (body.kind !== "select") consumeKeys(current, orderBy);
  for (const pipe of pipes) current = resolvePipe(scope, current, pipe);
  return current.result();
}

function resolveBody(scope: Scope, body: QueryBody, onBase?: BaseListener): Relation {
  if (body.kind === "select") return resolveSelect(scope, body, []);
  if (body.kind === "query") return resolveQuery(scope, body, onBase);
  if (body.kind === "from") return resolveFrom(scope, body.from).star();
  const relations: Relation[] = [];
  for (const operand of body.operands) {
    const relation = resolveBody(scope, operand);
    if (relations.push(relation) === 1) onBase?.(relation);
  }
  const required = body.operator.byName?.isStrict ? body.operands.flatMap(writtenNames) : [];
  return combineRelations(scope.script, body.operator, relations, required);
}

/** The names that an operand gives its columns in so many words, and not through a `*`. */
function writtenNames(operand: QueryBody): string[] {
  if (operand.kind === "query") return operand.pipes.length > 0 ? [] : writtenNames(operand.body);
  if (operand.kind !== "select") return [];
  return operand.list.items.flatMap((item) => ("expression" in item ? nameOf(item) : []));
}

/** Every CTE is resolved, used or not, so that no table that the text names goes unreported. */
export function defineCtes(scope: Scope, { recursive, tables }: With): void {
  scope.ctes ??= new Map();
  const { ctes } = scope;
  for (const cte of tables) {
    if (recursive) ctes.set(keyOf(cte.name), recursiveCte(scope, cte));
    else if (scope.script.dialect.features.has("implicit-recursion")) {
      ctes.set(keyOf(cte.name), recursiveCte(scope, cte));
      scope.cte(cte.name);
    } else {
      const relation = resolveCte(scope, cte);
      ctes.set(keyOf(cte.name), () => relation);
    }
  }
  if (recursive) for (const { name } of tables) scope.cte(name);
}

/** `rows` is given the result before its columns are renamed. */
function resolveCte(scope: Scope, cte: Cte, onBase?: BaseListener, rows?: Value[]): Relation {
  const resolve = () => {
    const result = resolveQuery(scope, cte.query, onBase);
    rows?.push(result.row);
    return withColumnNames(scope, result, cte);
  };
  return scope.script.notes?.defineCte(resolve) ?? resolve();
}

/** Resolved when first read, since under RECURSIVE a CTE may also read those that follow it. */
function recursiveCte(scope: Scope, cte: Cte): () => Relation | undefined {
  const { script } = scope;
  let relation: Relation | undefined;
  let isStarted = false;
  return () => {
    if (isStarted) return relation;
    isStarted = true;
    if (++script.forwardReferences > LIMITS.forwardReferences) {
      throw new SqlError(
        overLimit("A chain of CTEs that each read a later one", LIMITS.forwardReferences, "CTEs"),
      );
    }
    const rowsSoFar: Value[] = [];
    const result = resolveCte(
      scope,
      cte,
      ({ row, isValueTable }) => {
        relation = withColumnNames(
          scope,
          { row: choice("copied", rowsSoFar, [], row.shape), isValueTable },
          cte,
        );
      },
      rowsSoFar,
    );
    script.forwardReferences--;
    relation = result;
    return relation;
  };
}

function withColumnNames(scope: Scope, relation: Relation, { columns, added }: Cte): Relation {
  const { budget, dialect } = scope.script;
  if (!columns && !added?.length) return relation;
  let { row } = relation;
  if (columns)
    row = dialect.isStandard
      ? withFirstRenamed(budget, row, columns)
      : renamed(
          row,
          columns.map((name) => ({ name })),
        );
  if (!added?.length) return table(row);
  return table(addItems(scope.over(table(row)), new RowBuilder(budget).addAll([part(row)]), added).build());
}
