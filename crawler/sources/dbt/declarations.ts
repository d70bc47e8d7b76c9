import type { Declaration, DeclaredNode, DeclaredTest, FreshnessLimits } from "#catalog/model/declared.ts";
import { sqlNameParts, type TableRef } from "#catalog/model/names.ts";
import { systemOf } from "#catalog/model/systems.ts";
import type { ResourceType } from "#catalog/model/tools/registry.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, HOUR, MINUTE } from "#catalog/util/time.ts";
import { flag, isObject, type JsonObject, nonEmpty, object, objects, text } from "../shared/json.ts";
import { declaredColumnsOf, kindOf, observedIn, unquoted } from "./columns.ts";
import {
  type Entry,
  type Manifest,
  metaOf,
  parentKeysOf,
  prose,
  settingOf,
  tagsOf,
  textsOf,
} from "./manifest.ts";

const REFERENCE = /\b(?:ref|source)\(([^)]*)\)/;

/** The nodes that a test is about. A `relationships` test has two parents, and the first may be the other one. */
function subjectsOf(manifest: Manifest, test: Entry): string[] {
  const attached = text(test.attached_node);
  if (attached) return [attached];
  const parents = parentKeysOf(test);
  const model = text(test.model) ?? text(object(object(test.test_metadata).kwargs).model) ?? "";
  const quoted = REFERENCE.exec(model)?.[1]?.match(/(?<=^\s*['"]|,\s*['"])[^'"]+/g) ?? [model];
  const named = parents.filter((key) => {
    const { name, source_name } = manifest.entries.get(key) ?? ({} as Entry);
    return name === quoted.at(-1) && (model.includes("source(") ? source_name === quoted[0] : !source_name);
  });
  return named.length > 0 ? named : parents;
}

function testOf(test: Entry): DeclaredTest {
  const { name, kwargs } = object(test.test_metadata);
  const column = text(test.column_name) ?? text(object(kwargs).column_name);
  return {
    key: test.key,
    name: text(test.name) ?? test.key,
    type: text(name) ?? (test.resource_type === "unit_test" ? "unit" : "singular"),
    column: column && unquoted(column),
    severity: /^warn$/i.test(String(settingOf(test, "severity"))) ? "warn" : "error",
  };
}

/** By the key of the node that they test. */
function testsOf(manifest: Manifest): Map<string, DeclaredTest[]> {
  return groupBy(
    manifest
      .ofType("test", "unit_test")
      .flatMap((test) => subjectsOf(manifest, test).map((key) => [key, testOf(test)] as const)),
  );
}

/** A name, handle, address or `{name, email}`, or a list of those. */
function namesIn(value: unknown): string[] {
  return [value].flat().flatMap((owner) => {
    if (isObject(owner)) return textsOf(owner.email).length > 0 ? textsOf(owner.email) : textsOf(owner.name);
    // A comma separates addresses and handles, but not a name such as "Lopez, Ana".
    return textsOf(owner).flatMap((names) => (names.includes("@") ? names.split(/[,;]/) : names));
  });
}

/** From the first place that names any. The `owner` in catalog.json is a database role, and is not read. */
function ownersOf(manifest: Manifest, entry: JsonObject): string[] {
  const meta = metaOf(entry);
  const places = [
    entry.owner,
    meta.owner,
    meta.owners,
    object(meta.openmetadata).owner,
    object(meta.dagster).owners,
    manifest.groups.get(settingOf(entry, "group"))?.owner,
  ];
  const names = places.map(namesIn).find((found) => found.length > 0) ?? [];
  return [...new Set(names.map((name) => name.trim().replace(/^(@|team:)/, "")).filter(Boolean))];
}

const nameOf = (input: unknown) => text(input) ?? text(object(input).name);

function aggregation(method: unknown, expression: unknown): string | undefined {
  if (!text(expression)) return undefined;
  return !text(method) || /^(derived|expression)$/.test(String(method))
    ? text(expression)
    : `${method}(${expression})`;
}

/** `sum(amount)`, from any of the three ways in which dbt has spelled a metric. */
function formulaOf(manifest: Manifest, metric: JsonObject): string | undefined {
  if (!metric.type_params) {
    return aggregation(metric.calculation_method ?? metric.type, metric.expression ?? metric.sql);
  }
  const { measure, numerator, denominator, expr, metric_aggregation_params } = object(metric.type_params);
  if (numerator) return `${nameOf(numerator)} / ${nameOf(denominator)}`;
  const declared = parentKeysOf(metric)
    .flatMap((key) => objects(manifest.entries.get(key)?.measures))
    .find(({ name }) => name === nameOf(measure));
  const { agg, expr: measured, name } = declared ?? object(metric_aggregation_params);
  return aggregation(agg, measured ?? name ?? expr) ?? nameOf(measure);
}

export interface Naming {
  /** The adapter's name unless given. */
  namespace?: string;
  isUnmanaged(dataset: string): boolean;
}

const BUILT = ["model", "seed", "snapshot"];

export function declarationsOf(manifest: Manifest, catalog: JsonObject, naming: Naming): Declaration[] {
  const tests = testsOf(manifest);
  const namespace = naming.namespace ?? manifest.adapter;
  const found = { ...object(catalog.nodes), ...object(catalog.sources) };

  return [...manifest.ofType(...BUILT), ...manifest.ofType("source", "exposure", "metric")].map((entry) => {
    const node = { ...commonFields(manifest, entry), tests: tests.get(entry.key) ?? [] };
    if (node.resourceType === "metric") return { node: { ...node, formula: formulaOf(manifest, entry) } };
    if (node.resourceType === "exposure") return { node: { ...node, ...exposureFields(node, entry) } };

    const table = object(found[entry.key]);
    const materialization = text(settingOf(entry, "materialized"));
    const ref = materialization === "ephemeral" ? undefined : tableOf(entry, namespace);
    const isBuiltHere = BUILT.includes(node.resourceType) && node.file !== undefined;
    const raw = prose(entry.raw_code ?? entry.raw_sql);
    const compiled = prose(entry.compiled_code ?? entry.compiled_sql);
    return {
      node: {
        ...node,
        materialization,
        relation: ref && { ref, kind: kindOf(materialization ?? text(object(table.metadata).type)) },
        configuredName: ref && isBuiltHere ? configuredNameOf(entry) : undefined,
        managesDataset: flag(ref && isBuiltHere && !naming.isUnmanaged(ref.dataset)),
        hasContract: flag(object(settingOf(entry, "contract")).enforced),
        freshness: node.resourceType === "source" ? freshnessOf(entry) : undefined,
        partitioning: partitioningOf(entry),
        clustering: nonEmpty(textsOf(settingOf(entry, "cluster_by"))),
      },
      code: raw || compiled ? { raw, compiled } : undefined,
      observed: observedIn(table),
    };
  });
}

function commonFields(manifest: Manifest, entry: Entry): Omit<DeclaredNode, "tests"> {
  const file = text(entry.original_file_path)?.replaceAll("\\", "/");
  return {
    key: entry.key,
    tool: "dbt",
    resourceType: entry.resource_type as ResourceType,
    name: text(entry.name) ?? entry.key,
    title: prose(entry.label),
    project: manifest.project,
    package: text(entry.package_name),
    file,
    // A source is declared beside the staging models that read it, and is not one of them.
    folder: BUILT.includes(String(entry.resource_type)) ? file?.split("/").slice(1, -1).join("/") : undefined,
    group: text(settingOf(entry, "group")),
    description: prose(entry.description),
    owners: ownersOf(manifest, entry),
    tags: tagsOf(entry),
    parents: manifest.parentsOf(entry),
    columns: declaredColumnsOf(entry),
  };
}

function tableOf(entry: Entry, namespace: string): TableRef | undefined {
  const rendered = sqlNameParts(text(entry.relation_name) ?? "");
  const quoting = { ...object(object(entry.config).quoting), ...object(entry.quoting) };
  function spelled(value: unknown, part: string, fromEnd: number): string {
    const written = text(value) ?? "";
    const name = unquoted(written);
    // Only `relation_name` shows the project's own `quoting`. Without it, dbt quotes what nothing says not to.
    const inSql = rendered.length === 3 ? rendered.at(-fromEnd) : undefined;
    const isQuoted = inSql?.isQuoted ?? (quoting[part] !== false || name !== written);
    return !isQuoted && systemOf(namespace).tableCase === "lowered" ? name.toLowerCase() : name;
  }
  const project = spelled(entry.database, "database", 3);
  const dataset = spelled(entry.schema, "schema", 2);
  const table = spelled(text(entry.identifier) ?? text(entry.alias) ?? entry.name, "identifier", 1);
  return dataset && table ? { namespace, project, dataset, table } : undefined;
}

/** From the settings as written, which is how dbt's own `state:modified.relation` tells that a table has moved. */
function configuredNameOf(entry: Entry): string {
  const config = object(entry.unrendered_config ?? entry.config);
  const setting = (name: string) => text(config[name]) ?? text(config[`target_${name}`]) ?? "";
  const version = entry.version ?? undefined;
  const name = version === undefined ? entry.name : `${entry.name}_v${version}`;
  return [setting("database"), setting("schema"), setting("alias") || name].join(".");
}

function exposureFields(node: DeclaredNode, entry: Entry): Partial<DeclaredNode> {
  const ref = {
    namespace: "dbt",
    project: node.package ?? node.project,
    dataset: "exposures",
    table: node.name,
  };
  const url = prose(entry.url);
  const id = metaOf(entry).dashboard_id;
  return {
    relation: { ref, kind: "dashboard" },
    materialization: text(entry.type),
    dashboardId: typeof id === "number" ? String(id) : text(id)?.toLowerCase(),
    url: url && /^https?:\/\//i.test(url) && URL.canParse(url) ? url : undefined,
  };
}

const PERIODS = new Map<unknown, number>([
  ["minute", MINUTE],
  ["hour", HOUR],
  ["day", DAY],
]);

function freshnessOf(source: Entry): FreshnessLimits | undefined {
  const limits = object(source.freshness ?? settingOf(source, "freshness"));
  const [warnAfterMs, errorAfterMs] = [limits.warn_after, limits.error_after]
    .map(object)
    .map(({ count, period }) => {
      const length = PERIODS.get(period);
      return typeof count === "number" && length ? count * length : undefined;
    });
  if (warnAfterMs === undefined && errorAfterMs === undefined) return undefined;
  return { warnAfterMs, errorAfterMs, loadedAtField: text(settingOf(source, "loaded_at_field")) };
}

const GRANULARITIES = ["hour", "day", "month", "year"] as const;

function partitioningOf(entry: Entry): DeclaredNode["partitioning"] {
  const setting = settingOf(entry, "partition_by");
  const { field = textsOf(setting)[0], granularity, range } = object(setting);
  if (!text(field)) return undefined;
  const by = GRANULARITIES.find((known) => known === String(granularity).toLowerCase()) ?? "day";
  return { column: text(field), by: range ? "range" : by };
}
