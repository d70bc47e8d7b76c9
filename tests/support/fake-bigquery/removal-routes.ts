// Snapshots, clones, creation, deletion and access, with the losses and defaults that Google documents for them.
import { ApiError, invalidQuery } from "./errors.ts";
import { MIN_BYTES_BILLED } from "./region-queries.ts";
import { hashOf, referenceOf } from "./warehouse.ts";

const DAY = 86_400_000;
const invalid = (message) => new ApiError(400, "invalid", message);
const nameOf = ({ projectId, datasetId, tableId }) => `${projectId}.${datasetId}.${tableId}`;

const extrasByResource = new WeakMap();

/**
 * What a table holds outside its resource, for a test to set or look at: `rowPolicies` as `{id, filter, members}`,
 * `indexes` as DDL, `changeHistory`, `partitions` as `{ageDays, rows}`, and its `depth` in a chain of clones.
 */
function extrasOf(table) {
  if (!extrasByResource.has(table)) extrasByResource.set(table, { rowPolicies: [], indexes: [], depth: 0 });
  return extrasByResource.get(table);
}

/** Partitions expire as soon as they are older than the table allows, and lifting the limit brings none back. */
function expirePartitions(table) {
  const extras = extrasOf(table);
  const limit = Number(table.timePartitioning?.expirationMs ?? Number.POSITIVE_INFINITY);
  if (!extras.partitions) return;
  extras.partitions = extras.partitions.filter(({ ageDays }) => ageDays * DAY <= limit);
  table.numRows = String(extras.partitions.reduce((sum, { rows }) => sum + rows, 0));
}

/** A new table takes each of its dataset's defaults that it does not override. */
function create(fake, given, extras = {}) {
  const { tables, resource: dataset } = fake.warehouse.dataset(given.tableReference);
  if (tables.has(given.tableReference.tableId)) throw new ApiError(409, "duplicate", "Already Exists");
  const now = Date.now();
  const table = { ...structuredClone(given), location: dataset.location };
  if (table.timePartitioning && dataset.defaultPartitionExpirationMs)
    table.timePartitioning.expirationMs ??= dataset.defaultPartitionExpirationMs;
  else if (dataset.defaultTableExpirationMs)
    table.expirationTime ??= String(now + Number(dataset.defaultTableExpirationMs));
  if (table.type !== "VIEW") {
    table.defaultCollation ??= dataset.defaultCollation;
    table.defaultRoundingMode ??= dataset.defaultRoundingMode;
    if (table.type !== "EXTERNAL") table.encryptionConfiguration ??= dataset.defaultEncryptionConfiguration;
  }
  Object.assign(table, { creationTime: String(now), lastModifiedTime: String(now) });
  Object.assign(extrasOf(table), extras);
  expirePartitions(table);
  fake.warehouse.put(table);
  return table;
}

/** Keeps rows, layout, constraints and row and column policies, and loses whatever Google does not promise. */
export function clone(fake, from, to, type, settings, isCopy) {
  const source = fake.warehouse.table(from);
  if (source.type !== "TABLE" && source.type !== "SNAPSHOT") throw invalid(`Cannot clone a ${source.type}`);
  const { rowPolicies, partitions, depth } = extrasOf(source);
  if (depth === 3 && !isCopy) throw invalid("Clones and snapshots are limited to a depth of 3");
  const { numRows, numBytes, clustering, rangePartitioning, tableConstraints, timePartitioning } = source;
  const { partitionExpirationMs: expirationMs, ...rest } = settings;
  if (expirationMs && !timePartitioning) throw invalid("The table is not partitioned by time");
  const origin = { baseTableReference: from };
  const table = {
    ...{ tableReference: to, type, numRows, numBytes, clustering, rangePartitioning, tableConstraints },
    schema: { fields: source.schema.fields.map(({ generatedColumn, ...field }) => field) },
    timePartitioning: timePartitioning && { ...timePartitioning, expirationMs },
    ...(type === "TABLE"
      ? { cloneDefinition: isCopy ? undefined : origin }
      : {
          snapshotDefinition: source.snapshotDefinition ?? {
            ...origin,
            snapshotTime: new Date().toISOString(),
          },
        }),
    ...rest,
  };
  const { enable_change_history: changeHistory, ...resource } = table;
  return create(fake, resource, { rowPolicies, partitions, changeHistory, depth: isCopy ? 0 : depth + 1 });
}

