import type { Catalog } from "#catalog/catalog.ts";
import { describeFaults, storedSources } from "#catalog/crawls/added-sources.ts";
import type { SourceDraft } from "#catalog/crawls/source-setup.ts";
import { HeliosError } from "#catalog/model/errors.ts";
import type { ConfiguredSource } from "../configured-source.ts";
import { sourceForms } from "./forms.ts";
import { readDraft } from "./read-draft.ts";

/** The file's sources, and then those that are now stored from the portal. Where both use a name, the file wins. */
export function withAddedSources(catalog: Catalog, sources: ConfiguredSource[]): ConfiguredSource[] {
  const inFile = sources.filter(({ added }) => !added);
  const others = storedSources(catalog).filter(({ name }) => !inFile.some((source) => source.name === name));
  return [...inFile, ...others.map(sourceOf)];
}

/** One with a fault, such as an unset variable, fails when opened. Left out, it would be retired by the next crawl. */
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
    open: () =>
      Promise.reject(new HeliosError("configuration", `In the source ${name}, ${describeFaults(faults)}`)),
  };
}
