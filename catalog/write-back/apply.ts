import { and, desc, eq, lt } from "drizzle-orm";
import pLimit from "p-limit";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { ownerNamed } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { fullName } from "#catalog/model/names.ts";
import type {
  DescriptionSession,
  DescriptionWriters,
  WriteOutcome,
  WriteReport,
  WriteResult,
} from "#catalog/model/write-back.ts";
import { noteOwnModification, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { mapItems, type Paging, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
import { assets } from "#db/schema/inventory.ts";
import { descriptionWrites } from "#db/schema/write-back.ts";
import { write } from "#db/write.ts";
import { type WritePlan, writePlanFor } from "./plan.ts";

/** What was written and what it replaced, newest first. */
export function listWrites(catalog: VisibleCatalog, { limit = USUAL_LIMIT, cursor }: Paging) {
  requireRole(catalog.caller, "steward", "read the record of write-back");
  const { name, kind, dataset, shortName } = assets;
  const rows = catalog.db
    .select({ entry: descriptionWrites, asset: { name, kind, dataset, shortName } })
    .from(descriptionWrites)
    .crossJoin(assets)
    .where(
      and(eq(assets.id, descriptionWrites.assetId), cursor ? lt(descriptionWrites.id, cursor) : undefined),
    )
    .orderBy(desc(descriptionWrites.id))
    .limit(limit + 1)
    .all();
  return mapItems(
    uncounted(rows, { limit }, ({ entry }) => entry.id),
    ({ entry: { assetId, ...entry }, asset }) => ({
      ...entry,
      asset,
      authorName: ownerNamed(catalog, entry.author).title,
    }),
  );
}

/** For one request to the portal, which has to end before a proxy gives up on it. */
export const MAX_ASSETS_PER_WRITE = 500;
const ASSETS_AT_ONCE = 16;
const NO_ANSWER = "No answer is on record, so it may have been written. Writing it again is safe.";

export const approvalsInput = z
  .array(z.strictObject({ name: z.string(), fingerprint: z.string().describe("As the preview gave it") }))
  .min(1)
  .max(MAX_ASSETS_PER_WRITE);

export function requireWriters(writers: DescriptionWriters): void {
  if (writers.size > 0) return;
  throw new HeliosError(
    "conflict",
    'Write-back is off. Set "writeBack: true" on a BigQuery source to allow it.',
  );
}

/** Writes exactly what the preview showed for these assets. One asset's failure does not stop the others. */
export async function writeBack(
  catalog: VisibleCatalog,
  writers: DescriptionWriters,
  approvals: z.output<typeof approvalsInput>,
): Promise<WriteOutcome[]> {
  requireRole(catalog.caller, "steward", "write descriptions back");
  requireWriters(writers);
  const approved = new Map(
    approvals.map(({ name, fingerprint }) => {
      const asset = resolveAsset(catalog, name);
      return [asset.id, { asset, fingerprint }];
    }),
  );

  const sessions = new Map<string, Promise<DescriptionSession>>();
  function sessionFor({ source, writer }: WritePlan): Promise<DescriptionSession> {
    const session = sessions.get(source) ?? writer.connect();
    sessions.set(source, session);
    return session;
  }
  try {
    const outcomes = await pLimit(ASSETS_AT_ONCE).map(approved.values(), ({ asset, fingerprint }) => {
      const plan = writePlanFor(catalog, writers, asset);
      if (plan?.fingerprint === fingerprint) return carryOut(catalog, asset, plan, sessionFor);
      return [{ name: asset.name, column: null, outcome: "stale" as const, detail: null }];
    });
    return outcomes.flat();
  } finally {
    for (const session of await Promise.allSettled(sessions.values())) {
      if (session.status === "fulfilled") session.value.close();
    }
  }
}

async function carryOut(
  visible: VisibleCatalog,
  asset: Asset,
  plan: WritePlan,
  sessionFor: (plan: WritePlan) => Promise<DescriptionSession>,
): Promise<WriteOutcome[]> {
  const catalog = wholeOf(visible);
  const { source, ref } = plan;
  const changes = plan.changes.flatMap(({ held, ...change }) => (held ? [] : change));
  const untried = plan.changes.flatMap(({ column, held }): WriteOutcome[] =>
    held ? [{ name: asset.name, column, outcome: "held", detail: held }] : [],
  );
  if (changes.length === 0) return untried;

  // Logged first, so that neither a full disk nor a kill can leave a write without its record.
  const entry = {
    assetId: asset.id,
    source,
    target: fullName(ref),
    author: visible.caller.id,
    at: catalog.now(),
  };
  const logged = await write(catalog.db, () =>
    changes.map((change) =>
      catalog.db
        .insert(descriptionWrites)
        .values({ ...entry, ...change, outcome: "failed", detail: NO_ANSWER })
        .returning({ id: descriptionWrites.id })
        .get(),
    ),
  );
  const { results, modified } = await sessionFor(plan)
    .then((session) => session.write(ref, changes))
    .catch((error): WriteReport => {
      if (!(error instanceof HeliosError)) throw error;
      return { results: changes.map((change) => ({ ...change, outcome: "failed", detail: error.message })) };
    });

  await write(catalog.db, () => {
    for (const [index, { id }] of logged.entries()) {
      const { outcome, detail = null } = results[index] as WriteResult;
      catalog.db
        .update(descriptionWrites)
        .set({ outcome, detail, at: catalog.now() })
        .where(eq(descriptionWrites.id, id))
        .run();
    }
    if (modified) noteOwnModification(catalog, ref, modified);
  });
  const tried = results.map(({ column, outcome, detail = null }) => ({
    name: asset.name,
    column,
    outcome,
    detail,
  }));
  return [...tried, ...untried];
}
