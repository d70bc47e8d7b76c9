import { hash as digest } from "node:crypto";
import { sql } from "drizzle-orm";
import { parseType } from "#catalog/model/column-types.ts";
import type { Declaration, DeclaredNode } from "#catalog/model/declared.ts";
import type { HealthRecord } from "#catalog/model/health.ts";
import { fullName } from "#catalog/model/names.ts";
import { tableKey } from "#catalog/model/systems.ts";
import { nameKey } from "#catalog/model/terms.ts";
import { RESOURCE_TYPES } from "#catalog/model/tools/registry.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { keyedBy, param, params, preparedFor } from "#db/queries.ts";
import { declaredCode, declaredNodes } from "#db/schema/declared.ts";
import { write, writeInBatches } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";
import { storedSpelling } from "../edges/name-matching.ts";
import { replaceDerivations } from "../edges/store.ts";
import { markChanged } from "../feed.ts";
import { replaceFreshnessLimits, storeHealthRecord } from "../reports/health-records.ts";
import { retireOtherTests } from "../reports/tests.ts";
import { followAddress } from "../writer/address.ts";
import { type Placeholder, Placeholders } from "../writer/placeholders.ts";
import { codeOf } from "./code.ts";
import { mergeColumns } from "./merge.ts";

const VALUES = ["resourceType", "assetId", "nameKey", "titleKey", "hash", "builtAt", "node"] as const;

const statements = preparedFor((db) => ({
  stored: db
    .select({
      id: declaredNodes.id,
      key: declaredNodes.key,
      assetId: declaredNodes.assetId,
      hash: declaredNodes.hash,
      builtAt: declaredNodes.builtAt,
      tool: sql<DeclaredNode["tool"]>`${declaredNodes.node} ->> 'tool'`,
    })
    .from(declaredNodes)
    .where(keyedBy(declaredNodes, "source")),
  add: db.insert(declaredNodes).values(params("source", "key", ...VALUES)),
  setBuiltAt: db
    .update(declaredNodes)
    .set({ builtAt: sql`${param("builtAt")}` })
    .where(keyedBy(declaredNodes, "id")),
  addCode: db.insert(declaredCode).values(params("nodeId", "raw", "compiled")),
  remove: db.delete(declaredNodes).where(keyedBy(declaredNodes, "id")),
  removeCode: db.delete(declaredCode).where(keyedBy(declaredCode, "nodeId")),
}));

type Stored = ReturnType<ReturnType<typeof statements>["stored"]["all"]>[number];

/** Of the nodes that name one table, the one that says the most about it. */
function placeholderFor(group: Declaration[]): Placeholder | undefined {
  const rank = ({ node }: Declaration) => RESOURCE_TYPES.indexOf(node.resourceType);
  const nodes = group.toSorted((a, b) => rank(a) - rank(b)).map(({ node }) => node);
  const relation = nodes[0]?.relation;
  if (!relation) return undefined;
  const { columns, ...facts } = group.find(({ observed }) => observed?.columns.length)?.observed ?? {};
  const listed = () =>
    [...mergeColumns(nodes).values()].map(({ path, type = "" }) => ({ path, ...parseType(type) }));
  return { ...relation, facts, columns: columns ?? listed() };
}

function removeNode(catalog: Catalog, { id, assetId }: Stored): void {
  const { remove, removeCode } = statements(catalog.db);
  remove.run({ id });
  removeCode.run({ nodeId: id });
  if (assetId !== null) markChanged(catalog, assetId);
}

/** Says whether the node is new or has changed. */
function saveNode(
  catalog: Catalog,
  source: string,
  assetId: number | null,
  declaration: Declaration,
  stored?: Stored,
): boolean {
  const { add, addCode, setBuiltAt } = statements(catalog.db);
  const { node } = declaration;
  let { code } = declaration;
  // dbt compiles only the models that its command selects.
  if (code?.raw && !code.compiled) {
    const earlier = codeOf(catalog, { source, key: node.key });
    if (earlier.raw === code.raw) code = earlier;
  }
  const hash = digest("sha1", JSON.stringify([node, code]), "base64url");
  const builtAt = Math.max(declaration.builtAt ?? 0, stored?.builtAt ?? 0) || null;
  if (stored?.hash === hash && stored.assetId === assetId) {
    if (builtAt !== stored.builtAt) setBuiltAt.run({ id: stored.id, builtAt });
    return false;
  }

  if (stored) removeNode(catalog, stored);
  const keyOf = (name?: string) => (node.resourceType === "metric" && name ? nameKey(name) : null);
  const { key, resourceType } = node;
  const keys = { nameKey: keyOf(node.name), titleKey: keyOf(node.title) };
  const nodeId = add.run({
    source,
    key,
    resourceType,
    assetId,
    hash,
    builtAt,
    node,
    ...keys,
  }).lastInsertRowid;
  if (code) addCode.run({ nodeId, raw: code.raw ?? null, compiled: code.compiled ?? null });
  if (assetId !== null) markChanged(catalog, assetId);
  return true;
}

