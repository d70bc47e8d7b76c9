import { asSeenBy } from "#catalog/access";
import { updateAlternatives } from "#catalog/alternatives";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { base, crawl, view } from "#tests/lineage/support.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";

export const COLUMNS = ["id", "day", "total"];
export const table = (name, facts = {}) => base(`p.${name}`, COLUMNS, facts);
export const over = (name, backing, rest = "") =>
  view(`p.${name}`, `SELECT * FROM p.${backing} ${rest}`, COLUMNS);

export async function recrawl(catalog, records) {
  await crawl(catalog, records);
  await updateAlternatives(catalog);
}

export async function crawled(records, settings = {}) {
  const catalog = await emptyCatalog(settings);
  await recrawl(catalog, records);
  return catalog;
}

export const edit = (catalog, name, changes) =>
  editAsset(asSeenBy(catalog, ADMINISTRATOR), `p.${name}`, changes);
