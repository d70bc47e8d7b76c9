// How a column is computed. It is worked out from the stored SQL when someone asks, so crawls do not pay for it.
import { sqlGuard, type VisibleCatalog } from "#catalog/access";
import type { ColumnUse, Explanation } from "#catalog/model/derivation.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { type Catalog, IS_CURRENT, JOINS, jobsSince, lastingStateOf, wholeOf } from "#catalog/store";
import { preparedFor } from "#db/queries.ts";
import { columnKeyOf, type NodeColumn, Schemas } from "./column-links.ts";
import { hopsThrough } from "./column-paths.ts";
import { resolveColumn, walkColumn } from "./column-walk.ts";
import { LineageGraph } from "./graph.ts";
import { describeNodes, type LineageNode, resolveStart } from "./nodes.ts";

export type SqlExplainer = (
  catalog: Catalog,
  derivation: { sql: string; target: TableRef; parents: TableRef[] },
) => Explanation | undefined;

const explainer = lastingStateOf("SQL explainer", (): { explain?: SqlExplainer } => ({}));

/** The analyser lies above the catalog, so whoever opens a catalog to answer people hands it in. */
export function explainSqlWith(catalog: Catalog, explain: SqlExplainer): void {
  explainer(catalog).explain = explain;
}

/** How much SQL one answer may analyse. */
const CHARACTERS_EXPLAINED = 2_000_000;
const PARENTS_TRIED = 2_000;

const statements = preparedFor((db) => ({
  // A definition comes first, as it has its literals.
  parents: db.$prepare<{ node: number; jobsSince: number }, { id: number; from: number; use: string }>(`
    select d.id, parent.node as "from", p.column_use as use from ${JOINS.up}
    where child.node = :node and ${IS_CURRENT}
    order by d.origin in ('job', 'openlineage'), d.last_seen_at desc limit ${PARENTS_TRIED}`),
  text: db.$prepare<[number], TableRef & { sql: string }>(`
    select sql, namespace, project, dataset, table_name as "table"
    from derivation_texts join derivations d on d.id = derivation_id join lineage_names n on n.id = d.target_id
    where derivation_id = ?`),
  names: db.$prepare<[number], TableRef>(`
    select namespace, project, dataset, table_name as "table"
    from derivation_parents join lineage_names n on n.id = name_id where derivation_id = ?`),
}));

export interface Formula {
  expression: string;
  /** The conditions that decide the rows, each after its keyword: `WHERE total > 0`. */
  filters(): string[];
}

/** Kept for one request. A formula is given only from SQL that the caller may read whole. */
export class Formulas {
  private readonly parents = new Map<
    number,
    { id: number; from: number; hopsOf: ReturnType<typeof hopsThrough> }[]
  >();
  private readonly explanations = new Map<number, Explanation | undefined>();
  private room = CHARACTERS_EXPLAINED;

  constructor(private readonly graph: LineageGraph) {}

  /** With `from`, by SQL that takes the column from that node. */
  of(node: number, path: string, from?: number): Formula | undefined {
    for (const parent of this.parentsOf(node)) {
      if ((from !== undefined && parent.from !== from) || parent.hopsOf(path).length === 0) continue;
      const explanation = this.explanationOf(parent.id);
      const expression = explanation?.expressionOf(path);
      if (explanation && expression !== undefined) return { expression, filters: explanation.filters };
    }
    return undefined;
  }

  /** The same, but only for a column that is more than a copy of another. */
  ofComputed(node: number, path: string): Formula | undefined {
    const isComputed = this.parentsOf(node).some(({ hopsOf }) =>
      hopsOf(path).some(({ near, flow }) => near === path && flow !== "copied"),
    );
    return isComputed ? this.of(node, path) : undefined;
  }

  /** Null where there is no SQL that the caller may read, unless the column is only copied. */
  expressionOf({ from, to, fromColumn, toColumn = "", flow }: ColumnStep): string | null {
    return this.of(to, toColumn, from)?.expression ?? (flow === "copied" ? fromColumn : null) ?? null;
  }

  private parentsOf(node: number) {
    const { catalog } = this.graph;
    const parents =
      this.parents.get(node) ??
      statements(catalog.db)
        .parents.all({ node, jobsSince: jobsSince(catalog) })
        .map(({ use, ...parent }) => ({
          ...parent,
          hopsOf: hopsThrough((JSON.parse(use) as ColumnUse).edges, "up"),
        }));
    this.parents.set(node, parents);
    return parents;
  }

  private explanationOf(id: number): Explanation | undefined {
    if (!this.explanations.has(id)) this.explanations.set(id, this.room > 0 ? this.explain(id) : undefined);
    return this.explanations.get(id);
  }

  private explain(id: number): Explanation | undefined {
    const { catalog } = this.graph;
    const text = statements(catalog.db).text.get(id);
    if (!text) return undefined;
    const { sql, ...target } = text;
    const parents = statements(catalog.db).names.all(id);
    if (parents.some((name) => !this.graph.canSee(name)) || sqlGuard(catalog)(sql)) return undefined;
    this.room -= sql.length;
    return explainer(catalog).explain?.(wholeOf(catalog), { sql, target, parents });
  }
}

interface ColumnStep {
  from: number;
  to: number;
  fromColumn?: string;
  toColumn?: string;
  flow?: string;
}

const COLUMNS_EXPLAINED = 40;

/** The formula of a column and of those that it comes from, nearest first. A table's filters are given once. */
export function readFormulas(catalog: VisibleCatalog, { node, path }: Pick<NodeColumn, "node" | "path">) {
  const graph = new LineageGraph(catalog);
  const schemas = new Schemas(catalog);
  const start = schemas.find(node, path) ?? { node, path };
  const { reached, truncated } = walkColumn(graph, schemas, start, "up", { limit: COLUMNS_EXPLAINED });
  const nodes = describeNodes(
    graph,
    reached.map(({ vertex }) => vertex.node),
  );
  const formulas = new Formulas(graph);
  const shown = new Set<string>();
  const steps = reached.flatMap(({ vertex, distance }) => {
    const formula = formulas.of(vertex.node, vertex.path);
    if (!formula) return [];
    const filters = formula
      .filters()
      .filter((filter) => shown.size < shown.add(`${vertex.node} ${filter}`).size);
    const node = nodes.get(vertex.node) as LineageNode;
    return {
      key: columnKeyOf(vertex),
      node,
      column: vertex.path,
      hops: distance,
      expression: formula.expression,
      filters,
    };
  });
  return { steps, truncated };
}

/** The same for a column as someone names it. */
export function readFormulasOf(catalog: VisibleCatalog, name: string, column: string) {
  const asset = resolveStart(new LineageGraph(catalog), name);
  return readFormulas(catalog, resolveColumn(new Schemas(catalog), asset, column));
}

export type ColumnFormulas = ReturnType<typeof readFormulas>;
