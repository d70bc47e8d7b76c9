// What is saved of a table, and how a restored table is compared with it. Nothing here calls BigQuery.
import { isDeepStrictEqual } from "node:util";
import type { DatasetRef } from "#catalog/model/names.ts";
import { formatNumber } from "#catalog/util/format.ts";
import {
  count,
  instant,
  isObject,
  type JsonObject,
  object,
  objects,
  text,
  texts,
} from "../../shared/json.ts";

/** A part that is absent was not saved, as by Helios 0.1.0, and is neither put back nor compared. */
export type SavedTable = {
  /** The REST resource. */
  table: JsonObject;
  policy?: JsonObject;
  /** By their ids. */
  rowPolicies?: Record<string, { filter: unknown; grants: string[] }>;
  /** The DDL of its search and vector indexes, by their names. */
  indexes?: Record<string, string>;
  /** The boolean options that are on, of those that the resource does not show. */
  options?: string[];
  authorizedBy?: DatasetRef[];
};

/** Fields of a resource that describe its state, and that BigQuery sets itself. */
const STATE =
  /^(id|etag|kind|selfLink|tableReference|location|creationTime|lastModifiedTime|cloneDefinition|streamingBuffer|materializedViewStatus|num[A-Z].*)$/;

/** What a new table may lack or inherit from its dataset, and can be given afterwards. */
const SETTINGS = [
  "description",
  "friendlyName",
  "labels",
  "resourceTags",
  "expirationTime",
  "schema",
  "timePartitioning",
  "requirePartitionFilter",
  "clustering",
  "tableConstraints",
  "defaultCollation",
  "defaultRoundingMode",
  "maxStaleness",
];

const FORMATS_WITHOUT_SCHEMA = new Set<unknown>(["BIGTABLE", "DATASTORE_BACKUP"]);
const LONGEST_VALUE = 120;

const fieldsOf = (resource: JsonObject, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(resource).filter(([name]) => wanted(name)));

/** A view's columns follow from its SQL and from what its tables hold today, unless it names its own. */
const derivesSchema = ({ view, materializedView }: JsonObject) =>
  isObject(view ?? materializedView) && !object(view).useExplicitColumnNames;

/** BigQuery may name the key's version too, which a new table does not choose. */
export const encryptionKeyOf = (table: JsonObject): string | undefined =>
  text(object(table.encryptionConfiguration).kmsKeyName)?.replace(/\/cryptoKeyVersions\/\d+$/, "");

/** A date that has passed would delete the table at once. */
export function expiryOf(table: JsonObject): number | undefined {
  const expiresAt = instant(table.expirationTime);
  return expiresAt && expiresAt > Date.now() ? expiresAt : undefined;
}

/** An account that has been deleted stays in a policy for a while, and cannot be put into another. */
export function bindingsOf(policy: unknown) {
  return objects(object(policy).bindings).flatMap((binding) => {
    const members = texts(binding.members)?.filter((member) => !member.startsWith("deleted:")) ?? [];
    return members.length > 0 ? { ...binding, role: text(binding.role), members } : [];
  });
}

export const grantsOf = (policy: unknown): string[] =>
  bindingsOf(policy)
    .flatMap(({ role, members }) => members.map((member) => `${role} to ${member}`))
    .sort();

/** A resource's settings, in the form in which BigQuery takes them. */
function settingsOf(table: JsonObject): JsonObject {
  const { requirePartitionFilter, ...byTime } = object(table.timePartitioning);
  const kmsKeyName = encryptionKeyOf(table);
  return {
    ...fieldsOf(table, (name) => !STATE.test(name)),
    expirationTime: expiryOf(table)?.toString(),
    encryptionConfiguration: kmsKeyName && { kmsKeyName },
    timePartitioning: table.timePartitioning && byTime,
    requirePartitionFilter: table.requirePartitionFilter ?? requirePartitionFilter,
    materializedView: table.materializedView && {
      ...object(table.materializedView),
      lastRefreshTime: undefined,
    },
  };
}

