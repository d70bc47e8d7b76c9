import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import { count, type JsonObject, object, objects, text, texts } from "../../shared/json.ts";
import { datasetRefOf, tableRefOf } from "../references.ts";
import type { ApiRequest, BigQueryApi } from "./api.ts";
import { asFailure, BigQueryFailure } from "./errors.ts";
import { endlessPages, pagesOf } from "./paging.ts";

const PAGE_SIZE = 1000;
/** A page can be empty because the caller may see nothing on it, but not page after page. */
const MAX_FRUITLESS_PAGES = 100;

interface Listing {
  ids: Set<string>;
  /** Locations that BigQuery skipped. */
  unreachable: Set<string>;
  /** Why the listing broke off. What came before is kept. */
  failure?: BigQueryFailure;
}

export const datasetPath = (ref: DatasetRef) => [ref.project, "datasets", ref.dataset];
export const tablePath = (ref: TableRef) => [...datasetPath(ref), "tables", ref.table];

export function getDataset(api: BigQueryApi, ref: DatasetRef): Promise<JsonObject> {
  return api.call({
    method: "datasets.get",
    path: datasetPath(ref),
    // Earlier versions hide the conditions on grants.
    query: { accessPolicyVersion: 3 },
    accepts: (body) => datasetRefOf(body.datasetReference) !== undefined,
  });
}

export function getTable(api: BigQueryApi, ref: TableRef): Promise<JsonObject> {
  return api.call({
    method: "tables.get",
    path: tablePath(ref),
    accepts: (body) => tableRefOf(body.tableReference) !== undefined,
  });
}

export function getRoutine(api: BigQueryApi, ref: TableRef): Promise<JsonObject> {
  return api.call({
    method: "routines.get",
    path: [...datasetPath(ref), "routines", ref.table],
    accepts: (body) => tableRefOf(body.routineReference, "routineId") !== undefined,
  });
}

/** The listing lacks the bodies, but has an etag for each, by the routine's id. */
export async function listRoutines(api: BigQueryApi, ref: DatasetRef) {
  const etags = new Map<string, string | undefined>();
  const idsOn = (page: JsonObject) =>
    idsIn(page.routines, (entry) => {
      const id = tableRefOf(entry.routineReference, "routineId")?.table;
      if (id) etags.set(id, text(entry.etag));
      return id;
    });
  const { failure } = await list(
    api,
    { method: "routines.list", path: [...datasetPath(ref), "routines"] },
    idsOn,
  );
  return { etags, failure };
}

/** Those in which the caller has any role. */
export function listProjects(api: BigQueryApi): Promise<Listing> {
  const idsOn = (page: JsonObject) =>
    idsIn(page.projects, (entry) => text(object(entry.projectReference).projectId));
  return list(api, { method: "projects.list", path: [], url: `${api.client.baseUrl}/projects` }, idsOn);
}

/** `locations` has those that the listing states, by the dataset's id. */
export async function listDatasets(api: BigQueryApi, project: string) {
  const locations = new Map<string, string>();
  const idsOn = (page: JsonObject) =>
    idsIn(page.datasets, (entry) => {
      const [id, location] = [datasetRefOf(entry.datasetReference)?.dataset, text(entry.location)];
      if (id && location) locations.set(id, location);
      return id;
    });
  const call = { method: "datasets.list", path: [project, "datasets"], query: { all: true } };
  return { ...(await list(api, call, idsOn)), locations };
}

export async function countTables(api: BigQueryApi, ref: DatasetRef): Promise<number> {
  const path = [...datasetPath(ref), "tables"];
  return count((await api.call({ method: "tables.list", path, query: { maxResults: 1 } })).totalItems) ?? 0;
}

export function listTables(api: BigQueryApi, ref: DatasetRef): Promise<Listing> {
  // An empty dataset's page has no `tables`, but a bare `{}` must not pass for one.
  const idsOn = (page: JsonObject) =>
    "tables" in page || "totalItems" in page || page.kind === "bigquery#tableList"
      ? idsIn(page.tables, (entry) => tableRefOf(entry.tableReference)?.table)
      : undefined;
  return list(api, { method: "tables.list", path: [...datasetPath(ref), "tables"] }, idsOn);
}

/** Undefined unless every entry has an id. */
function idsIn(entries: unknown, idOf: (entry: JsonObject) => string | undefined): string[] | undefined {
  const all = entries ?? [];
  const ids = objects(all).flatMap((entry) => idOf(entry) ?? []);
  return Array.isArray(all) && ids.length === all.length ? ids : undefined;
}

async function list(
  api: BigQueryApi,
  call: ApiRequest,
  idsOn: (page: JsonObject) => string[] | undefined,
): Promise<Listing> {
  const listing: Listing = { ids: new Set(), unreachable: new Set() };
  const query = { ...call.query, maxResults: PAGE_SIZE };
  let fruitlessPages = 0;
  // The lowest total of any page, so that tables which come or go meanwhile are no fault.
  let total: number | undefined;
  try {
    for await (const page of pagesOf(api, { ...call, query, accepts: (body) => idsOn(body) !== undefined })) {
      const before = listing.ids.size;
      for (const id of idsOn(page) ?? []) listing.ids.add(id);
      for (const location of texts(page.unreachable) ?? []) listing.unreachable.add(location);
      const stated = count(page.totalItems);
      if (stated !== undefined) total = Math.min(stated, total ?? stated);
      fruitlessPages = listing.ids.size > before ? 0 : fruitlessPages + 1;
      if (fruitlessPages === MAX_FRUITLESS_PAGES) throw endlessPages(call);
    }
    if (total !== undefined && listing.ids.size < total) {
      throw new BigQueryFailure(
        "other",
        `${call.method} ended after ${listing.ids.size} of ${total} entries`,
      );
    }
  } catch (error) {
    listing.failure = asFailure(error);
  }
  return listing;
}
