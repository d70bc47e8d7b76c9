import { and, eq, inArray, ne, not, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { behindDashboards } from "#catalog/declared";
import {
  uncrawledUnderViews,
  unseenUnderViews,
  viewDependencies,
  viewsWithIncompleteParents,
} from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import type { DatasetFacts, TableFacts } from "#catalog/model/facts.ts";
import { KINDS_OF_USE } from "#catalog/model/job-pattern.ts";
import { isSamePlace } from "#catalog/model/jobs.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { LOGGED_NAMESPACES } from "#catalog/model/systems.ts";
import { assetById, type Catalog, crawledFacts, latestNow, logEnd, progressOf } from "#catalog/store";
import {
  computeCost,
  everyUnknownRead,
  firstEvidence,
  hasUnexplainedRead,
  ratesIn,
  storageCost,
  type Work,
} from "#catalog/usage";
import { DAY } from "#catalog/util/time.ts";
import { keyedBy, param, preparedFor, unindexed } from "#db/queries.ts";
import { cleanupCases, verdicts } from "#db/schema/cleanup.ts";
import { assets, records } from "#db/schema/inventory.ts";
import { dayNumber, withHistories } from "../log-history.ts";
import { type Observation, observer } from "../observation.ts";
import { classifyReads } from "./classify-reads.ts";
import type { VerdictInput } from "./judge.ts";

/** When a complete listing last looked where a table would be. Zero if none does, as for one that is excluded. */
type ListedAt = (ref: TableRef) => number;

/**
 * A read without usable SQL counts for the views above the table that the log lists. These views have unknown parents,
 * so any such read may have come through them.
 */
function viewsWithUnknownParents(
  catalog: Catalog,
  subjects: Map<number, VerdictInput>,
  windowStart: number,
  listedAt: ListedAt,
): number[] {
  const isAnyBlind =
    [...subjects.values()].some(({ readBlindly }) => readBlindly) || hasUnexplainedRead(catalog, windowStart);
  if (!isAnyBlind) return [];
  // A view that merely calls a function is found through the tables that it does name.
  const untraced = [...viewsWithIncompleteParents(catalog)].flatMap(([id, gap]) =>
    gap === "routine" && subjects.get(id)?.needs.some(({ parent }) => !subjects.get(parent)?.isRoutine)
      ? []
      : id,
  );
  const overUnlisted = unseenUnderViews(catalog).filter((parent) => !listedAt(parent));
  return [...untraced, ...uncrawledUnderViews(catalog).keys(), ...overUnlisted.map(({ viewId }) => viewId)];
}

/**
 * Returns a test for whether an observed project has, in a location, copied or extracted a table that the log
 * does not name. The organization's log names none, and is mostly about others' tables, so it is left out.
 */
function sourcelessCopies(catalog: Catalog, since: number): (location: string | null) => boolean {
  const places = new Set<string>();
  for (const { log, kind, outcome, reader, location } of everyUnknownRead(catalog, { since })) {
    const isCopy = log === "jobs" && (kind === "copy" || kind === "extract") && outcome !== "failed";
    if (isCopy && KINDS_OF_USE.includes(reader.kind)) places.add(location);
  }
  return (location) => [...places].some((place) => isSamePlace(place, location ?? ""));
}

/**
 * Pairs each table of a linked dataset with the table that it mirrors. BigQuery names the source's project by
 * its number, which the catalog does not know, so every dataset of the right name is taken to be the source.
 */
function linkedTables(
  { db }: Catalog,
  datasets: Map<number, DatasetFacts>,
): { child: number; parent: number }[] {
  const origin = alias(assets, "origin");
  return [...datasets].flatMap(([id, { linkedFrom }]) => {
    if (!linkedFrom) return [];
    const sourceName = linkedFrom.slice(linkedFrom.lastIndexOf(".") + 1);
    return db
      .select({ child: assets.id, parent: origin.id })
      .from(assets)
      .innerJoin(
        origin,
        and(eq(origin.shortName, sql`${assets.shortName} collate nocase`), eq(origin.dataset, sourceName)),
      )
      .where(and(eq(assets.datasetId, id), ne(origin.datasetId, id)))
      .all();
  });
}

/** The input to a verdict, with the figures that are stored beside it. */
export interface AssetEvidence extends VerdictInput {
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
    .where(and(eq(records.assetId, param("id")), not(records.isDeclaration))),
  knownSince: db.select({ at: verdicts.knownSince }).from(verdicts).where(keyedBy(verdicts, "assetId")),
}));

