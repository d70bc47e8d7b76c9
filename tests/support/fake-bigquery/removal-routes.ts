// Copy jobs, deletion, creation and IAM, with the losses that Google documents for snapshots and restores.
import { ApiError } from "./errors.ts";

const nameOf = ({ projectId, datasetId, tableId }) => `${projectId}.${datasetId}.${tableId}`;

function create(fake, resource) {
  const { tables, resource: dataset } = fake.warehouse.dataset(resource.tableReference);
  if (tables.has(resource.tableReference.tableId)) throw new ApiError(409, "duplicate", "Already Exists");
  const now = Date.now();
  const expirationTime =
    dataset.defaultTableExpirationMs && String(now + Number(dataset.defaultTableExpirationMs));
  fake.warehouse.put({
    expirationTime,
    ...resource,
    creationTime: String(now),
    lastModifiedTime: String(now),
  });
  return fake.warehouse.table(resource.tableReference);
}

function copy(fake, { operationType, sourceTable, destinationTable, destinationExpirationTime }) {
  const { type, schema, numRows, numBytes, location, snapshotDefinition } = fake.warehouse.table(sourceTable);
  if (type !== (operationType === "SNAPSHOT" ? "TABLE" : "SNAPSHOT"))
    throw new ApiError(400, "invalid", `Cannot ${operationType} a ${type}`);
  const contents = { tableReference: destinationTable, schema, numRows, numBytes, location };
  if (operationType === "RESTORE") return create(fake, { ...contents, type: "TABLE" });
  return create(fake, {
    ...contents,
    type: "SNAPSHOT",
    snapshotDefinition: snapshotDefinition ?? {
      baseTableReference: sourceTable,
      snapshotTime: new Date().toISOString(),
    },
    expirationTime: String(Date.parse(destinationExpirationTime)),
  });
}

function insertJob(fake, { body }) {
  let errorResult;
  try {
    copy(fake, body.configuration.copy);
  } catch (error) {
    errorResult = error.body.error.errors[0];
  }
  return { ...body, status: { state: "DONE", errorResult } };
}

function callIam(fake, { params, body }) {
  const [tableId, action] = params.tableId.split(":");
  const name = nameOf(fake.warehouse.table({ ...params, tableId }).tableReference);
  if (action === "setIamPolicy") fake.policies.set(name, body.policy);
  return fake.policies.get(name) ?? {};
}

function deleteTable(fake, { params, name }) {
  fake.warehouse.table(params);
  fake.warehouse.drop(name);
  fake.policies.delete(name);
}

function insertDataset(fake, { body }) {
  const access = [
    ["OWNER", "projectOwners"],
    ["WRITER", "projectWriters"],
    ["READER", "projectReaders"],
  ].map(([role, specialGroup]) => ({ role, specialGroup }));
  fake.warehouse.put({ access, ...body });
  return body;
}

const TABLE = "datasets/:datasetId/tables/:tableId";

export function allowRemovals(fake) {
  fake.policies = new Map();
  fake.routes.unshift(
    { method: "jobs.insert", verb: "POST", path: "jobs", handle: insertJob },
    { method: "tables.iam", verb: "POST", path: TABLE, handle: callIam },
    { method: "tables.delete", verb: "DELETE", path: TABLE, handle: deleteTable },
    {
      method: "tables.patch",
      verb: "PATCH",
      path: TABLE,
      handle: (_, { params, body }) => Object.assign(fake.warehouse.table(params), body),
    },
    {
      method: "tables.insert",
      verb: "POST",
      path: "datasets/:datasetId/tables",
      handle: (_, { body }) => create(fake, { ...body, type: body.view ? "VIEW" : "EXTERNAL" }),
    },
    { method: "datasets.insert", verb: "POST", path: "datasets", handle: insertDataset },
    {
      method: "datasets.patch",
      verb: "PATCH",
      path: "datasets/:datasetId",
      handle: (_, { params, body }) => Object.assign(fake.warehouse.dataset(params).resource, body),
    },
  );
  return fake;
}
