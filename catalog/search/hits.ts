import { backingsOf } from "#catalog/alternatives";
import { readProfile, recentUsage } from "#catalog/inventory";
import { dashboardTitle, idsOf, type UsageTotals } from "#catalog/model/asset.ts";
import type { Deprecation } from "#catalog/model/fields/field.ts";
import type { Clause } from "#catalog/model/search-syntax.ts";
import { describedColumns } from "#catalog/sensitivity";
import type { Catalog } from "#catalog/store";
import { plainTextOf, type ResultCard } from "./cards.ts";
import { contextOf, ownerTexts } from "./documents.ts";
import type { IndexReader } from "./embedded/reader.ts";
import { type Highlighted, Highlighter } from "./highlight.ts";
import type { QueryPlan } from "./query/plan.ts";
import type { Row } from "./rows.ts";

interface MatchedColumn {
  path: Highlighted;
  /** Only where it is the description that matched. */
  description?: Highlighted;
}

export interface Why {
  /** The query is one of its names: full, bare, former or a shard's. */
  isNamed: boolean;
  /** It is close in meaning, and no word shows why. */
  isSimilar: boolean;
  name: Highlighted;
  dataset: Highlighted;
  description: Highlighted | null;
  columns: MatchedColumn[];
  /** How many more columns matched. */
  moreColumns: number;
  others: { field: string; value: Highlighted }[];
}

export type Hit = ResultCard["summary"] & {
  usage: UsageTotals | null;
  deprecation: Deprecation | null;
  /** The names of the versions and pass-through views that are folded into it. */
  alternatives: string[];
  why: Why;
};

const COLUMNS_SHOWN = 4;
const OTHERS_SHOWN = 4;
const ALIASES = ["title", "term", "tag", "alternative"];

export function hitsOf(
  catalog: Catalog,
  reader: IndexReader,
  plan: QueryPlan,
  clauses: Clause[],
  rows: Row[],
): Hit[] {
  const highlighter = new Highlighter(plan, clauses);
  // The index hears only of large changes in use, and not when a log begins to cover a dataset.
  const usage = recentUsage(catalog, idsOf(rows));
  return rows.flatMap(({ id, bestId, alternatives }) => {
    const card = reader.cardOf(id);
    if (!card) return [];
    const { summary } = card;
    const others = alternatives.flatMap((other) => reader.cardOf(other) ?? []);
    const backings = summary.kind === "view" ? backingsOf(catalog, id) : [];
    const behind = backings.flatMap((other) => reader.cardOf(other) ?? []);
    const descriptions = [card, ...behind].flatMap(({ description }) =>
      description ? highlighter.snippet(description) : [],
    );
    const table = behind.at(-1)?.summary;
    if (table && table.kind !== "view")
      Object.assign(summary, { rowCount: table.rowCount, modifiedAt: table.modifiedAt });
    const title = dashboardTitle({ kind: summary.kind, title: card.title });
    const paths = heaviestFirst(highlighter.likelyLines(reader.columnLinesOf(id)), (path) =>
      highlighter.weighColumn(path),
    );
    const why: Why = {
      isNamed: plan.named.includes(summary.id),
      isSimilar: false,
      name: highlighter.mark(title ?? summary.shortName, { isName: true }),
      dataset: highlighter.mark(summary.dataset, { isName: true }),
      description: descriptions.find(({ marks }) => marks.length > 0) ?? descriptions[0] ?? null,
      columns: paths.slice(0, COLUMNS_SHOWN).map((path) => ({ path: highlighter.markColumn(path) })),
      moreColumns: Math.max(0, paths.length - COLUMNS_SHOWN),
      others: matchedTexts(highlighter, {
        title: card.title && !title ? [card.title] : [],
        term: card.terms,
        tag: summary.tags,
        sheet: card.sheets ?? [],
        shard: card.shardYears,
        owner: ownerTexts(summary),
        label: card.labels,
        project: [summary.project],
      }),
    };

    // What the card lacks is read only where the card does not explain the match.
    const isUnexplained = () => plan.words.length > 0 && marksOf(why).length === 0;
    if (isUnexplained()) why.others = matchedTexts(highlighter, { alternative: others.map(nameInDataset) });
    if (isUnexplained()) Object.assign(why, matchedDescription(catalog, highlighter, bestId));
    if (isUnexplained()) {
      const dataset = contextOf(readProfile(catalog, card.datasetId)).map(plainTextOf);
      why.others = matchedTexts(highlighter, { dataset });
    }
    why.isSimilar = plan.similar.includes(bestId) && marksOf(why).length === 0;
    // A deprecation may name a table that has been restricted since it was indexed.
    const deprecation = card.isDeprecated ? readProfile(catalog, summary.id).deprecation : null;
    return Object.assign(summary, {
      usage: usage.get(id) ?? null,
      deprecation,
      alternatives: others.map(({ summary }) => summary.name),
      why,
    });
  });
}

const nameInDataset = ({ summary }: ResultCard) => `${summary.dataset}.${summary.shortName}`;

function heaviestFirst<T>(items: T[], weigh: (item: T) => number): T[] {
  const weighed: { item: T; weight: number }[] = [];
  for (const item of items) {
    const weight = weigh(item);
    if (weight > 0) weighed.push({ item, weight });
  }
  return weighed.sort((a, b) => b.weight - a.weight).map(({ item }) => item);
}

function matchedTexts(highlighter: Highlighter, byField: Record<string, string[]>): Why["others"] {
  const matched: Why["others"] = [];
  for (const [field, texts] of Object.entries(byField)) {
    for (const text of texts) {
      const value = highlighter.snippet(text, { isName: ALIASES.includes(field) });
      if (value.marks.length > 0) matched.push({ field, value });
    }
  }
  return matched.slice(0, OTHERS_SHOWN);
}

function matchedDescription(
  catalog: Catalog,
  highlighter: Highlighter,
  id: number,
): Pick<Why, "columns" | "moreColumns"> {
  const columns = describedColumns(catalog, id).map(({ path, description = "", tags = [] }) => ({
    path,
    text: [description, ...tags].join(" "),
  }));
  const [best, ...rest] = heaviestFirst(columns, ({ text }) => highlighter.weighProse(text));
  if (!best) return { columns: [], moreColumns: 0 };
  const description = highlighter.snippet(plainTextOf(best.text));
  return { columns: [{ path: { text: best.path, marks: [] }, description }], moreColumns: rest.length };
}

export function marksOf({ name, dataset, description, columns, others }: Why): string[] {
  const texts = [name, dataset, description];
  for (const column of columns) texts.push(column.path, column.description ?? null);
  for (const { value } of others) texts.push(value);
  const pieces: string[] = [];
  for (const each of texts)
    for (const [start, end] of each?.marks ?? []) pieces.push(each?.text.slice(start, end) ?? "");
  return pieces;
}
