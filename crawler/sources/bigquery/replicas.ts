// A job on a dataset's replica is logged in the replica's region, and no REST resource tells of replicas.
import { groupBy } from "#catalog/util/group-by.ts";
import { text } from "../shared/json.ts";
import type { BigQueryApi } from "./api/api.ts";
import type { BigQueryFailure } from "./api/errors.ts";
import { type QueryRequest, queryRows, regionView } from "./api/query.ts";
import { adviceOnQuery } from "./problems.ts";
import { billingProjectOf, type Settings } from "./settings.ts";

/** Added to a Dataset resource, so that an export carries it too: the other locations, or `"unknown"`. */
export const REPLICAS_KEY = "helios#replicas";

/** For each replicated dataset of a project's region, its other locations. */
export type RegionReplicas = Map<string, string[]> | "unknown";

export function replicasQuery(settings: Settings, project: string, location: string): QueryRequest {
  const sql = `SELECT DISTINCT schema_name, LOWER(location) AS location
FROM ${regionView(project, location, "SCHEMATA_REPLICAS")}
ORDER BY location`;
  return { sql, location, billingProject: billingProjectOf(settings, project) };
}

export async function readReplicas(
  api: BigQueryApi,
  project: string,
  location: string,
): Promise<RegionReplicas> {
  const replicas: [dataset: string, location: string][] = [];
  for await (const row of queryRows(api, replicasQuery(api.settings, project, location))) {
    const [dataset, place] = [text(row.schema_name), text(row.location)];
    if (dataset && place && place !== location.toLowerCase()) replicas.push([dataset, place]);
  }
  return groupBy(replicas);
}

/** Google names only Data Viewer for this view, and no permission. That role can read rows, so it comes last. */
export function adviceOnReplicas(failure: BigQueryFailure, settings: Settings, project: string): string {
  const role = `roles/bigquery.metadataViewer on the whole of ${project} or, if that is not enough, roles/bigquery.dataViewer`;
  return adviceOnQuery(failure, settings, project, role) ?? "";
}
