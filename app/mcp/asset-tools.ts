import { z } from "zod";
import { type VisibleCatalog, warnAuthor } from "#catalog/access";
import { currentVerdictOf } from "#catalog/cleanup";
import { suggestEdit, suggestionInput } from "#catalog/curation";
import { describeDeclarations } from "#catalog/declared";
import { troubleOfAsset } from "#catalog/health";
import { listDatasetContents } from "#catalog/inventory";
import { descriptionInput } from "#catalog/model/fields/standard.ts";
import { describeAsset, listColumns, presentSearch } from "#catalog/presenters";
import { noteSearch, searchInput } from "#catalog/search";
import { filterParam } from "#catalog/util/validation.ts";
import { type Listing, shorten } from "./result.ts";
import { assetName, columnPath, dayOrNothing, ownersOf, rangeFields, tool, unlessPresent } from "./tool.ts";

const SUMMARY_LENGTH = 300;
const BODY_LENGTH = 4_000;

export const searchAssets = tool({
  name: "search_assets",
  title: "Search the catalog",
  description:
    "Find tables, views, routines, datasets and dashboards by name, column, description or meaning. Start here for " +
    '"where is X". Results come best first, with owners and the columns that matched. Prefer certified and ' +
    "much-read assets, and avoid deprecated ones. `glossary` holds the company's definition of a term searched for.",
  input: z.strictObject({
    query: searchInput.shape.q
      .unwrap()
      .describe(
        'Words, a question or a name. May hold filters: domain:sales, owner:finance, tag:pii, dataset:shop, kind:view, column:email, label:tier=gold, "a phrase", -excluded',
      ),
    ...rangeFields(10, 50),
  }),
  async answer(catalog, { query, offset, limit }) {
    const found = await presentSearch(catalog, { q: query, limit, cursor: offset });
    noteSearch(catalog, query, found);
    const { total, results, corrections, otherForms, unknownWords, notices } = found;
    const glossary = (offset === 0 ? found.answers : []).map((term) => ({
      term: term.name,
      definition: shorten(term.definition, 1_000),
      assets: term.links.map(({ name, deprecation }) => (deprecation ? `${name} (deprecated)` : name)),
    }));
    const items = results.map(
      ({ name, kind, status, layer, owners, certified, deprecation, usage, alert, alternatives, why }) => ({
        ...{ name, kind, status: unlessPresent(status), layer },
        title: kind === "dashboard" ? why.name.text : undefined,
        description: why.description?.text,
        owners: ownersOf(owners),
        certified: certified || undefined,
        deprecated: deprecation && (deprecation.replacement ? `use ${deprecation.replacement}` : true),
        alert: alert?.title,
        alternatives,
        readsIn30Days: usage?.reads,
        matchedColumns: why.columns.map(({ path }) => path.text),
      }),
    );
    return {
      facts: { total, corrections, otherForms, unknownWords, notices, glossary },
      lists: { results: { items, total, offset } },
    };
  },
});

type Range = { offset: number; limit: number };

function columnsOf(catalog: VisibleCatalog, name: string, filter: string, { offset, limit }: Range): Listing {
  const columns = listColumns(catalog, name, { filter, limit, cursor: offset });
  const items = columns.items.map(({ path, type, mode, description, tags, policyTags, protectedBy }) => ({
    ...{ path, type, mode, tags },
    description: shorten(description, SUMMARY_LENGTH),
    protected: Boolean(policyTags?.length || protectedBy) || undefined,
  }));
  return { items, total: columns.total, offset };
}

function contentsOf(
  catalog: VisibleCatalog,
  name: string,
  filter: string,
  { offset, limit }: Range,
): Listing {
  const query = { filter, sort: "name", descending: false, gone: false, limit, cursor: offset } as const;
  const { items: assets, total } = listDatasetContents(catalog, name, query);
  const items = assets.map(({ name, kind, summary }) => ({ name, kind, description: summary }));
  return { items, total, offset };
}

