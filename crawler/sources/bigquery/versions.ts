import { createHash } from "node:crypto";
import { type JsonObject, text } from "../shared/json.ts";
import type { BigQueryApi } from "./api/api.ts";
import type { BigQueryFailure } from "./api/errors.ts";
import { type QueryRequest, queryRows, regionView } from "./api/query.ts";
import { adviceOnQuery } from "./problems.ts";
import { billingProjectOf, type Settings } from "./settings.ts";

/** By dataset, then by table. A table without a version is fetched on every crawl. */
export type RegionVersions = Map<string, Map<string, string | undefined>>;

const TYPES_WITHOUT_STORAGE = new Set<unknown>(["VIEW", "EXTERNAL"]);

/** The DDL moves with a table's definition, and the storage figures with its data. */
export function versionsQuery(settings: Settings, project: string, location: string): QueryRequest {
  const sql = `SELECT t.table_schema, t.table_name, t.table_type,
  TO_HEX(MD5(t.ddl)) AS ddl_hash,
  UNIX_MILLIS(t.creation_time) AS created,
  UNIX_MILLIS(s.storage_last_modified_time) AS written,
  s.total_rows, s.total_logical_bytes, s.long_term_logical_bytes
FROM ${regionView(project, location, "TABLES")} AS t
LEFT JOIN ${regionView(project, location, "TABLE_STORAGE")} AS s
  ON s.table_schema = t.table_schema AND s.table_name = t.table_name AND NOT s.deleted`;
  return { sql, location, billingProject: billingProjectOf(settings, project) };
}

/** One billed query that tells, for a whole region of a project, which tables need no `tables.get`. */
export async function readVersions(
  api: BigQueryApi,
  project: string,
  location: string,
): Promise<RegionVersions> {
  const versions: RegionVersions = new Map();
  for await (const row of queryRows(api, versionsQuery(api.settings, project, location))) {
    const [dataset, table] = [text(row.table_schema), text(row.table_name)];
    if (!dataset || !table) continue;
    const tables = versions.get(dataset) ?? new Map<string, string | undefined>();
    versions.set(dataset, tables);
    // The views can still hold a table's deleted predecessor, and do not say which row is which.
    tables.set(table, tables.has(table) ? undefined : versionOf(row));
  }
  return versions;
}

function versionOf(row: JsonObject): string | undefined {
  // TABLE_STORAGE takes a day to fill after it is switched on, and until then writes would go unseen.
  const awaitsStorage = row.total_rows === null && !TYPES_WITHOUT_STORAGE.has(row.table_type);
  if (awaitsStorage || !row.ddl_hash) return undefined;
  return createHash("sha256").update(JSON.stringify(row)).digest().toString("base64url", 0, 12);
}

export function adviceOnVersions(failure: BigQueryFailure, settings: Settings, project: string): string {
  if (/enable/i.test(failure.message) && failure.message.includes("STORAGE")) {
    return `Set the option enable_info_schema_storage on ${project}, for this region.`;
  }
  return (
    adviceOnQuery(failure, settings, project, `roles/bigquery.metadataViewer on the whole of ${project}`) ??
    "Set changeDetection to false to do without this query."
  );
}
