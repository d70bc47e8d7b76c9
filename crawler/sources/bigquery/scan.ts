import type { Problem } from "#catalog/model/crawl.ts";
import { BIGQUERY, besideTable, type DatasetRef, type Ref, type TableRef } from "#catalog/model/names.ts";
import type { CrawlContext, SourceScope } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { text } from "../shared/json.ts";
import type { BigQueryApi } from "./api/api.ts";
import { asFailure, BigQueryFailure } from "./api/errors.ts";
import { getDataset, getRoutine, getTable, listDatasets, listRoutines, listTables } from "./api/metadata.ts";
import { flatMapConcurrently } from "./concurrency.ts";
import { explainFailure, NO_DATASETS, problemWith, TableProblems, WHOLE_WAREHOUSE } from "./problems.ts";
import type { ResourceRecord } from "./records.ts";
import { adviceOnReplicas, REPLICAS_KEY, type RegionReplicas, readReplicas } from "./replicas.ts";
import { adviceOnVersions, type RegionVersions, readVersions } from "./versions.ts";

const PROJECTS_AT_ONCE = 8;

/** The queries about one project in one location. */
interface Region {
  versions: Promise<RegionVersions> | undefined;
  replicas: Promise<RegionReplicas> | undefined;
}

interface DatasetToRead {
  ref: DatasetRef;
  /** False for one that only an earlier crawl knows of. */
  isListed: boolean;
  /** Its project's queries by location, which are forgotten with the project's last dataset. */
  regions: Map<string, Region>;
}

/** A routine's id may differ from its name in the catalog. */
type TableToFetch = { type: "fetch"; ref: TableRef; version: string | undefined; routineId?: string };

/** One pass over the warehouse, as a pipeline: projects give datasets, which give tables to fetch. */
export class InventoryScan {
  private readonly outcomes: { scope: SourceScope; outcome: "complete" | "failed" }[] = [];
  private readonly problems: Problem[] = [];
  private readonly tableProblems = new TableProblems();
  /** One for each project and kind of failure, as a role that is lacking fails every dataset alike. */
  private readonly routineProblems = new Map<string, Problem>();
  private readonly projectFailures: HeliosError[] = [];

  constructor(
    private readonly api: BigQueryApi,
    private readonly covers: (ref: Ref) => boolean,
    private readonly context: CrawlContext,
  ) {}

  async *read(): AsyncGenerator<ResourceRecord> {
    const { concurrency } = this.api.settings;
    const projects = new Set(this.api.settings.projects);
    const known = this.context.knownDatasets();
    const datasets = flatMapConcurrently(projects, PROJECTS_AT_ONCE, (id) => this.readProject(id, known));
    const steps = flatMapConcurrently(datasets, concurrency, (dataset) => this.readDataset(dataset));

    let hasRead = false;
    try {
      for await (const reading of flatMapConcurrently(steps, concurrency, (step) => this.fetch(step))) {
        hasRead = true;
        yield reading;
      }
    } catch (error) {
      if (!hasRead || !(error instanceof HeliosError)) throw error;
      // Tables that were listed but never fetched would look missing, so no listing counts as complete.
      this.outcomes.length = 0;
      this.fail({}, { subject: WHOLE_WAREHOUSE, message: `Reading stopped early. ${error.message}` });
    }
    const [firstFailure] = this.projectFailures;
    if (firstFailure && !hasRead && this.projectFailures.length === projects.size) throw firstFailure;

    for (const problem of [...this.problems, ...this.tableProblems.all(), ...this.routineProblems.values()])
      yield { type: "problem", problem };
    for (const outcome of this.outcomes) yield { type: "scope", ...outcome };
  }

  private async *readProject(project: string, known: DatasetRef[]): AsyncGenerator<DatasetToRead> {
    const { ids, unreachable, failure } = await listDatasets(this.api, project);
    if (failure) {
      const message = `The datasets of ${project} could not be listed. ${explainFailure(failure)}`;
      this.projectFailures.push(new HeliosError(failure.code, message));
      this.fail({ project }, { subject: project, message });
    } else if (unreachable.size > 0) {
      const message = `BigQuery could not reach its datasets in ${[...unreachable].join(", ")}.`;
      this.fail({ project }, { subject: project, message });
    } else {
      this.outcomes.push({ scope: { project }, outcome: "complete" });
      if (ids.size === 0 && !this.api.settings.matched?.includes(project)) this.notify(project, NO_DATASETS);
    }

    // BigQuery leaves forbidden datasets out of the listing, so each one that we know of is asked for.
    // A 404 for a dataset proves nothing, though, while its project or location does not answer.
    const isWhole = !failure && unreachable.size === 0;
    const unlisted = isWhole ? known.filter((ref) => ref.project === project).map((ref) => ref.dataset) : [];
    const regions = new Map<string, Region>();
    for (const dataset of new Set([...ids, ...unlisted])) {
      const ref = { namespace: BIGQUERY, project, dataset };
      if (this.covers(ref)) yield { ref, isListed: ids.has(dataset), regions };
    }
  }

