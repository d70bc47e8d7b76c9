// The queue of views, routines, snapshots and clones whose definitions have to be read, or read again.
import { hash as digest } from "node:crypto";
import { and, eq, inArray, ne, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { Derivation } from "#catalog/model/derivation.ts";
import { type Column, isView, type Routine, type TableFacts } from "#catalog/model/facts.ts";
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
  routine?: Routine;
  /** More than one for a family of snapshots. */
  copies: { table: string; of: string }[];
}

type Traced = Pick<Derivation, "target" | "parents" | "sql">;

export interface Trace {
  view: Traced[];
  /** The tables that a procedure writes. */
  routine?: Traced[];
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
      ),
    find: db.select({ hash: traces.hash }).from(traces).where(ofAsset),
    queue: db
      .insert(traces)
      .values({ ...params("assetId", "hash"), pending: true })
      .onConflictDoUpdate({ target: traces.assetId, set: { hash: sql`excluded.hash`, pending: true } }),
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
      ),
    // A caller's lineage holds that of the bodies beneath it. One with a gap may have been waiting for this routine.
    queueCallers: db.$prepare<{ assetId: number }>(`
      with recursive callers (id) as (
        select :assetId
        union select asset_id from traces where gap = 'routine' and not pending
        union select child.node from callers
          cross join assets on assets.id = callers.id and assets.kind = 'routine'
          cross join lineage_nodes parent on parent.node = callers.id
          cross join derivation_parents p on p.name_id = parent.name_id
          cross join derivations d on d.id = p.derivation_id and d.origin = 'view'
          cross join lineage_nodes child on child.name_id = d.target_id)
      update traces set pending = true where asset_id in callers and not pending`),
    pending: db.select({ id: traces.assetId }).from(traces).where(sql`pending`).limit(param("limit")),
    settle: db
      .update(traces)
      .set({ pending: false, gap: sql`${param("gap")}`, detail: sql`${param("detail")}` })
      .where(ofAsset),
  };
});

export function lineageDefinitionOf(catalog: Catalog, { id, kind, status }: Asset): LineageDefinition {
  // One that is gone writes nothing any more.
  if (kind === "routine")
    return { routine: status === "missing" ? undefined : crawledFacts(catalog, id).routine, copies: [] };
  if (isView(kind) && !isOnlyDeclared(catalog, id)) {
    return { view: { ...crawledFacts(catalog, id).view, columns: crawledColumns(catalog, id) }, copies: [] };
  }
  return { copies: statements(catalog.db).copies.all({ assetId: id }) };
}

/** Queues the asset if its definition is new, has changed or is gone. */
export function queueIfRedefined(catalog: Catalog, asset: Asset): void {
  const { find, queue, queueCallers } = statements(catalog.db);
  const definition = lineageDefinitionOf(catalog, asset);
  const known = find.get({ assetId: asset.id });
  if (!known && !definition.view && !definition.routine && definition.copies.length === 0) return;
  const hash = digest("sha1", JSON.stringify([asset.name, definition]), "base64url");
  if (hash === known?.hash) return;
  queue.run({ assetId: asset.id, hash });
  if (asset.kind === "routine") queueCallers.run({ assetId: asset.id });
}

/** Changes whenever a routine does. */
export function routinesVersion({ db }: Catalog): string {
  const rows = db
    .select({ hash: records.hash, id: records.assetId })
    .from(records)
    .where(eq(records.kind, "routine"));
  return digest("sha1", JSON.stringify(rows.orderBy(records.id).all()), "base64url");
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
  for (const origin of ["view", "routine", "copy"] as const) {
    // The inventory has already chosen among its sources, so these belong to none of them.
    const key = { source: "", origin, key: String(assetId) };
    replaceDerivations(
      catalog,
      key,
      (trace[origin] ?? []).map((traced) => ({ ...traced, ...seen })),
    );
  }
  const { reason = null, detail = null } = trace.gap ?? {};
  statements(catalog.db).settle.run({ assetId, gap: reason, detail });
}
