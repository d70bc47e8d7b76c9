import { ApiError, denied, notFound } from "./errors.ts";
import { hashOf } from "./warehouse.ts";

/** One page of `items`. Tokens are opaque and need escaping, as Google's do. */
export function pageOf(items, { pageToken, maxResults }, pageSize) {
  const start = pageToken === undefined ? 0 : Number(/^at\+(\d+)=$/.exec(pageToken)?.[1]);
  if (Number.isNaN(start)) throw new ApiError(400, "invalid", "Invalid page token");
  const end = start + Math.min(Number(maxResults ?? 50), pageSize);
  const page = items.slice(start, end);
  return { items: page.length > 0 ? page : undefined, token: end < items.length ? `at+${end}=` : undefined };
}

function readableDataset(fake, { projectId, datasetId }, permission) {
  const dataset = fake.warehouse.dataset({ projectId, datasetId });
  if (fake.forbidden.has(`${projectId}.${datasetId}`))
    throw denied(`Dataset ${projectId}:${datasetId}`, permission);
  return dataset;
}

/** Its `totalItems` counts the page alone. */
function listProjects(fake, { query }) {
  const visible = [...fake.warehouse.projects.keys()].filter((id) => !fake.forbidden.has(id));
  const { items, token } = pageOf(visible, query, fake.pageSize);
  return {
    kind: "bigquery#projectList",
    projects: items?.map((id) => ({ id, projectReference: { projectId: id } })),
    nextPageToken: token,
    totalItems: items?.length ?? 0,
  };
}

function listDatasets(fake, { params, query }) {
  const visible = [...fake.warehouse.project(params)]
    .filter(
      ([id]) => !fake.forbidden.has(`${params.projectId}.${id}`) && (query.all === "true" || id[0] !== "_"),
    )
    .map(([, { resource }]) => resource);
  const reachable = visible.filter(({ location }) => !fake.unreachableLocations.has(location));
  const { items, token } = pageOf(reachable, query, fake.pageSize);
  return {
    kind: "bigquery#datasetList",
    datasets: items?.map(({ datasetReference, location, labels }) => ({
      datasetReference,
      location,
      labels,
    })),
    nextPageToken: token,
    unreachable:
      reachable.length < visible.length && !query.pageToken ? [...fake.unreachableLocations] : undefined,
  };
}

function listTables(fake, { params, query }) {
  const tables = [...readableDataset(fake, params, "tables.list").tables.values()];
  const { items, token } = pageOf(tables, query, fake.pageSize);
  return {
    kind: "bigquery#tableList",
    tables: items?.map(({ tableReference, type, labels, creationTime }) => ({
      tableReference,
      type,
      labels,
      creationTime,
    })),
    nextPageToken: token,
    totalItems: tables.length,
  };
}

const withEtag = (resource) => ({ ...resource, etag: hashOf(resource) });

function getTable(fake, { params }) {
  readableDataset(fake, params, "tables.get");
  return withEtag(fake.warehouse.table(params));
}

/** Without a `readMask`, only these fields are given. An empty dataset's page is `{}`. */
function listRoutines(fake, { params, query }) {
  const routines = [...readableDataset(fake, params, "routines.list").routines.values()];
  const { items, token } = pageOf(routines.map(withEtag), query, fake.pageSize);
  return {
    routines: items?.map(
      ({ etag, routineReference, routineType, creationTime, lastModifiedTime, language }) => ({
        etag,
        routineReference,
        routineType,
        creationTime,
        lastModifiedTime,
        language,
      }),
    ),
    nextPageToken: token,
  };
}

function getRoutine(fake, { params, name }) {
  const routine = readableDataset(fake, params, "routines.get").routines.get(params.routineId);
  if (!routine) throw notFound(`Routine ${name}`);
  return withEtag(routine);
}

export const metadataRoutes = [
  { method: "projects.list", verb: "GET", path: "/projects", handle: listProjects },
  { method: "datasets.list", verb: "GET", path: "datasets", handle: listDatasets },
  {
    method: "datasets.get",
    verb: "GET",
    path: "datasets/:datasetId",
    handle: (fake, { params }) => withEtag(readableDataset(fake, params, "datasets.get").resource),
  },
  { method: "tables.list", verb: "GET", path: "datasets/:datasetId/tables", handle: listTables },
  { method: "tables.get", verb: "GET", path: "datasets/:datasetId/tables/:tableId", handle: getTable },
  { method: "routines.list", verb: "GET", path: "datasets/:datasetId/routines", handle: listRoutines },
  {
    method: "routines.get",
    verb: "GET",
    path: "datasets/:datasetId/routines/:routineId",
    handle: getRoutine,
  },
];
