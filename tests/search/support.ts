import { onTestFinished } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { search, updateSearchIndex } from "#catalog/search";
import { closeCatalog } from "#catalog/store";
import { emptyCatalog, storeListing } from "#tests/support/catalog.ts";

export const shortNames = ({ results }) => results.map(({ name }) => name.replace(/^acme\./, ""));
export const markedIn = ({ text, marks }) => marks.map((span) => text.slice(...span));

/** A catalog of these records, indexed. `crawl` stores another listing and indexes that. */
export async function searchable(records, settings = {}) {
  const catalog = await emptyCatalog(settings);
  const ask = (q, { caller = ADMINISTRATOR, ...input } = {}) =>
    search(asSeenBy(catalog, caller), { q, ...input });
  async function crawl(listing) {
    await storeListing(catalog, listing, { confirmedMissing: 1e9 });
    return updateSearchIndex(catalog);
  }
  const notices = await crawl(records);
  return { catalog, notices, crawl, ask, find: async (q, options = {}) => shortNames(await ask(q, options)) };
}

/** The same, closed when the running test ends. */
export async function searchableForTest(records, settings = {}) {
  const made = await searchable(records, settings);
  onTestFinished(() => closeCatalog(made.catalog));
  return made;
}
