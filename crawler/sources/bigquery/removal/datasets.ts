// What a removal or a restore changes in datasets: the archive, and the authorizations of a view.

import { type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { count, type JsonObject, objects, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { datasetPath, getDataset } from "../api/metadata.ts";
import { nameOf, tableReferenceOf, tableRefOf } from "../references.ts";

const DEFAULT_READERS = new Set<unknown>(["projectReaders", "projectWriters"]);
const MAX_TRIES = 5;

/** Makes sure that the archive dataset exists, expires nothing by itself, and is not open to the whole project. */
export async function prepareArchive(api: BigQueryApi, ref: DatasetRef, location: string): Promise<void> {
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
  await changeAccess(api, ref, (access) =>
    access.filter(({ specialGroup }) => !DEFAULT_READERS.has(specialGroup)),
  );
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

const names = (view: TableRef) => (entry: JsonObject) => nameOf(tableRefOf(entry.view)) === fullName(view);

export async function authorizes(api: BigQueryApi, dataset: DatasetRef, view: TableRef): Promise<boolean> {
  const resource = await getDataset(api, dataset).catch(asFailure);
  if (!(resource instanceof BigQueryFailure)) return objects(resource.access).some(names(view));
  if (resource.kind === "not-found") return false;
  throw new HeliosError(
    resource.code,
    `Helios cannot tell whether ${fullName(dataset)} authorizes it. ${resource.message}`,
  );
}

/** The entry of a deleted view stays listed for up to a day and does not serve a new one, so it is replaced. */
export async function authorize(api: BigQueryApi, dataset: DatasetRef, view: TableRef): Promise<void> {
  await changeAccess(api, dataset, (access) => access.filter((entry) => !names(view)(entry)));
  await changeAccess(api, dataset, (access) =>
    access.some(names(view)) ? access : [...access, { view: tableReferenceOf(view) }],
  );
}

/** Adds or removes entries. The list is replaced whole, so the etag keeps others' changes from being lost. */
async function changeAccess(
  api: BigQueryApi,
  ref: DatasetRef,
  change: (access: JsonObject[]) => JsonObject[],
  triesLeft = MAX_TRIES,
): Promise<void> {
  const dataset = await getDataset(api, ref);
  const before = objects(dataset.access);
  const access = change(before);
  if (access.length === before.length) return;
  await api
    .call({
      method: "datasets.patch",
      verb: "PATCH",
      path: datasetPath(ref),
      query: { updateMode: "UPDATE_ACL", accessPolicyVersion: 3 },
      headers: { "If-Match": text(dataset.etag) ?? "" },
      body: { access },
    })
    .catch((error) => {
      if (asFailure(error).answer.status !== 412 || triesLeft === 1) throw error;
      return changeAccess(api, ref, change, triesLeft - 1);
    });
}