const OPTIONS = {
  expiration_timestamp: (value) => ({ expirationTime: String(Date.parse(value.split("'")[1])) }),
  partition_expiration_days: (value) => ({ partitionExpirationMs: String(value * DAY) }),
  kms_key_name: (value) => ({ encryptionConfiguration: { kmsKeyName: value.slice(1, -1) } }),
  tags: (value) => ({
    resourceTags: Object.fromEntries([...value.matchAll(/'(.*?)', '(.*?)'/g)].map((pair) => pair.slice(1))),
  }),
  enable_change_history: () => ({ enable_change_history: true }),
};

/** The fake runs no SQL. It recognises the statements that Helios sends. */
function runStatement(fake, sql) {
  const [, indexed] = /^CREATE (?:SEARCH|VECTOR) INDEX \S+ ON `(.*?)`/.exec(sql) ?? [];
  if (indexed) return extrasOf(fake.warehouse.table(referenceOf(indexed))).indexes.push(sql);

  const [, isSnapshot, to, verb, from, options = ""] =
    /^CREATE (SNAPSHOT )?TABLE `(.*?)`\s+(CLONE|COPY) `(.*?)`(?:\s+OPTIONS \((.*)\))?$/.exec(sql) ?? [];
  if (!to) throw invalidQuery(`The fake server cannot run this: ${sql}`);
  const settings = [...options.matchAll(/(\w+) = (\[.*?\]|[^,]*)/g)].map(([, name, value]) =>
    OPTIONS[name](value),
  );
  // Only of a snapshot that is made in SQL does Google say that it keeps the key.
  const { encryptionConfiguration } = isSnapshot ? fake.warehouse.table(referenceOf(from)) : {};
  const type = isSnapshot ? "SNAPSHOT" : "TABLE";
  clone(
    fake,
    referenceOf(from),
    referenceOf(to),
    type,
    Object.assign({ encryptionConfiguration }, ...settings),
    verb === "COPY",
  );
}

function insertJob(fake, { body }) {
  let errorResult;
  try {
    runStatement(fake, body.configuration.query.query);
  } catch (error) {
    errorResult = error.body.error.errors[0];
  }
  return { ...body, status: { state: "DONE", errorResult } };
}

/** A view has its query's columns unless it names its own. It knows `SELECT a, b` and `SELECT *` from one table. */
function viewSchema(fake, { view, materializedView, schema }) {
  const [, list, from] = /^SELECT (.*) FROM (\S+)$/.exec((view ?? materializedView).query);
  const { fields } = fake.warehouse.table(referenceOf(from)).schema;
  if (view?.useExplicitColumnNames) {
    if (!schema) throw invalid("A view with explicit column names needs a schema");
    return schema;
  }
  const selected = fields.filter(({ name }) => list === "*" || list.split(", ").includes(name));
  return { fields: selected.map(({ name, type }) => ({ name, type })) };
}

export function insertTable(fake, { body }) {
  const table = structuredClone(body);
  const { view, materializedView, externalDataConfiguration: files } = table;
  table.type = view ? "VIEW" : materializedView ? "MATERIALIZED_VIEW" : "EXTERNAL";
  if (!files) table.schema = viewSchema(fake, table);
  const budget = view?.privacyPolicy?.differentialPrivacyPolicy;
  if (budget) budget.epsilonBudgetRemaining = budget.epsilonBudget;

  const hive = files?.hivePartitioningOptions;
  if (hive) {
    const keys = [...hive.sourceUriPrefix.matchAll(/\{(\w+):(\w+)\}/g)].map(([, name, type]) => ({
      name,
      type,
    }));
    hive.fields = keys.map(({ name }) => name);
    if (table.schema.fields.some(({ name }) => hive.fields.includes(name)))
      throw invalid("A partition key is also a field of the schema");
    table.schema.fields.push(...keys);
  }
  return create(fake, table);
}

/** Null removes a field, an object is merged, and an array is replaced. */
function merge(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete target[key];
    else if (typeof value !== "object" || Array.isArray(value)) target[key] = value;
    else target[key] = merge({ ...target[key] }, value);
  }
  return target;
}

export function patchTable(fake, { params, body }) {
  if (body.schema?.fields.some(({ generatedColumn }) => generatedColumn))
    throw invalid("A column cannot be made a generated one");
  const table = merge(fake.warehouse.table(params), body);
  expirePartitions(table);
  return table;
}