/**
 * Stores what a source declares. With `isAll`, whatever it declared before and leaves out now is withdrawn. If that is
 * over half, as with another project's manifest, nothing changes, unless a loss of up to `confirmedMissing` is confirmed.
 */
export async function storeDeclarations(
  catalog: Catalog,
  source: string,
  declarations: Declaration[],
  { isAll, confirmedMissing = 0 }: { isAll: boolean; confirmedMissing?: number },
) {
  const counts = { tables: 0, added: 0, changed: 0, held: 0 };
  const left = new Map(
    statements(catalog.db)
      .stored.all({ source })
      .map((row) => [row.key, row]),
  );
  const keys = new Set(declarations.map(({ node }) => node.key));
  const lost = isAll ? [...left.keys()].filter((key) => !keys.has(key)).length : 0;
  if (lost > left.size / 2 && lost > confirmedMissing) return { ...counts, held: lost };

  // Dashboards are named after their server. Declared tables belong to other sources, and stay.
  const dashboard = declarations.find(({ node }) => node.relation?.kind === "dashboard")?.node.relation;
  if (dashboard) await followAddress(catalog, source, dashboard.ref.namespace);
  const placeholders = new Placeholders(catalog, source);
  const usable = declarations.filter(({ node, isPartial }) => !isPartial || !left.has(node.key));
  const byTable = groupBy(
    [...new Map(usable.map((it) => [it.node.key, it])).values()].map((declaration) => {
      const { relation, key } = declaration.node;
      const isTable = relation && relation.kind !== "dashboard";
      const name = relation && `${relation.ref.namespace} ${fullName(relation.ref)}`;
      return [
        isTable ? tableKey(storedSpelling(catalog, relation.ref)) : (name ?? key),
        declaration,
      ] as const;
    }),
  );

  await writeInBatches(catalog.db, [...byTable.values()], (group) => {
    const placeholder = placeholderFor(group);
    const assetId = placeholder ? placeholders.store(placeholder) : null;
    const isNew = group.every(({ node }) => !left.has(node.key));
    let hasChanged = false;
    for (const declaration of group) {
      if (saveNode(catalog, source, assetId, declaration, left.get(declaration.node.key))) hasChanged = true;
      left.delete(declaration.node.key);
    }
    if (!placeholder) return;
    counts.tables++;
    if (hasChanged) counts[isNew ? "added" : "changed"]++;
  });
  if (!isAll) return counts;

  await writeInBatches(catalog.db, [...left.values()], (stored) => {
    removeNode(catalog, stored);
    replaceDerivations(catalog, { source, origin: stored.tool, key: stored.key }, []);
  });
  await placeholders.retireUnseen();
  await write(catalog.db, () =>
    storeChecks(
      catalog,
      source,
      declarations.map(({ node }) => node),
    ),
  );
  return counts;
}

/** The health centre holds tables to these limits, and forgets the results of tests that are gone. */
function storeChecks(catalog: Catalog, source: string, nodes: DeclaredNode[]): void {
  const limits = nodes.flatMap(({ relation, freshness }) =>
    relation && freshness
      ? { table: relation.ref, warnAfter: freshness.warnAfterMs, errorAfter: freshness.errorAfterMs }
      : [],
  );
  replaceFreshnessLimits(catalog, source, limits);
  retireOtherTests(
    catalog,
    source,
    nodes.flatMap(({ tests }) => tests.map(({ key }) => key)),
  );
}

export function storeResults(catalog: Catalog, source: string, results: HealthRecord[]): Promise<void> {
  return writeInBatches(catalog.db, results, (result) => storeHealthRecord(catalog, source, result));
}

/** A source that leaves the configuration takes its declarations with it. */
export async function withdrawOtherDeclarations(catalog: Catalog, configured: string[]): Promise<void> {
  const stored = catalog.db.selectDistinct({ source: declaredNodes.source }).from(declaredNodes).all();
  for (const { source } of stored) {
    if (!configured.includes(source))
      await storeDeclarations(catalog, source, [], { isAll: true, confirmedMissing: Infinity });
  }
}