/** The body that creates a view or an external table. */
export function creationOf(table: JsonObject): JsonObject {
  const { type, schema, ...settings } = settingsOf(table);
  const files = object(table.externalDataConfiguration);
  if (derivesSchema(table) || files.objectMetadata || FORMATS_WITHOUT_SCHEMA.has(files.sourceFormat))
    return settings;

  // BigQuery adds the keys of Hive partitions to the schema, and refuses one that has them already.
  const keys: unknown[] = texts(object(files.hivePartitioningOptions).fields) ?? [];
  const withoutKeys = (schema: unknown) =>
    schema && {
      ...object(schema),
      fields: objects(object(schema).fields).filter(({ name }) => !keys.includes(name)),
    };
  return {
    ...settings,
    schema: withoutKeys(schema),
    externalDataConfiguration: table.externalDataConfiguration && {
      ...files,
      schema: withoutKeys(files.schema),
    },
  };
}

/** The settings that `live` should have. Of a derived schema, only what people added to it is put back. */
function expectedOf(saved: JsonObject, live: JsonObject): JsonObject {
  if (!derivesSchema(saved)) return settingsOf(saved);
  const annotate = (fields: unknown, savedFields: unknown): JsonObject[] => {
    const byName = new Map(objects(savedFields).map((field) => [field.name, field]));
    return objects(fields).map((field) => {
      const { description, policyTags, fields: inner } = byName.get(field.name) ?? {};
      return { ...field, description, policyTags, fields: field.fields && annotate(field.fields, inner) };
    });
  };
  const fields = annotate(object(live.schema).fields, object(saved.schema).fields);
  return { ...settingsOf(saved), schema: { ...object(live.schema), fields } };
}

/** The patch that gives `live` the saved settings. Null removes one that it inherited. */
export function settingsPatch(saved: JsonObject, live: JsonObject): JsonObject {
  const [expected, found] = [expectedOf(saved, live), settingsOf(live)];
  const differs = (name: string) => !isDeepStrictEqual(flat(expected[name], name), flat(found[name], name));
  const patch = Object.fromEntries(SETTINGS.filter(differs).map((name) => [name, expected[name] ?? null]));
  if (isObject(patch.timePartitioning))
    patch.timePartitioning = { expirationMs: null, ...patch.timePartitioning };
  return patch;
}

/** The ways in which BigQuery spells a setting that was never made. An empty label is still a label. */
const isUnset = (path: string, value: unknown) =>
  value === undefined ||
  value === null ||
  value === false ||
  (!path.startsWith("labels.") && /^(NULLABLE|\w+_UNSPECIFIED)?$/.test(String(value)));

/** Each value by its path, in which a column goes by its name: `schema.fields.email.policyTags.names`. */
function flat(value: unknown, path: string, into = new Map<string, string>()): Map<string, string> {
  if (isObject(value)) {
    for (const [key, inner] of Object.entries(value)) flat(inner, path ? `${path}.${key}` : key, into);
  } else if (Array.isArray(value) && value.some(isObject)) {
    for (const [position, { name, ...item }] of objects(value).entries())
      flat({ position, ...item }, `${path}.${name ?? position}`, into);
  } else if (!isUnset(path, value)) into.set(path, String(value));
  return into;
}

function comparable(
  settings: JsonObject,
  { policy, rowPolicies, indexes, options }: SavedTable,
  saved: SavedTable,
) {
  const present = (names: string[]) => Object.fromEntries(names.map((name) => [name, "present"]));
  const parts = {
    grants: saved.policy && present(grantsOf(policy)),
    rowAccessPolicies: saved.rowPolicies && rowPolicies,
    indexes: saved.indexes && present(Object.keys(indexes ?? {})),
    options: saved.options && present(options ?? []),
  };
  return flat({ ...settings, ...parts }, "");
}

/** Every setting that differs, known to Helios or not, of those whose paths match `only`. */
export function settingsThatDiffer(saved: SavedTable, live: SavedTable, only = /^/): string[] {
  const then = comparable(expectedOf(saved.table, live.table), saved, saved);
  const now = comparable(settingsOf(live.table), live, saved);
  const shown = (value = "absent") =>
    value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
  return [...new Set([...then.keys(), ...now.keys()])]
    .filter((path) => only.test(path) && then.get(path) !== now.get(path))
    .map((path) => `${path} is ${shown(now.get(path))}, and was ${shown(then.get(path))}.`);
}

export function rowsThatDiffer(saved: JsonObject, live: JsonObject): string | undefined {
  const [then, now] = [count(saved.numRows), count(live.numRows)];
  if (then !== undefined && then === now) return undefined;
  const shown = (rows: number | undefined) => (rows === undefined ? "no count of" : formatNumber(rows));
  return `has ${shown(now)} rows, and had ${shown(then)}.`;
}
