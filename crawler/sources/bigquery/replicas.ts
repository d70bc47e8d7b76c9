// A job on a dataset's replica is logged in the replica's region, and no REST resource tells of replicas.
import { groupBy } from "#catalog/model/group-by.ts";
import { text } from "../shared/json.ts";
import type { BigQueryApi } from "./api/api.ts";
import { queryRows, regionView } from "./api/query.ts";
import { billingProjectOf } from "./settings.ts";

/** Added to a Dataset resource, so that an export carries it too: the other locations, or `"unknown"`. */
export const REPLICAS_KEY = "helios#replicas";

/** For each replicated dataset of a project's region, its other locations. */
export type RegionReplicas = Map<string, string[]> | "unknown";

export async function readReplicas(
  api: BigQueryApi,
  project: string,
  location: string,
): Promise<RegionReplicas> {
  const sql = `SELECT DISTINCT schema_name, LOWER(location) AS location
FROM ${regionView(project, location, "SCHEMATA_REPLICAS")}
ORDER BY location`;
  const billingProject = billingProjectOf(api.settings, project);
  const replicas: [dataset: string, location: string][] = [];
  for await (const row of queryRows(api, { sql, location, billingProject })) {
    const [dataset, place] = [text(row.schema_name), text(row.location)];
    if (dataset && place && place !== location.toLowerCase()) replicas.push([dataset, place]);
  }
  return groupBy(replicas);
}
