// Keeps an asset, with its lineage, for each dashboard that the job log names.

import { hash } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import type { StoredNode } from "#catalog/model/declared.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { DASHBOARD_TYPES, titleOfDashboard } from "#catalog/model/tools/registry.ts";
import {
  assetById,
  type Catalog,
  curatedAssets,
  earliestNow,
  markChanged,
  nodesWhere,
  Placeholders,
  recordEdit,
  removeDerivation,
  storeDerivation,
} from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY } from "#catalog/util/time.ts";
import { inList, upsert } from "#db/queries.ts";
import { edits } from "#db/schema/curation.ts";
import { declaredNodes } from "#db/schema/declared.ts";
import { derivations } from "#db/schema/lineage.ts";
import { loggedDashboards } from "#db/schema/usage.ts";
import { writeInBatches } from "#db/write.ts";
import { observedProjects } from "./coverage.ts";
import { type DashboardJobs, parentOf, readDashboardJobs, type TableUse } from "./dashboard-jobs.ts";

/** No configured source can have this name. */
const SOURCE = "(job log)";

type Stored = typeof loggedDashboards.$inferSelect;
type Identity = Pick<Stored, "tool" | "origin">;

const keyOf = ({ tool, origin }: Identity) => JSON.stringify([tool, origin]);

/** A label may tell of restricted data, and a report's id may open it. So the name, which all can see, holds neither. */
function placeholderOf(identity: Identity) {
  const table = identity.origin ? hash("sha1", keyOf(identity)).slice(0, 10) : "unnamed";
  return {
    ref: { namespace: "job-log", project: "dashboards", dataset: identity.tool, table },
    kind: "dashboard" as const,
    facts: { title: titleOfDashboard(identity.tool, identity.origin && table) },
    columns: [],
  };
}

const UUIDS = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** As a label's value can spell it. */
const labelForm = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_");

/** Finds the declared dashboard that is the same one, by the surest sign that any bears. Two that bear it leave it open. */
function twinFinder(nodes: StoredNode[]): (identity: Identity) => number | undefined {
  const by = (keysOf: (node: StoredNode) => (string | undefined)[]) =>
    groupBy(nodes.flatMap((node) => keysOf(node).map((key) => [key, node.assetId] as const)));
  const inOwnTool = by(({ tool, dashboardId = "" }) => [dashboardId && keyOf({ tool, origin: dashboardId })]);
  const byId = by(({ dashboardId }) => [dashboardId]);
  const byUrl = by(({ url }) => url?.toLowerCase().match(UUIDS) ?? []);
  const byName = by(({ name, title = name }) => [name, title].map(labelForm));
  return (identity) => {
    const { origin } = identity;
    if (!origin) return undefined;
    const [twin, rival] = new Set(
      inOwnTool.get(keyOf(identity)) ??
        byId.get(origin) ??
        byUrl.get(origin) ??
        byName.get(labelForm(origin)),
    );
    return rival === undefined ? (twin ?? undefined) : undefined;
  };
}

/** What people said of a dashboard, and who follows it, goes with it to another asset. Edits made there stay. */
function handOver(catalog: Catalog, from: number, to: number): void {
  const { db } = catalog;
  const curated = curatedAssets(catalog, [from, to]);
  for (const field of ["title", "description", "owners", "tags", "certified"] as const) {
    const said = curated.get(from)?.[field];
    if (!said?.value || curated.get(to)?.[field]?.value) continue;
    const { author = "" } = db.select().from(edits).where(eq(edits.id, said.editId)).get() ?? {};
    const edit = { assetId: to, column: "", field, value: said.value };
    recordEdit(catalog, edit, { author, reason: "Merged dashboards" });
  }
  db.$prepare("update or ignore follows set asset_id = ? where asset_id = ?").run(to, from);
}

