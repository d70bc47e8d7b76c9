// The queue of views, snapshots and clones whose definitions have to be read, or read again.
import { hash as digest } from "node:crypto";
import { and, eq, inArray, ne, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { Derivation } from "#catalog/model/derivation.ts";
import { type Column, isView, type TableFacts } from "#catalog/model/facts.ts";
import { param, params, preparedFor, unindexed } from "#db/queries.ts";
import { records } from "#db/schema/inventory.ts";
import { derivationParents, derivations, lineageNodes, traces } from "#db/schema/lineage.ts";
import { crawledColumns, crawledFacts, isOnlyDeclared } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { replaceDerivations } from "./store.ts";

export type TraceGap = NonNullable<typeof traces.$inferSelect.gap>;

/** All that an asset's own facts say about where it comes from. */
export interface LineageDefinition {
  view?: Partial<TableFacts["view"]> & { columns: Column[] };
  /** More than one for a family of snapshots. */
  copies: { table: string; of: string }[];
}

type Traced = Pick<Derivation, "target" | "parents" | "sql">;

export interface Trace {
  view: Traced[];
  copy: Traced[];
  gap?: { reason: TraceGap; detail?: string };
}

const statements = preparedFor((db) => {
  const ofAsset = eq(traces.assetId, param("assetId"));
  const original = sql<string>`${records.facts} ->> '$.copyOf.table'`;
  return {
    copies: db
      .select({ table: records.tableName, of: original })
      .from(records)
      .where(
        and(
          eq(records.assetId, param("assetId")),
          ne(records.status, "missing"),
          sql`${original} is not null`,
        ),
      )
      .prepare(),
    find: db.select({ hash: traces.hash }).from(traces).where(ofAsset).prepare(),
    queue: db
      .insert(traces)
      .values({ ...params("assetId", "hash"), pending: true })
      .onConflictDoUpdate({ target: traces.assetId, set: { hash: sql`excluded.hash`, pending: true } })
      .prepare(),
    queueReaders: db
      .update(traces)
      .set({ pending: true })
      .where(
        inArray(
          traces.assetId,
          db
            .select({ id: lineageNodes.node })
            .from(derivationParents)
            .innerJoin(derivations, eq(derivations.id, derivationParents.derivationId))
            .innerJoin(lineageNodes, eq(lineageNodes.nameId, derivations.targetId))
            .where(
              and(eq(derivationParents.nameId, param("nameId")), eq(unindexed(derivations.origin), "view")),
            ),
        ),
      )
      .prepare(),
    pending: db
      .select({ id: traces.assetId })
      .from(traces)
      .where(sql`pending`)
      .limit(param("limit"))
      .prepare(),
    settle: db
      .update(traces)
      .set({ pending: false, gap: sql`${param("gap")}`, detail: sql`${param("detail")}` })
      .where(ofAsset)
      .prepare(),
  };
});

export function lineageDefinitionOf(catalog: Catalog, { id, kind }: Asset): LineageDefinition {
  if (isView(kind) && !isOnlyDeclared(catalog, id)) {
    return { view: { ...crawledFacts(catalog, id).view, columns: crawledColumns(catalog, id) }, copies: [] };
  }
  return { copies: statements(catalog.db).copies.all({ assetId: id }) };
}

/** Queues the asset if its definition is new, has changed or is gone. */
export function queueIfRedefined(catalog: Catalog, asset: Asset): void {
  const { find, queue } = statements(catalog.db);
  const definition = lineageDefinitionOf(catalog, asset);
  const known = find.get({ assetId: asset.id });
  if (!known && !definition.view && definition.copies.length === 0) return;
  const hash = digest("sha1", JSON.stringify([asset.name, definition]), "base64url");
  if (hash !== known?.hash) queue.run({ assetId: asset.id, hash });
}

export function queueViewsReading({ db }: Catalog, nameId: number): void {
  statements(db).queueReaders.run({ nameId });
}

export function pendingTraces({ db }: Catalog, limit: number): number[] {
  return statements(db)
    .pending.all({ limit })
    .map(({ id }) => id);
}

export function saveTrace(catalog: Catalog, assetId: number, trace: Trace): void {
  const seen = { firstSeenAt: catalog.now(), lastSeenAt: catalog.now() };
  for (const origin of ["view", "copy"] as const) {
    // The inventory has already chosen among its sources, so these belong to none of them.
    const key = { source: "", origin, key: String(assetId) };
    replaceDerivations(
      catalog,
      key,
      trace[origin].map((traced) => ({ ...traced, ...seen })),
    );
  }
  const { reason = null, detail = null } = trace.gap ?? {};
  statements(catalog.db).settle.run({ assetId, gap: reason, detail });
}
