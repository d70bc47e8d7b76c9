import { DAY } from "#catalog/model/time.ts";
import { groupOf } from "./company.ts";
import type { Dataset } from "./datasets.ts";
import { digestOf } from "./random.ts";
import { referenceTo } from "./table-resources.ts";
import type { Warehouse } from "./warehouse.ts";

/** The dataset as `datasets.get` returns it. */
export function datasetResource(dataset: Dataset, warehouse: Warehouse): object {
  const { project, name, team, owner, tableExpirationDays } = dataset;
  const tables = warehouse.tables.filter((table) => table.dataset === dataset);
  const createdAt = String(Math.min(...tables.map((table) => table.createdOn)));
  return {
    kind: "bigquery#dataset",
    id: `${project}:${name}`,
    etag: digestOf(project, name).slice(0, 22),
    datasetReference: { projectId: project, datasetId: name },
    description: dataset.description,
    labels: team && { team, sensitivity: dataset.restricted ? "confidential" : undefined },
    location: dataset.location,
    type: "DEFAULT",
    creationTime: createdAt,
    lastModifiedTime: createdAt,
    defaultTableExpirationMs: tableExpirationDays && String(tableExpirationDays * DAY),
    storageBillingModel: dataset.physicalBilling ? "PHYSICAL" : "LOGICAL",
    maxTimeTravelHours: dataset.physicalBilling ? "48" : "168",
    access: [
      { role: "OWNER", specialGroup: "projectOwners" },
      grant("OWNER", owner?.email ?? groupOf(team ?? "data-platform"), Boolean(owner)),
      ...dataset.writers.map((email) => grant("WRITER", email)),
      ...dataset.readers.map((email) => grant("READER", email)),
      ...(dataset.authorizedViews ?? []).map((view) => ({ view: referenceTo(warehouse.table(view)) })),
    ],
  };
}

function grant(role: string, email: string, isUser = email.endsWith(".gserviceaccount.com")) {
  return isUser ? { role, userByEmail: email } : { role, groupByEmail: email };
}
