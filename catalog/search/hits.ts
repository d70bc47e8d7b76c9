import type { Catalog } from "../catalog.ts";
import { describedColumns } from "../curation/propagation/columns.ts";
import { readProfile, readProfiles } from "../inventory/profiles.ts";
import type { AssetProfile, ColumnProfile } from "../model/asset.ts";
import { textOfMarkdown } from "../model/markdown-text.ts";
import { contextOf, labelTexts, ownerTexts, shardYearsOf } from "./documents.ts";
import { type Highlighted, Highlighter } from "./highlight.ts";
import type { Plan } from "./query/plan.ts";
import type { Clause } from "./query/syntax.ts";
import { columnPart } from "./terms.ts";
import { remember } from "./text/remember.ts";
import { analyse, columnTerm } from "./text/words.ts";

interface MatchedColumn {
  path: Highlighted;
  /** Only where it is the description that matched. */
  description?: Highlighted;
}

/** Why an asset was found. */
export interface Why {
  /** The query is one of its names: full, bare, former or a shard's. */
  isNamed: boolean;
  name: Highlighted;
  dataset: Highlighted;
  description: Highlighted | null;
  columns: MatchedColumn[];
  /** How many more columns matched. */
  moreColumns: number;
  others: { field: string; value: Highlighted }[];
}

export type Hit = ReturnType<typeof summaryOf> & { why: Why };

const COLUMNS_SHOWN = 4;
const OTHERS_SHOWN = 4;
const ALIASES = ["title", "term", "tag"];

const plain = remember(textOfMarkdown);

function summaryOf(asset: AssetProfile) {
  const { id, name, kind, status, project, dataset, shortName, layer, owners, tags, certified } = asset;
  const { deprecation, modifiedAt, usage, rowCount, shardCount } = asset;
  return {
    ...{ id, name, kind, status, project, dataset, shortName, layer, owners, tags, certified },
    ...{ deprecation, modifiedAt, usage, rowCount, shardCount },
  };
}

export function hitsOf(catalog: Catalog, plan: Plan, clauses: Clause[], ids: number[]): Hit[] {
  const columnFilters = clauses.filter(({ field, negated }) => field === "column" && !negated);
  const highlighter = new Highlighter(plan);
  const isAskedFor = columnMatcher(plan, columnFilters);

  return readProfiles(catalog, ids).map((asset) => {
    const hasColumnMatch = plan.words.length > 0 || columnFilters.length > 0;
    const columns = hasColumnMatch ? describedColumns(catalog, asset.id) : [];
    const others = {
      title: asset.title ? [asset.title] : [],
      term: asset.terms,
      tag: asset.tags,
      shard: plan.words.some(({ text }) => /^\d{4}$/.test(text)) ? shardYearsOf(catalog, asset) : [],
      owner: ownerTexts(asset),
      label: labelTexts(asset),
      project: [asset.project],
    };
    const why: Why = {
      isNamed: plan.named.includes(asset.id),
      name: highlighter.mark(asset.shortName, { isName: true }),
      dataset: highlighter.mark(asset.dataset, { isName: true }),
      description: asset.description ? highlighter.snippet(plain(asset.description)) : null,
      ...matchedColumns(highlighter, columns, isAskedFor),
      others: matchedTexts(highlighter, others),
    };
    if (plan.words.length > 0 && marksOf(why).length === 0) {
      why.others = matchedTexts(highlighter, {
        dataset: contextOf(readProfile(catalog, asset.datasetId)).map(plain),
      });
    }
    return { ...summaryOf(asset), why };
  });
}

function matchedTexts(highlighter: Highlighter, byField: Record<string, string[]>): Why["others"] {
  return Object.entries(byField)
    .flatMap(([field, texts]) =>
      texts.map((text) => ({ field, value: highlighter.snippet(text, { isName: ALIASES.includes(field) }) })),
    )
    .filter(({ value }) => value.marks.length > 0)
    .slice(0, OTHERS_SHOWN);
}

/** Whether a term is the whole name of a column that the query or a `column:` filter asks for. */
function columnMatcher(plan: Plan, filters: Clause[]): (term: string) => boolean {
  const termOf = ({ value }: Clause) => analyse(value).asColumn;
  const runTogether = plan.words.map(({ text }) => columnTerm([text]));
  const whole = new Set([...plan.wholeColumns, ...runTogether, ...filters.map(termOf)]);
  const starts = filters.filter(({ value }) => value.endsWith("*")).map(termOf);
  return (term) => whole.has(term) || starts.some((start) => term.startsWith(start));
}

function matchedColumns(
  highlighter: Highlighter,
  columns: ColumnProfile[],
  isAskedFor: (term: string) => boolean,
): Pick<Why, "columns" | "moreColumns"> {
  const heaviest = (weigh: (column: ColumnProfile) => number) =>
    columns
      .map((column) => ({ column, weight: weigh(column) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .map(({ column }) => column);

  const byName = heaviest(({ path }) => {
    const { terms } = columnPart(path);
    return highlighter.weigh(terms) + (terms.some(isAskedFor) ? 1 : 0);
  });
  const shown: MatchedColumn[] = byName.slice(0, COLUMNS_SHOWN).map(({ path }) => ({
    path: columnPart(path).terms.some(isAskedFor)
      ? { text: path, marks: [[0, path.length]] }
      : highlighter.mark(path),
  }));
  if (byName.length > 0) return { columns: shown, moreColumns: byName.length - shown.length };

  const textOf = ({ description = "", tags = [] }: ColumnProfile) => [description, ...tags].join(" ");
  const [best, ...rest] = heaviest((column) => highlighter.weigh(analyse(textOf(column)).terms));
  if (best)
    shown.push({
      path: { text: best.path, marks: [] },
      description: highlighter.snippet(plain(textOf(best))),
    });
  return { columns: shown, moreColumns: rest.length };
}

/** The pieces of text that are marked. */
export function marksOf(why: Why): string[] {
  const texts = [
    ...[why.name, why.dataset, why.description],
    ...why.columns.flatMap(({ path, description }) => [path, description]),
    ...why.others.map(({ value }) => value),
  ];
  return texts.flatMap((each) => each?.marks.map((span) => each.text.slice(...span)) ?? []);
}
