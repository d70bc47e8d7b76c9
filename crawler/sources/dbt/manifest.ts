import { hash as digest } from "node:crypto";
import { isObject, type JsonObject, object, objects, text, texts } from "../shared/json.ts";

export type Entry = JsonObject & { key: string };

/** The entries of one of a manifest's collections, each with its `unique_id` as `key`. */
export const entriesOf = (collection: unknown): Entry[] =>
  Object.entries(object(collection)).flatMap(([key, entry]) =>
    isObject(entry) ? Object.assign(entry, { key }) : [],
  );

/** Most settings are both on a node and under its `config`, and which one is filled depends on the version. */
export const settingOf = (entry: JsonObject, name: string): unknown =>
  object(entry.config)[name] ?? entry[name];

export const metaOf = (entry: JsonObject): JsonObject => ({
  ...object(entry.source_meta),
  ...object(entry.meta),
  ...object(object(entry.config).meta),
});

/** One text or a list of them. */
export const textsOf = (value: unknown): string[] => texts([value].flat()) ?? [];

export const tagsOf = (entry: JsonObject): string[] => [
  ...new Set([...textsOf(entry.tags), ...textsOf(object(entry.config).tags)]),
];

export const prose = (value: unknown): string | undefined => text(value)?.trim() || undefined;

/** Disabled tests can stay among the nodes. */
const isEnabled = (entry: JsonObject): boolean => object(entry.config).enabled !== false;

export const parentKeysOf = (entry: JsonObject): string[] => [
  ...new Set(textsOf(object(entry.depends_on).nodes)),
];

export class Manifest {
  readonly adapter: string;
  readonly project: string;
  /** Everything with a `unique_id` that is enabled, by that id. */
  readonly entries: Map<string, Entry>;
  readonly groups: Map<unknown, JsonObject>;

  constructor(json: JsonObject) {
    const metadata = object(json.metadata);
    const { nodes, sources, exposures, metrics, semantic_models, saved_queries, unit_tests, functions } =
      json;
    const all = [
      nodes,
      sources,
      exposures,
      metrics,
      semantic_models,
      saved_queries,
      unit_tests,
      functions,
    ].flatMap(entriesOf);
    this.entries = new Map(all.filter(isEnabled).map((entry) => [entry.key, entry]));
    this.groups = new Map(objects(Object.values(object(json.groups))).map((group) => [group.name, group]));
    this.adapter = text(metadata.adapter_type) ?? "dbt";

    // Before v10 the project's name is given only as its hash.
    const packages = [...new Set(all.flatMap((entry) => text(entry.package_name) ?? []))];
    this.project =
      text(metadata.project_name) ??
      packages.find((name) => digest("md5", name) === metadata.project_id) ??
      packages[0] ??
      "dbt";
  }

  ofType(...types: string[]): Entry[] {
    return [...this.entries.values()].filter(({ resource_type }) => types.includes(resource_type as string));
  }

  /** A semantic model, saved query or function is no node of the catalog's, so its own parents stand in its place. */
  parentsOf(entry: JsonObject): string[] {
    const keys = new Set(parentKeysOf(entry));
    const isPassed = (key: string) => /^(semantic_model|saved_query|function)\./.test(key);
    for (const key of keys) {
      if (isPassed(key)) for (const parent of parentKeysOf(this.entries.get(key) ?? {})) keys.add(parent);
    }
    return [...keys].filter((key) => !isPassed(key));
  }
}
