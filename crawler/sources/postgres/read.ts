import type pg from "pg";
import type { Column, TableFacts, TableKind } from "#catalog/model/facts.ts";
import { fullName } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { nonEmpty } from "../shared/json.ts";
import type { ReadContext, RunRequest } from "../upstream/database-source.ts";
import * as queries from "./queries.ts";

const KINDS: Record<queries.RelationRow["kind"], TableKind> = {
  r: "table",
  p: "table",
  f: "external",
  v: "view",
  m: "materialized-view",
};

/** Six queries on one snapshot, however many tables there are. */
export async function* readDatabase(
  ask: RunRequest<pg.Client>,
  { datasetRef }: ReadContext,
): AsyncGenerator<InventoryRecord> {
  const rowsOf = async <Row extends object>(sql: string) =>
    (await ask((client) => client.query<Row>(sql))).rows;
  const byRelation = async <Row extends { id: number }>(sql: string) =>
    groupBy((await rowsOf<Row>(sql)).map((row) => [row.id, row] as const));

  const schemas = await rowsOf<queries.SchemaRow>(queries.SCHEMAS);
  const relations = await rowsOf<queries.RelationRow>(queries.RELATIONS);
  const sizes = await byRelation<queries.SizeRow>(queries.SIZES);
  const columns = await byRelation<queries.ColumnRow>(queries.COLUMNS);
  const keys = await byRelation<queries.KeyRow>(queries.KEYS);
  const reads = await byRelation<queries.ViewReadRow>(queries.VIEW_READS);
  // Locks and the snapshot are not held while the catalog is written.
  await ask((client) => client.query("rollback"));

  const byId = new Map(relations.map((relation) => [relation.id, relation]));
  const refOf = ({ schema, name }: queries.RelationRow) => ({ ...datasetRef(schema), table: name });

  /** A query of a table also gives the rows of those that inherit from it. Their bytes stay their own. */
  function rowCountOf(id: number): number {
    const family = new Set([id]);
    for (const member of family) for (const child of byId.get(member)?.children ?? []) family.add(child);
    return Math.round([...family].reduce((rows, member) => rows + (sizes.get(member)?.[0]?.rows ?? 0), 0));
  }

  function factsOf({ id, kind, comment, definition, partitionKey }: queries.RelationRow): TableFacts {
    const [size] = sizes.get(id) ?? [];
    const foreignKeys = (keys.get(id) ?? []).flatMap(({ columns, target, targetColumns }) => {
      const referenced = target && byId.get(target);
      if (!referenced) return [];
      const pairs = columns.map((from, index) => ({ from, to: targetColumns[index] ?? "" }));
      return { table: fullName(refOf(referenced)), columns: pairs };
    });
    const parents = (reads.get(id) ?? []).flatMap(({ target }) => byId.get(target) ?? []);
    return {
      kind: KINDS[kind],
      nativeId: String(id),
      description: comment ?? undefined,
      ...(size && { rowCount: rowCountOf(id), rowsEstimated: true, sizeBytes: size.bytes }),
      ...(partitionKey && { partitionKey, partitionCount: size?.parts ?? 0 }),
      primaryKey: keys.get(id)?.find(({ target }) => target === null)?.columns,
      foreignKeys: nonEmpty(foreignKeys),
      ...(definition && {
        view: {
          sql: definition.trim(),
          reads: parents.map(({ schema, name }) => ({ dataset: schema, table: name })),
        },
      }),
    };
  }

  for (const { name, comment } of schemas)
    yield { type: "dataset", ref: datasetRef(name), facts: { description: comment ?? undefined } };
  for (const relation of relations) {
    const own = (columns.get(relation.id) ?? []).map(columnOf);
    const ref = refOf(relation);
    const partitions = relation.partitions?.map((name) => `${ref.project}.${name}`);
    yield { type: "table", ref, facts: factsOf(relation), columns: own, partitions };
  }
  yield { type: "scope", scope: {}, outcome: "complete" };
}

function columnOf({ name, type, required, comment }: queries.ColumnRow): Column {
  const isArray = type.endsWith("[]");
  return {
    path: name,
    type: isArray ? type.slice(0, -2) : type,
    mode: isArray ? "repeated" : required ? "required" : undefined,
    description: comment ?? undefined,
  };
}