function readsOf(catalog: VisibleCatalog, name: string, _filter: string, { offset, limit }: Range) {
  const { reads, readCount: total } = describeDeclarations(catalog, name);
  const items = reads
    .slice(offset, offset + limit)
    .map(({ name, columns, isComplete }) => ({ name, columns, mayReadOthers: !isComplete || undefined }));
  return { items, total, offset };
}

export const getAsset = tool({
  name: "get_asset",
  title: "Describe an asset",
  description:
    "What a table, view or dashboard holds and whether to trust it: description, owners, size, freshness, " +
    "open alerts, keys, partitioning, columns, and a query to start from. For a dataset it lists the assets. " +
    "A `family` is a set of date-sharded tables. A `protected` column needs special access. Helios holds no rows.",
  input: z.strictObject({
    name: assetName,
    filter: filterParam.describe("Only the columns, or a dataset's assets, that hold these words"),
    ...rangeFields(60, 200),
  }),
  answer(catalog, { name: typed, filter, ...range }) {
    const asset = describeAsset(catalog, typed);
    const { id, name, kind, status, layer, title, tags, usage } = asset;
    const description = asset.description ?? asset.backingDescription?.text;
    const { rowCount, sizeBytes, modifiedAt } = asset.backing ?? asset;
    const { location, partitioning, clustering, primaryKey, foreignKeys, routine } = asset.facts;
    const { own, upstream } = troubleOfAsset(catalog, id);
    const facts = {
      ...{ name, kind, status, layer, title, description, tags },
      owners: asset.owners.length > 0 ? ownersOf(asset.owners) : "nobody",
      domain: asset.domain?.name,
      terms: asset.terms,
      certified: asset.certified || undefined,
      deprecated: asset.deprecation && { isDeprecated: true, ...asset.deprecation },
      useInstead: asset.useInstead?.name,
      showsRowsOf: asset.backing?.name,
      cleanupCandidate: currentVerdictOf(catalog, id).candidate || undefined,
      alerts: own.items.map(({ title }) => title),
      alertsUpstream: upstream.total || undefined,
      ...{ rowCount, sizeBytes, modified: dayOrNothing(modifiedAt), last30Days: usage },
      ...{ location, partitioning, clustering, primaryKey, foreignKeys, shardCount: asset.shards?.count },
      lastUsed: dayOrNothing(asset.dashboard?.lastUsedAt ?? null),
      link: kind === "dashboard" ? (asset.declared?.url ?? asset.dashboard?.url) : undefined,
      starterQuery: asset.starterQuery,
      sql: shorten(asset.facts.view?.sql, BODY_LENGTH),
      routine: routine && { ...routine, body: shorten(routine.body, BODY_LENGTH) },
    };
    const [key, list] =
      kind === "dataset"
        ? (["assets", contentsOf] as const)
        : kind === "dashboard"
          ? (["reads", readsOf] as const)
          : (["columns", columnsOf] as const);
    return {
      facts: range.offset === 0 ? facts : { name },
      lists: { [key]: list(catalog, typed, filter, range) },
    };
  },
});

export const suggestDescription = tool({
  name: "suggest_description",
  title: "Suggest a description",
  description:
    "Propose a description for an asset or one of its columns, in the user's name. Nothing changes until an " +
    "owner or steward accepts it, and the owners are notified, so ask the user first. It replaces the user's " +
    "earlier suggestion for the same asset or column.",
  input: z.strictObject({
    name: assetName,
    column: columnPath.describe("To describe this column instead; dotted if nested"),
    description: descriptionInput.min(1).describe("The whole new description, in Markdown"),
    note: suggestionInput.shape.note,
  }),
  writes: true,
  async answer(catalog, { name, ...suggestion }) {
    const { id } = await suggestEdit(catalog, name, suggestion);
    const warning = warnAuthor(catalog, suggestion, { about: name });
    return { facts: { suggestion: id, status: "Waiting for an owner or steward to accept it", warning } };
  },
});