  private async *readDataset({
    ref,
    isListed,
    regions,
  }: DatasetToRead): AsyncGenerator<ResourceRecord | TableToFetch> {
    const scope = { project: ref.project, dataset: ref.dataset };
    const resource = await getDataset(this.api, ref).catch(asFailure);
    if (resource instanceof BigQueryFailure) {
      if (resource.kind === "not-found" && !isListed) this.outcomes.push({ scope, outcome: "complete" });
      else this.fail(scope, problemWith(ref, resource));
      return;
    }
    const region = this.regionOf(ref.project, text(resource.location), regions);
    const [{ ids, failure }, versions, replicas] = await Promise.all([
      listTables(this.api, ref),
      region?.versions,
      region?.replicas,
    ]);
    const ownReplicas = replicas === "unknown" ? replicas : replicas?.get(ref.dataset);
    yield { type: "dataset", ref, resource: { ...resource, [REPLICAS_KEY]: ownReplicas } };
    if (failure) this.fail(scope, problemWith(ref, failure));
    else this.outcomes.push({ scope, outcome: "complete" });

    for (const table of ids) {
      const tableRef = { ...ref, table };
      if (!this.covers(tableRef)) continue;
      // Read before the table is fetched, so a change in between shows as a new version next time.
      const version = versions?.get(ref.dataset)?.get(table);
      yield this.isUnchanged(tableRef, version)
        ? { type: "unchanged", ref: tableRef }
        : { type: "fetch", ref: tableRef, version };
    }
    // Without all the tables' names, a routine could take one of them.
    if (!failure) yield* this.readRoutines(ref, ids);
  }

  private async *readRoutines(
    dataset: DatasetRef,
    tables: Set<string>,
  ): AsyncGenerator<ResourceRecord | TableToFetch> {
    const { etags, failure } = await listRoutines(this.api, dataset);
    if (failure) yield this.routinesUnread(dataset, failure);
    for (const [routineId, version] of etags) {
      if (!this.covers({ ...dataset, table: routineId })) continue;
      const ref = { ...dataset, table: tables.has(routineId) ? besideTable(routineId) : routineId };
      yield this.isUnchanged(ref, version)
        ? { type: "unchanged", ref, isRoutine: true }
        : { type: "fetch", ref, version, routineId };
    }
  }

  private routinesUnread({ project, dataset }: DatasetRef, failure: BigQueryFailure): ResourceRecord {
    this.routineProblems.set(`${project} ${failure.kind}`, {
      subject: project,
      message: `Some routines could not be read, so lineage stops at their calls. ${explainFailure(failure)}`,
      // A role made for tables alone is a choice, and a routine may be dropped between two calls.
      notice: failure.kind === "denied" || failure.kind === "not-found" || undefined,
    });
    return { type: "scope", scope: { project, dataset, routines: true }, outcome: "failed" };
  }

  private isUnchanged(ref: TableRef, version: string | undefined): boolean {
    return version !== undefined && !this.context.fullSweep && version === this.context.knownVersion(ref);
  }

  private async *fetch(step: ResourceRecord | TableToFetch): AsyncGenerator<ResourceRecord> {
    if (step.type !== "fetch") return yield step;
    const { ref, version, routineId } = step;
    if (routineId) {
      const resource = await getRoutine(this.api, { ...ref, table: routineId }).catch(asFailure);
      return yield resource instanceof BigQueryFailure
        ? this.routinesUnread(ref, resource)
        : { type: "routine", ref, resource, version };
    }
    const resource = await getTable(this.api, ref).catch(asFailure);
    if (!(resource instanceof BigQueryFailure)) return yield { type: "table", ref, resource, version };
    this.tableProblems.add(ref, resource);
    const { project, dataset, table } = ref;
    yield { type: "scope", scope: { project, dataset, table }, outcome: "failed" };
  }

  private regionOf(project: string, location: string | undefined, regions: DatasetToRead["regions"]) {
    if (!location) return undefined;
    const { changeDetection, jobLog } = this.api.settings;
    const region = regions.get(location.toLowerCase()) ?? {
      versions: changeDetection ? this.readVersionsOrNone(project, location) : undefined,
      // Without a job log nothing is called unused, so replicas do not matter.
      replicas: jobLog.enabled ? this.readReplicasOrUnknown(project, location) : undefined,
    };
    regions.set(location.toLowerCase(), region);
    return region;
  }

  private async readReplicasOrUnknown(project: string, location: string): Promise<RegionReplicas> {
    const replicas = await readReplicas(this.api, project, location).catch(asFailure);
    if (!(replicas instanceof BigQueryFailure)) return replicas;
    const advice = adviceOnReplicas(replicas, this.api.settings, project);
    const message = `Its replicas could not be listed, so nothing there is called unused. ${replicas.message} ${advice}`;
    this.notify(`${project} in ${location}`, message.trim());
    return "unknown";
  }

  private async readVersionsOrNone(project: string, location: string): Promise<RegionVersions> {
    const versions = await readVersions(this.api, project, location).catch(asFailure);
    if (!(versions instanceof BigQueryFailure)) return versions;
    const advice = adviceOnVersions(versions, this.api.settings, project);
    const message = `Changes could not be detected, so every table was fetched. ${versions.message} ${advice}`;
    this.notify(`${project} in ${location}`, message);
    return new Map();
  }

  private fail(scope: SourceScope, problem: Problem): void {
    this.outcomes.push({ scope, outcome: "failed" });
    this.problems.push(problem);
  }

  private notify(subject: string, message: string): void {
    this.problems.push({ subject, message, notice: true });
  }
}
