import type { Catalog } from "../catalog.ts";
import { describedColumns } from "../curation/propagation/columns.ts";
import type { AssetProfile, ColumnProfile } from "../model/asset.ts";
import { contextOf, labelTexts, ownerTexts, profilesWithDatasets, shardYearsOf } from "./documents.ts";
import { type Highlighted, Highlighter } from "./highlight.ts";
import type { Plan } from "./query/plan.ts";
import type { Clause } from "./query/syntax.ts";
import { leafOf } from "./terms.ts";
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

  return profilesWithDatasets(catalog, ids).map(({ asset, dataset }) => {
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
      dataset: asset.kind === "dataset" ? [] : contextOf(dataset),
    };
    const why: Why = {
      isNamed: plan.named.includes(asset.id),
      name: highlighter.mark(asset.shortName, { isName: true }),
      dataset: highlighter.mark(asset.dataset, { isName: true }),
      description: asset.description ? highlighter.snippet(asset.description) : null,
      ...matchedColumns(highlighter, columns, isAskedFor),
      others: Object.entries(others)
        .flatMap(([field, texts]) =>
          texts.map((text) => ({
            field,
            value: highlighter.snippet(text, { isName: ALIASES.includes(field) }),
          })),
        )
        .filter(({ value }) => value.marks.length > 0)
        .slice(0, OTHERS_SHOWN),
    };
    return { ...summaryOf(asset), why };
  });
}

/** Whether a column is the one that the query, or a `column:` filter, names whole. */
function columnMatcher(plan: Plan, filters: Clause[]): (path: string) => boolean {
  const termOfName = (name: string) => columnTerm(analyse(name).words);
  const typedWhole = plan.words.flatMap(({ readings }) => readings.map(({ term }) => term));
  const whole = new Set([
    ...plan.wholeColumns,
    ...typedWhole,
    ...filters.map(({ value }) => termOfName(value)),
  ]);
  const starts = filters.filter(({ value }) => value.endsWith("*")).map(({ value }) => termOfName(value));
  const fits = (term: string) => whole.has(term) || starts.some((start) => term.startsWith(start));
  return (path) => fits(termOfName(path)) || (path.includes(".") && fits(termOfName(leafOf(path))));
}

function matchedColumns(
  highlighter: Highlighter,
  columns: ColumnProfile[],
  isAskedFor: (path: string) => boolean,
): Pick<Why, "columns" | "moreColumns"> {
  const heaviest = (weigh: (column: ColumnProfile) => number) =>
    columns
      .map((column) => ({ column, weight: weigh(column) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .map(({ column }) => column);

  const byName = heaviest(({ path }) => {
    if (isAskedFor(path)) return Number.MAX_VALUE;
    return highlighter.weigh(leafOf(path)) || Number(highlighter.hasCompound(path));
  });
  const shown: MatchedColumn[] = byName.slice(0, COLUMNS_SHOWN).map(({ path }) => ({
    path: isAskedFor(path) ? { text: path, marks: [[0, path.length]] } : highlighter.mark(path),
  }));
  if (byName.length > 0) return { columns: shown, moreColumns: byName.length - shown.length };

  const textOf = ({ description = "", tags = [] }: ColumnProfile) => [description, ...tags].join(" ");
  const [best, ...rest] = heaviest((column) => highlighter.weigh(textOf(column)));
  if (best)
    shown.push({ path: { text: best.path, marks: [] }, description: highlighter.snippet(textOf(best)) });
  return { columns: shown, moreColumns: rest.length };
}

export function markedTerms({ why }: Hit): string[] {
  const texts = [
    ...[why.name, why.dataset, why.description],
    ...why.columns.flatMap(({ path, description }) => [path, description]),
    ...why.others.map(({ value }) => value),
  ];
  return texts.flatMap(
    (each) => each?.marks.flatMap((span) => analyse(each.text.slice(...span)).terms) ?? [],
  );
}