function save(catalog: Catalog, assetId: number, jobs: DashboardJobs, before: Stored | undefined): void {
  const { tool, origin, lastUsedAt } = jobs;
  const viewers = jobs.viewers.ranked().map(({ key, ...use }) => ({ account: key, ...use }));
  // A name outlasts the jobs that it was chosen for, so a dataset is never forgotten.
  const known = [...jobs.places, ...(before?.places ?? []).map((place) => JSON.stringify(place))];
  const isUnknown = jobs.isIncomplete || before?.places === null;
  const places = isUnknown ? null : [...new Set(known)].sort().map((place) => JSON.parse(place));
  const reads = viewers.reduce((sum, { count }) => sum + count, 0);
  const row = { assetId, tool, origin, lastUsedAt, reads, viewers, places, successorId: null };
  if (JSON.stringify({ ...before, ...row }) === JSON.stringify(before)) return;
  upsert(catalog.db, loggedDashboards, ["assetId"], row);
  markChanged(catalog, assetId);
}

/** One derivation for each table, so that each edge has its own last sighting. */
async function replaceEdges(catalog: Catalog, seen: Map<number, DashboardJobs>): Promise<void> {
  const { db } = catalog;
  const current = new Map<string, { target: TableRef; use: TableUse }>(
    [...seen].flatMap(([id, { tables }]) => {
      const { namespace, project, dataset, shortName: table } = assetById(catalog, id) as Asset;
      const target = { namespace, project, dataset, table };
      return [...tables].map(([nameId, use]) => [`${id} ${nameId}`, { target, use }] as const);
    }),
  );
  // A stored sighting that is later than the log's would keep its content.
  const outdated = db
    .select()
    .from(derivations)
    .where(and(eq(derivations.source, SOURCE), eq(derivations.origin, "dashboard")))
    .all()
    .filter(({ key, lastSeenAt }) => lastSeenAt > (current.get(key)?.use.lastSeenAt ?? 0));
  await writeInBatches(db, outdated, (derivation) => removeDerivation(catalog, derivation));
  await writeInBatches(db, [...current], ([key, { target, use }]) => {
    const { firstSeenAt, lastSeenAt } = use;
    const evidence = { source: SOURCE, origin: "dashboard", key, firstSeenAt, lastSeenAt } as const;
    storeDerivation(catalog, { ...evidence, target, parents: [parentOf(use)] });
  });
}

/**
 * Call once declarations are stored. A dashboard that has had no job for `lineage.jobEdgeDays` loses its edges and
 * viewers, and leaves the lists unless a tool declares it. A log that is expected but unread fades none.
 */
export async function updateDashboards(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const now = observedProjects(catalog).length > 0 ? earliestNow(catalog) : catalog.now();
  const logged = readDashboardJobs(catalog, now - catalog.settings.lineage.jobEdgeDays * DAY);
  const stored = db.select().from(loggedDashboards).where(isNull(loggedDashboards.successorId)).all();
  if (logged.length + stored.length === 0) return;

  const nodes = nodesWhere(catalog, inList(declaredNodes.resourceType, DASHBOARD_TYPES));
  const declaredIds = new Set(nodes.map(({ assetId }) => assetId));
  const twinOf = twinFinder(nodes);
  const byKey = new Map(stored.map((row) => [keyOf(row), row]));
  const placeholders = new Placeholders(catalog, SOURCE);
  const seen = new Map<number, DashboardJobs>();
  const rowOf = (assetId: number) => eq(loggedDashboards.assetId, assetId);

  await writeInBatches(db, logged, (jobs) => {
    const twin = twinOf(jobs);
    const assetId = twin === undefined || seen.has(twin) ? placeholders.store(placeholderOf(jobs)) : twin;
    const before = byKey.get(keyOf(jobs));
    if (before && before.assetId !== assetId && !seen.has(before.assetId)) {
      markChanged(catalog, before.assetId);
      if (declaredIds.has(before.assetId)) db.delete(loggedDashboards).where(rowOf(before.assetId)).run();
      else {
        handOver(catalog, before.assetId, assetId);
        const gone = { successorId: assetId, reads: 0, viewers: [] };
        db.update(loggedDashboards).set(gone).where(rowOf(before.assetId)).run();
      }
    }
    save(catalog, assetId, jobs, before);
    seen.set(assetId, jobs);
  });

  const faded = stored.filter(({ assetId, reads }) => !seen.has(assetId) && reads > 0);
  await writeInBatches(db, faded, ({ assetId }) => {
    db.update(loggedDashboards).set({ reads: 0, viewers: [] }).where(rowOf(assetId)).run();
    markChanged(catalog, assetId);
  });
  await replaceEdges(catalog, seen);
  await placeholders.retireUnseen();
}