function callIam(fake, { params, body }) {
  const [tableId, action] = params.tableId.split(":");
  const name = nameOf(fake.warehouse.table({ ...params, tableId }).tableReference);
  if ((body.options?.requestedPolicyVersion ?? body.policy?.version ?? 1) !== 1)
    throw invalid("Only IAM policy version 1 is supported");
  if (JSON.stringify(body).includes('"deleted:')) throw invalid("A deleted member cannot be added");
  if (action === "setIamPolicy") fake.policies.set(name, body.policy);
  return fake.policies.get(name) ?? {};
}

function listRowPolicies(fake, { params }) {
  const rowAccessPolicies = extrasOf(fake.warehouse.table(params)).rowPolicies.map(({ id, filter }) => ({
    rowAccessPolicyReference: { ...params, policyId: id },
    filterPredicate: filter,
  }));
  return rowAccessPolicies.length > 0 ? { rowAccessPolicies } : {};
}

function rowPolicyIam(fake, { params }) {
  const { rowPolicies } = extrasOf(fake.warehouse.table(params));
  const { members } = rowPolicies.find(({ id }) => params.policyId === `${id}:getIamPolicy`);
  return { bindings: [{ role: "roles/bigquery.filteredDataViewer", members }] };
}

/** The authorization of a deleted view stays listed for a day, and does not pass to a new view of that name. */
export function deleteTable(fake, { params, name }) {
  fake.warehouse.table(params);
  fake.warehouse.drop(name);
  fake.policies.delete(name);
  for (const datasets of fake.warehouse.projects.values()) {
    for (const dataset of datasets.values()) dataset.lapsed = [...(dataset.lapsed ?? []), name];
  }
}

const viewsIn = (access = []) => access.flatMap(({ view }) => (view ? nameOf(view) : []));

function patchDataset(fake, { params, body, headers }) {
  const dataset = fake.warehouse.dataset(params);
  if ((headers["if-match"] ?? hashOf(dataset.resource)) !== hashOf(dataset.resource))
    throw new ApiError(412, "conditionNotMet", "Precondition check failed.");
  const before = viewsIn(dataset.resource.access);
  dataset.lapsed = dataset.lapsed?.filter((name) => before.includes(name));
  return Object.assign(dataset.resource, body);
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

const indexesAndOptions = {
  matches: (sql) => sql.includes("INFORMATION_SCHEMA.SEARCH_INDEXES"),
  answer(fake, { query }) {
    const { tables } = fake.warehouse.dataset(referenceOf(/`(.*?)`\.INFORMATION_SCHEMA/.exec(query)[1]));
    const rows = [...tables].flatMap(([table_name, table]) => {
      const { indexes, changeHistory } = extrasOf(table);
      return [
        ...indexes.map((ddl) => ({ table_name, name: ddl.split("`")[1], ddl })),
        ...(changeHistory ? [{ table_name, name: "enable_change_history" }] : []),
      ];
    });
    const fields = ["table_name", "name", "ddl"].map((name) => ({ name, type: "STRING" }));
    return { fields, rows, bytesBilled: 3 * MIN_BYTES_BILLED };
  },
};

const TABLE = "datasets/:datasetId/tables/:tableId";
const ROW_POLICIES = `${TABLE}/rowAccessPolicies`;

export function allowRemovals(fake) {
  fake.policies = new Map();
  fake.extrasOf = (name) => extrasOf(fake.warehouse.table(referenceOf(name)));
  /** The views that can read the dataset now. */
  fake.viewsAuthorizedBy = (name) => {
    const { resource, lapsed = [] } = fake.warehouse.dataset(referenceOf(name));
    return viewsIn(resource.access).filter((view) => !lapsed.includes(view));
  };
  fake.queryAnswerers = [indexesAndOptions, ...fake.queryAnswerers];
  fake.routes.unshift(
    { method: "jobs.insert", verb: "POST", path: "jobs", handle: insertJob },
    { method: "tables.iam", verb: "POST", path: TABLE, handle: callIam },
    { method: "tables.delete", verb: "DELETE", path: TABLE, handle: deleteTable },
    { method: "tables.patch", verb: "PATCH", path: TABLE, handle: patchTable },
    { method: "tables.insert", verb: "POST", path: "datasets/:datasetId/tables", handle: insertTable },
    { method: "rowAccessPolicies.list", verb: "GET", path: ROW_POLICIES, handle: listRowPolicies },
    {
      method: "rowAccessPolicies.iam",
      verb: "POST",
      path: `${ROW_POLICIES}/:policyId`,
      handle: rowPolicyIam,
    },
    { method: "datasets.insert", verb: "POST", path: "datasets", handle: insertDataset },
    { method: "datasets.patch", verb: "PATCH", path: "datasets/:datasetId", handle: patchDataset },
  );
  return fake;
}