/**
 * Gathers every asset that has a job log and may still exist. A view that could not be read is included, since it still
 * needs its parents.
 */
export function gatherEvidence(catalog: Catalog, listedAt: ListedAt): Map<number, AssetEvidence> {
  const { db } = catalog;
  const ids = db
    .select({ id: assets.id })
    .from(assets)
    .crossJoin(records)
    .where(
      and(
        inArray(unindexed(assets.namespace), LOGGED_NAMESPACES),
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

  // Time stops where the log ends, so that an unread log cannot make a read look old or a reader overdue.
  const now = logEnd(catalog) ?? catalog.now();
  const windowStart = now - catalog.settings.cleanup.windowDays * DAY;
  const observe = observer(catalog);
  const lacksSources = sourcelessCopies(catalog, windowStart);
  const datasets = new Map<number, DatasetFacts>();
  const evidence = new Map<number, AssetEvidence>();
  const links: { child: number; parent: number; ground: VerdictInput["needs"][number]["ground"] }[] = [];

  // Set by the upgrade from 0.1.0, which did not store what BigQuery answered from materialized views.
  const lacksRewrites = progressOf("usage: rewrites logged since", 0).read(catalog) > windowStart;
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
    const { builds, ...weighed } = classifyReads(history, {
      today: dayNumber(now),
      firstDayOfWindow: dayNumber(windowStart),
      hasGap: (from, to) => observation.gaps.some((gap) => gap.from < to * DAY && gap.to > from * DAY),
      standingOf,
    });
    for (const build of builds) links.push({ ...build, parent: id });
    const age = figures.knownSince <= windowStart ? "old" : isDated ? "young" : "no-age";
    const { project, datasetId, shortName } = asset;
    evidence.set(id, {
      project,
      datasetId,
      shortName,
      isRoutine: asset.kind === "routine",
      ...figures,
      ...weighed,
      doubt:
        doubtAbout(asset, age, observation) ??
        doubtAboutReplicas(dataset, hasReplicas) ??
        (lacksRewrites && asset.kind === "materialized-view" ? "no-rewrites" : undefined) ??
        (lacksSources(observation.location) ? "no-sources" : undefined),
      isExposed: exposed.has(id),
      needs: [],
    });
  }

  for (const { from, to } of viewDependencies(catalog))
    links.push({ child: to, parent: from, ground: "has-view" });
  for (const link of linkedTables(catalog, datasets)) links.push({ ...link, ground: "has-view" });
  for (const { child, parent, ground } of links) {
    if (child !== parent && judged.has(parent)) evidence.get(child)?.needs.push({ parent, ground });
  }
  for (const id of viewsWithUnknownParents(catalog, evidence, windowStart, listedAt)) {
    const view = evidence.get(id);
    if (view) view.doubt ??= "no-text";
  }
  return evidence;
}

function doubtAbout(
  asset: Asset,
  age: "old" | "young" | "no-age",
  observation: Observation,
): VerdictInput["doubt"] {
  if (age === "young") return age;
  if (asset.status !== "present") return "not-seen";
  if (observation.uncovered.length > 0) return "no-log";
  return age === "no-age" ? age : undefined;
}

function doubtAboutReplicas(dataset: DatasetFacts, hasOwnReplicas: boolean): VerdictInput["doubt"] {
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
    knownSince.get({ assetId: id })?.at,
    logged.firstAt,
    ...all.map(({ facts }) => facts.createdAt),
  ].filter((time) => time !== undefined);
  const storage = current.reduce((sum, table) => sum + storageCost(table, dataset, rates, catalog.now()), 0);
  return {
    location,
    hasReplicas: current.some(({ hasReplicas }) => hasReplicas),
    isDated: all.some(({ facts }) => facts.createdAt !== undefined),
    // This machine's clock is used only if nothing else dates the table.
    knownSince: evidence.length > 0 ? evidence.reduce((a, b) => Math.min(a, b)) : latestNow(catalog),
    expiresAt: asset.kind === "family" ? null : (current[0]?.expiresAt ?? null),
    storageCost: storage,
    cost: storage + computeCost(logged.work, rates),
  };
}
