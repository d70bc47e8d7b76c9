import { hash as digest } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { StoredNode } from "#catalog/model/declared.ts";
import type { Parent } from "#catalog/model/derivation.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { sqlDialectOf } from "#catalog/model/systems.ts";
import {
  allNodes,
  type Catalog,
  codeOf,
  DeclaredGraph,
  routinesVersion,
  saveTraces,
  tracedHashOf,
} from "#catalog/store";
import { inGroups } from "#catalog/util/pacing.ts";
import { parentsOf, withOtherParents } from "../lineage/from-analysis.ts";
import { type Lookups, lookupsBySystem } from "../lineage/schemas.ts";
import { analyseSql } from "../sql/analyse.ts";

// About 50 ms of writing. Their SQL is analysed before the write lock is taken.
const NODES_PER_BATCH = 150;

/** Stores the lineage of the nodes that have changed, or whose parents or parents' columns have. */
export async function traceDeclared(catalog: Catalog, signal: AbortSignal): Promise<void> {
  const graph = new DeclaredGraph(catalog, allNodes(catalog));
  const lookupsFor = lookupsBySystem(catalog);
  // Only its SQL tells which routines a node calls, so a change to any of them counts.
  const routines = routinesVersion(catalog);
  const outdated = graph.nodes.flatMap((node) => {
    const tables = graph.parentTablesOf(node);
    const schemas =
      hasKnownSql(node) &&
      tables.map((table) =>
        lookupsFor(table.namespace)
          .columnsOf(table)
          ?.map(({ path }) => path),
      );
    const hash = digest("sha1", JSON.stringify([tables, schemas, schemas && routines]), "base64url");
    return hash === tracedHashOf(catalog, node) ? [] : { node, tables, hash };
  });

  for (const batch of inGroups(outdated, NODES_PER_BATCH)) {
    if (signal.aborted) return;
    const traced = batch.map(({ node, tables, hash }) => ({
      node,
      hash,
      found: trace(catalog, node, tables, lookupsFor(node.relation?.ref.namespace ?? "")),
    }));
    await saveTraces(catalog, traced);
    await sleep(1);
  }
}

const hasKnownSql = ({ relation, resourceType }: StoredNode) =>
  sqlDialectOf(relation?.ref.namespace ?? "") !== undefined &&
  (resourceType === "model" || resourceType === "snapshot");

function trace(catalog: Catalog, node: StoredNode, tables: TableRef[], lookups: Lookups) {
  const target = node.relation?.ref;
  if (!target) return [];
  const sql = codeOf(catalog, node).compiled;
  const read = sql && hasKnownSql(node) ? parentsInSql(target, sql, lookups) : [];
  // An incremental model reads itself.
  const itself = lookups.identify(target);
  const parents = withOtherParents(read, tables, lookups).filter(
    ({ table }) => lookups.identify(table) !== itself,
  );
  const now = catalog.now();
  return parents.length === 0 ? [] : [{ target, parents, sql, firstSeenAt: now, lastSeenAt: now }];
}

/** If the text cannot be parsed, as with a Python model, only the declared parents are used. */
function parentsInSql(target: TableRef, sql: string, lookups: Lookups): Parent[] {
  const { statements, errors } = analyseSql(sql, {
    ...lookups,
    defaultProject: target.project,
    resultColumns: lookups.columnsOf(target),
  });
  const query = statements.at(-1);
  if (!query || errors.length > 0) return [];
  return parentsOf(query, { keepLiteralNames: true, namespace: target.namespace }).filter(
    ({ table }) => table.dataset !== "",
  );
}
