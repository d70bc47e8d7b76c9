import { eq, sql } from "drizzle-orm";
import type { DeclaredCode, StoredNode } from "#catalog/model/declared.ts";
import { keyedBy, param, preparedFor } from "#db/queries.ts";
import { declaredCode, declaredNodes } from "#db/schema/declared.ts";
import { write } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";
import { replaceDerivations } from "../edges/store.ts";

type NodeKey = Pick<StoredNode, "source" | "key">;

const statements = preparedFor((db) => {
  const keyed = keyedBy(declaredNodes, "key", "source");
  return {
    code: db
      .select({ raw: declaredCode.raw, compiled: declaredCode.compiled })
      .from(declaredNodes)
      .innerJoin(declaredCode, eq(declaredCode.nodeId, declaredNodes.id))
      .where(keyed),
    traced: db.select({ hash: declaredNodes.tracedHash }).from(declaredNodes).where(keyed),
    setTraced: db
      .update(declaredNodes)
      .set({ tracedHash: sql`${param("hash")}` })
      .where(keyed),
  };
});

export function codeOf({ db }: Catalog, { source, key }: NodeKey): DeclaredCode {
  const { raw, compiled } = statements(db).code.get({ source, key }) ?? {};
  return { raw: raw ?? undefined, compiled: compiled ?? undefined };
}

/** Null for a node that is new or has changed since it was traced. */
export function tracedHashOf({ db }: Catalog, { source, key }: NodeKey): string | null {
  return statements(db).traced.get({ source, key })?.hash ?? null;
}

/** Makes `found` each node's whole lineage, in one transaction. */
export function saveTraces(
  catalog: Catalog,
  traced: { node: StoredNode; hash: string; found: Parameters<typeof replaceDerivations>[2] }[],
): Promise<void> {
  return write(catalog.db, () => {
    for (const {
      node: { source, tool, key },
      hash,
      found,
    } of traced) {
      replaceDerivations(catalog, { source, origin: tool, key }, found);
      statements(catalog.db).setTraced.run({ source, key, hash });
    }
  });
}
