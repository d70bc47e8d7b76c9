import { describeFaults, type SourceDraft, storedSources } from "#catalog/sources";
import { type Catalog, storedRules } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import type { ConfiguredSource } from "../configured-source.ts";
import { sourceForms } from "./forms.ts";
import { readDraft } from "./read-draft.ts";

/** The file's sources, followed by those added in the portal. If both use a name, the file wins. */
export function withAddedSources(catalog: Catalog, sources: ConfiguredSource[]): ConfiguredSource[] {
  const inFile = sources.filter(({ added }) => !added);
  const others = storedSources(catalog).filter(({ name }) => !inFile.some((source) => source.name === name));
  return [...inFile, ...others.map(sourceOf)];
}

/** All of the catalog's sources. One whose settings are not among `given` fails when opened. */
export function sourcesOf(catalog: Catalog, given: ConfiguredSource[]): ConfiguredSource[] {
  const inFile = storedRules(catalog.db)?.sources.map(
    (listed): ConfiguredSource =>
      given.find(({ name, fingerprint }) => name === listed.name && fingerprint === listed.fingerprint) ?? {
        ...listed,
        fullSweepHours: 0,
        writesBack: false,
        added: false,
        open: () =>
          Promise.reject(
            new HeliosError(
              "configuration",
              `The settings of ${listed.name} are in another configuration file.`,
            ),
          ),
      },
  );
  return withAddedSources(catalog, inFile ?? given);
}

/** One with a fault, such as an unset variable, stays in the list and fails when opened. */
export function sourceOf(draft: SourceDraft): ConfiguredSource {
  const { source, faults } = readDraft(draft);
  if (source) return { ...source, added: true };
  const { name, type, schedule } = draft;
  return {
    name,
    type,
    schedule: schedule ?? undefined,
    fullSweepHours: 0,
    upstream: sourceForms().some((form) => form.type === type && form.upstream),
    writesBack: draft.settings.writeBack === true,
    added: true,
    fingerprint: "",
    open: () =>
      Promise.reject(new HeliosError("configuration", `In the source ${name}, ${describeFaults(faults)}`)),
  };
}
