// Which domain a dataset is in. It is worked out on reading, so a new pattern or label holds at once.
import { datasetMatcher } from "#catalog/access";
import { type Domain, type DomainMembership, domainKey } from "#catalog/model/domains.ts";
import type { DatasetRef } from "#catalog/model/names.ts";
import { type Catalog, type Curated, labelRulesOf, stateOf } from "#catalog/store";
import { domains } from "#db/schema/curation.ts";

export interface DomainDefinition extends Domain {
  description: string;
  owner: string | null;
  datasets: string[];
  definedIn: "configuration" | "portal";
}

const VERSION = "select json_group_array(json_array(key, name, description, owner, datasets)) from domains";

const defined = stateOf(
  "domains",
  ({ db, settings }) => {
    const configured = settings.domains.map(
      ({ name, description = "", owner, datasets = [] }): DomainDefinition => ({
        ...{ key: domainKey(name), name, description, owner: owner || null, datasets },
        definedIn: "configuration",
      }),
    );
    const taken = new Set(configured.map(({ key }) => key));
    const added = db
      .select()
      .from(domains)
      .orderBy(domains.key)
      .all()
      .filter(({ key, name }) => !taken.has(key) && !taken.has(domainKey(name)))
      .map(({ author, at, ...domain }): DomainDefinition => ({ ...domain, definedIn: "portal" }));
    const all = [...configured, ...added];
    const literalLength = (pattern: string) => pattern.replaceAll("*", "").length;
    return {
      all,
      bySpelling: new Map(all.flatMap((it) => [it.key, domainKey(it.name)].map((key) => [key, it] as const))),
      patterns: all
        .flatMap((domain) => domain.datasets.map((pattern) => ({ domain, pattern })))
        .sort((a, b) => literalLength(b.pattern) - literalLength(a.pattern))
        .map(({ domain, pattern }) => ({ domain, matches: datasetMatcher(pattern) })),
      /** By dataset's name, since each list would otherwise try every pattern on every dataset. */
      matched: new Map<string, DomainDefinition | undefined>(),
    };
  },
  ({ db }) => db.$prepare(VERSION).pluck().get(),
);

/** Those of the configuration, then those of the portal. */
export const domainDefinitions = (catalog: Catalog): DomainDefinition[] => defined(catalog).all;

/** By its name, or the first name that it had. */
export const definitionNamed = (catalog: Catalog, name: string): DomainDefinition | undefined =>
  defined(catalog).bySpelling.get(domainKey(name));

/** Any name gives a domain, because labels and imports may name one that nobody has defined. */
export const domainNamed = (catalog: Catalog, name: string): Domain =>
  named(definitionNamed(catalog, name), name);

const named = (definition: Domain | undefined, name: string): Domain =>
  definition ? { key: definition.key, name: definition.name } : { key: domainKey(name), name };

type Dataset = Pick<DatasetRef, "project" | "dataset">;

/** People's choice comes first, then the dataset's label, then the longest pattern. */
export function domainResolver(catalog: Catalog) {
  const { bySpelling, patterns, matched } = defined(catalog);
  const rules = labelRulesOf(catalog);
  return (dataset: Dataset, curated?: Curated, labels?: Record<string, string>): DomainMembership | null => {
    const edited = curated?.domain?.value;
    const name = edited || rules.read(labels).domain;
    if (name) return { ...named(bySpelling.get(domainKey(name)), name), from: edited ? "edit" : "label" };

    const place = `${dataset.project}.${dataset.dataset}`;
    if (!matched.has(place)) matched.set(place, patterns.find(({ matches }) => matches(dataset))?.domain);
    const domain = matched.get(place);
    return domain ? { key: domain.key, name: domain.name, from: "pattern" } : null;
  };
}
