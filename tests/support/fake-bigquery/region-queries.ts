import { denied, invalidQuery, notFound } from "./errors.ts";
import { hashOf } from "./warehouse.ts";

export const MIN_BYTES_BILLED = 10 * 2 ** 20;

const SQL_TYPES = { TABLE: "BASE TABLE", MATERIALIZED_VIEW: "MATERIALIZED VIEW" };
const typed = (type, ...names) => names.map((name) => ({ name, type }));

/** The project whose region view a query reads. As in BigQuery, the job must run in that region. */
export function projectOfRegionView({ query, location }) {
  const [, projectId, region] = /`([^`]+)`\.`region-([^`]+)`\.INFORMATION_SCHEMA/.exec(query);
  if (region !== location.toLowerCase()) {
    throw notFound(
      `Table ${projectId}:region-${region}.INFORMATION_SCHEMA was not found in location ${location}`,
    );
  }
  return projectId;
}

function versionRow(fake, table) {
  const {
    tableReference,
    type = "TABLE",
    numRows = 0,
    numBytes = 0,
    lastModifiedTime,
    ...definition
  } = table;
  // DDL is not known to show policy tags, so here it does not.
  const ddl = JSON.stringify(definition, (key, value) => (key === "policyTags" ? undefined : value));
  const hasStorage = fake.tableStorage === "on" && type !== "VIEW" && type !== "EXTERNAL";
  return {
    table_schema: tableReference.datasetId,
    table_name: tableReference.tableId,
    table_type: SQL_TYPES[type] ?? type,
    ddl_hash: hashOf(ddl),
    created: table.creationTime,
    ...(hasStorage && {
      written: lastModifiedTime,
      total_rows: numRows,
      total_logical_bytes: numBytes,
      long_term_logical_bytes: table.numLongTermBytes ?? 0,
    }),
  };
}

const tableVersions = {
  matches: (sql) => sql.includes("INFORMATION_SCHEMA.TABLE_STORAGE"),
  answer(fake, request) {
    const projectId = projectOfRegionView(request);
    if (fake.missingRoles.has("metadataViewer"))
      throw denied(`Table ${projectId}:INFORMATION_SCHEMA.TABLES`, "tables.list");
    if (fake.tableStorage === "off") {
      throw invalidQuery(`INFORMATION_SCHEMA.TABLE_STORAGE hasn't been enabled for project ${projectId}`);
    }
    const rows = [...fake.warehouse.project({ projectId })]
      .filter(([id, { resource }]) => id[0] !== "_" && !resource.linkedDatasetSource)
      .filter(([, { resource }]) => resource.location === request.location)
      .flatMap(([, { tables }]) => [...tables.values()].map((table) => versionRow(fake, table)));
    const fields = [
      ...typed("STRING", "table_schema", "table_name", "table_type", "ddl_hash"),
      ...typed(
        "INTEGER",
        "created",
        "written",
        "total_rows",
        "total_logical_bytes",
        "long_term_logical_bytes",
      ),
    ];
    return { fields, rows, bytesBilled: 2 * MIN_BYTES_BILLED };
  },
};

/** As in Google's examples, a replicated dataset has a row for each replica, the primary included. */
const datasetReplicas = {
  matches: (sql) => sql.includes("INFORMATION_SCHEMA.SCHEMATA_REPLICAS"),
  answer(fake, request) {
    const projectId = projectOfRegionView(request);
    // Google names Data Viewer for this view, and does not say whether a lesser role will do.
    if (fake.missingRoles.has("metadataViewer") || fake.missingRoles.has("dataViewer"))
      throw denied(`Table ${projectId}:INFORMATION_SCHEMA.SCHEMATA_REPLICAS`, "datasets.get");
    const rows = [...fake.warehouse.project({ projectId })].flatMap(
      ([schema_name, { resource, replicas }]) =>
        replicas && resource.location === request.location
          ? [resource.location, ...replicas].map((place) => ({ schema_name, location: place.toLowerCase() }))
          : [],
    );
    return { fields: typed("STRING", "schema_name", "location"), rows, bytesBilled: MIN_BYTES_BILLED };
  },
};

const selectOne = {
  matches: (sql) => /^SELECT 1\b/.test(sql),
  answer: () => ({ fields: typed("INTEGER", "f0_"), rows: [{ f0_: 1 }], bytesBilled: 0 }),
};

/** The fake runs no SQL. It recognises each query that Helios sends, and works out the answer. */
export const regionQueries = [tableVersions, datasetReplicas, selectOne];
