import { and, eq, ne, not } from "drizzle-orm";
import { param, preparedFor, unindexed } from "#db/queries.ts";
import { cleanupCases, verdicts } from "#db/schema/cleanup.ts";
import { assets, records } from "#db/schema/inventory.ts";
import type { Catalog } from "../../catalog.ts";
import { latestNow, logEnd } from "../../clock.ts";
import { behindDashboards } from "../../declared/dashboards.ts";
import { assetById, crawledFacts } from "../../inventory/assets.ts";
import { viewDependencies } from "../../lineage/view-dependencies.ts";
import type { Asset } from "../../model/asset.ts";
import type { DatasetFacts, TableFacts } from "../../model/facts.ts";
import { BIGQUERY } from "../../model/names.ts";
import { DAY } from "../../model/time.ts";
import { firstEvidence } from "../../usage/history.ts";
import { dayNumber, withHistories } from "../log-history.ts";
import { type Observation, observer } from "../observation.ts";
import { computeCost, ratesIn, storageCost, type Work } from "./cost.ts";
import type { Subject } from "./judge.ts";
import { linkedTables } from "./linked-tables.ts";
import { sourcelessCopies } from "./sourceless-copies.ts";
import { type ListedAt, viewsOpenToAnyBlindRead } from "./unseen-views.ts";
import { weighReads } from "./weigh-reads.ts";

/** A subject, with the figures that are stored beside its verdict. */
export interface Dossier extends Subject {
  datasetId: number;
  shortName: string;
  knownSince: number;
  lastUseDay: number | null;
  expiresAt: number | null;
  storageCost: number;
  cost: number;
}

const statements = preparedFor((db) => ({
  tables: db
    .select({ name: records.tableName, status: records.status, facts: records.facts })
    .from(records)
    .where(and(eq(records.assetId, param("id")), not(records.isDeclaration)))
    .prepare(),
  knownSince: db
    .select({ at: verdicts.knownSince })
    .from(verdicts)
    .where(eq(verdicts.assetId, param("id")))
    .prepare(),
}));

/** Everything in BigQuery that may still exist is judged, since a view that could not be read still needs its parents. */
export function gatherDossiers(catalog: Catalog, listedAt: ListedAt): Map<number, Dossier> {
  const { db } = catalog;
  const ids = db
    .select({ id: assets.id })
    .from(assets)
    .crossJoin(records)
    .where(
      and(
        eq(unindexed(assets.namespace), BIGQUERY),
        ne(assets.kind, "dataset"),
        ne(assets.status, "missing"),
        eq(records.id, assets.recordId),
        not(records.isDeclaration),
      ),
    )
    .all()
    .map(({ id }) => id);
  const judged = new Set(ids);
  const removed = new Set(
    db
      .select({ id: cleanupCases.assetId })
      .from(cleanupCases)
      .where(eq(cleanupCases.state, "removed"))
      .all()
      .map(({ id }) => id),
  );
  const standingOf = (node: number) =>
    judged.has(node) ? "judged" : removed.has(node) ? "removed" : "outside";

  // Time in which no log was read makes no read old and no reader overdue.
  const now = logEnd(catalog) ?? catalog.now();
  const windowStart = now - catalog.settings.cleanup.windowDays * DAY;
  const observe = observer(catalog);
  const lacksSources = sourcelessCopies(catalog, windowStart);
  const datasets = new Map<number, DatasetFacts>();
  const dossiers = new Map<number, Dossier>();
  const links: { child: number; parent: number; ground: Subject["needs"][number]["ground"] }[] = [];

  const exposed = behindDashboards(catalog);
  const firstLogged = firstEvidence(catalog);
  for (const [id, history] of withHistories(catalog, ids)) {
    const asset = assetById(catalog, id) as Asset;
    const dataset = datasets.get(asset.datasetId) ?? crawledFacts(catalog, asset.datasetId);
    datasets.set(asset.datasetId, dataset);
    const { location, isDated, hasReplicas, ...figures } = figuresOf(catalog, asset, dataset, {
      ...history,
      firstAt: firstLogged.get(id),
    });
    const observation = observe(asset.project, location);
    const { builds, ...weighed } = weighReads(history, {
      today: dayNumber(now),
      firstDayOfWindow: dayNumber(windowStart),
      hasGap: (from, to) => observation.gaps.some((gap) => gap.from < to * DAY && gap.to > from * DAY),
      standingOf,
    });
    for (const build of builds) links.push({ ...build, parent: id });
    const age = figures.knownSince <= windowStart ? "old" : isDated ? "young" : "no-age";
    const { project, datasetId, shortName } = asset;
    dossiers.set(id, {
      project,
      datasetId,
      shortName,
      ...figures,
      ...weighed,
      doubt:
        doubtAbout(asset, age, observation) ??
        doubtAboutReplicas(dataset, hasReplicas) ??
        (lacksSources(observation.location) ? "no-sources" : undefined),
      isExposed: exposed.has(id),
      needs: [],
    });
  }

  for (const { from, to } of viewDependencies(catalog))
    links.push({ child: to, parent: from, ground: "has-view" });
  for (const link of linkedTables(catalog, datasets)) links.push({ ...link, ground: "has-view" });
  for (const { child, parent, ground } of links) {
    if (child !== parent && judged.has(parent)) dossiers.get(child)?.needs.push({ parent, ground });
  }
  for (const id of viewsOpenToAnyBlindRead(catalog, dossiers, windowStart, listedAt)) {
    const view = dossiers.get(id);
    if (view) view.doubt ??= "no-text";
  }
  return dossiers;
}

function doubtAbout(
  asset: Asset,
  age: "old" | "young" | "no-age",
  observation: Observation,
): Subject["doubt"] {
  if (age === "young") return age;
  if (asset.status !== "present") return "not-seen";
  if (observation.uncovered.length > 0) return "no-log";
  return age === "no-age" ? age : undefined;
}

function doubtAboutReplicas(dataset: DatasetFacts, hasOwnReplicas: boolean): Subject["doubt"] {
  if (hasOwnReplicas || dataset.replicaLocations) return "replicated";
  return dataset.replicasUnknown ? "no-replica-list" : undefined;
}

function figuresOf(
  catalog: Catalog,
  asset: Asset,
  dataset: DatasetFacts,
  logged: { firstAt?: number; work: Work },
) {
  const { id } = asset;
  const { tables, knownSince } = statements(catalog.db);
  const all = tables.all({ id }).map((table) => ({ ...table, facts: table.facts as TableFacts }));
  // Two sources may report the same table.
  const current = [
    ...new Map(all.filter(({ status }) => status === asset.status).map((it) => [it.name, it.facts])).values(),
  ];
  const location = current[0]?.location ?? dataset.location;
  const rates = ratesIn(catalog.settings.cleanup, location);

  const evidence = [
    knownSince.get({ id })?.at,
    logged.firstAt,
    ...all.map(({ facts }) => facts.createdAt),
  ].filter((time) => time !== undefined);
  const storage = current.reduce((sum, table) => sum + storageCost(table, dataset, rates, catalog.now()), 0);
  return {
    location,
    hasReplicas: current.some(({ hasReplicas }) => hasReplicas),
    isDated: all.some(({ facts }) => facts.createdAt !== undefined),
    // This machine's clock dates only a table that nothing else does.
    knownSince: evidence.length > 0 ? evidence.reduce((a, b) => Math.min(a, b)) : latestNow(catalog),
    expiresAt: asset.kind === "family" ? null : (current[0]?.expiresAt ?? null),
    storageCost: storage,
    cost: storage + computeCost(logged.work, rates),
  };
}
