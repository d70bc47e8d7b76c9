import { ApiError } from "./errors.ts";
import { hashOf } from "./warehouse.ts";

/** As BigQuery does: a field that omits `policyTags` keeps them, and everything else is replaced. */
function replacedFields(sent, stored = []) {
  const kept = new Set(sent.map(({ name }) => name));
  if (stored.some(({ name }) => !kept.has(name))) {
    throw new ApiError(
      400,
      "invalid",
      "Provided Schema does not match Table. Field is missing in new schema",
    );
  }
  return sent.map((field) => {
    const before = stored.find(({ name }) => name === field.name);
    if (field.fields && field.policyTags)
      throw new ApiError(400, "invalid", "Policy tags cannot be set on a RECORD");
    if ([...(field.description ?? "")].length > 1024)
      throw new ApiError(400, "invalid", "The description is too long");
    return {
      ...(before?.policyTags && { policyTags: before.policyTags }),
      ...field,
      ...(field.fields && { fields: replacedFields(field.fields, before?.fields) }),
    };
  });
}

function patch(fake, stored, { body, headers }) {
  if (headers["if-match"] !== undefined && headers["if-match"] !== hashOf(stored)) {
    throw new ApiError(412, "conditionNotMet", "Precondition check failed.");
  }
  const resource = { ...stored, ...body, lastModifiedTime: String(Date.now()) };
  if (body.schema)
    resource.schema = { ...body.schema, fields: replacedFields(body.schema.fields, stored.schema.fields) };
  fake.warehouse.put(resource);
  return { ...resource, etag: hashOf(resource) };
}

/** Put these before the fake's own routes. */
export const descriptionRoutes = [
  {
    method: "tables.patch",
    verb: "PATCH",
    path: "datasets/:datasetId/tables/:tableId",
    handle: (fake, call) => patch(fake, fake.warehouse.table(call.params), call),
  },
  {
    method: "datasets.patch",
    verb: "PATCH",
    path: "datasets/:datasetId",
    handle: (fake, call) => patch(fake, fake.warehouse.dataset(call.params).resource, call),
  },
];
