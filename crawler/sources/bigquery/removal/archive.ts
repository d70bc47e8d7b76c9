import { HeliosError } from "#catalog/model/errors.ts";
import { type DatasetRef, fullName } from "#catalog/model/names.ts";
import { count, objects } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure } from "../api/errors.ts";
import { datasetPath, getDataset } from "../api/metadata.ts";

const DEFAULT_READERS = new Set<unknown>(["projectReaders", "projectWriters"]);

/** Makes sure that the archive dataset exists, expires nothing by itself, and is not open to the whole project. */
export async function prepareArchive(
  api: BigQueryApi,
  { namespace, project, dataset }: DatasetRef,
  location: string,
) {
  const ref = { namespace, project, dataset };
  const archive = await getDataset(api, ref).catch(async (error) => {
    if (asFailure(error).kind !== "not-found") throw error;
    await create(api, ref, location);
    return getDataset(api, ref);
  });

  if (count(archive.defaultTableExpirationMs) || count(archive.defaultPartitionExpirationMs)) {
    throw new HeliosError(
      "conflict",
      `${fullName(ref)} has a default expiration, which would delete backups early. Remove it.`,
    );
  }
  // BigQuery opens a new dataset to the project's viewers and editors, who may have had no access to the table.
  const granted = objects(archive.access);
  const access = granted.filter(({ specialGroup }) => !DEFAULT_READERS.has(specialGroup));
  if (access.length === granted.length) return;
  await api.call({
    method: "datasets.patch",
    verb: "PATCH",
    path: datasetPath(ref),
    query: { accessPolicyVersion: 3 },
    body: { access },
  });
}

async function create(api: BigQueryApi, { project, dataset }: DatasetRef, location: string): Promise<void> {
  const body = {
    datasetReference: { projectId: project, datasetId: dataset },
    location,
    description: "Snapshots of the tables that were removed through Helios. Each expires by itself.",
  };
  await api
    .call({ method: "datasets.insert", verb: "POST", path: [project, "datasets"], body })
    .catch((error) => {
      if (asFailure(error).answer.status !== 409) throw error;
    });
}
