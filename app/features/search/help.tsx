import { Database, SearchX } from "lucide-react";
import { ButtonLink, EmptyState } from "#app/ui/index.ts";
import { isFilter, withoutClauses } from "#catalog/model/search-syntax.ts";
import { AskLink } from "../shell/ask-link.tsx";
import { searchPath } from "./search-path.ts";

const TIPS = [
  ['"net revenue"', "These words, in this order"],
  ["-test  -tmp_*", "Leave out a word, or names that start so"],
  ["column:order_id", "Has this column"],
  ["owner:me  tag:pii", "Owned by, or tagged as"],
  ["label:tier=gold", "Has this label in the warehouse"],
  ["dataset:sales*", "In these datasets"],
  ["domain:finance", "In this part of the business"],
  ["kind:view  layer:mart", "Of this kind, or in this layer"],
  ["is:certified", "Vouched for by a steward"],
];

export function SearchTips({ open }: { open: boolean }) {
  return (
    <details open={open} className="px-1 text-[13px]">
      <summary className="w-fit text-muted hover:text-ink">Search tips</summary>
      <dl className="mt-2 grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">
        {TIPS.map(([example, meaning]) => (
          <div key={example} className="contents">
            <dt className="whitespace-pre font-mono text-xs leading-5">{example}</dt>
            <dd className="text-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

export function NoResults({ query, hasFilters }: { query: string; hasFilters: boolean }) {
  if (query.trim() === "") {
    return (
      <EmptyState
        icon={Database}
        title="There is nothing to search yet"
        action={<ButtonLink to="/crawls">See the crawls</ButtonLink>}
      >
        Tables can be found here as soon as a crawl has ended.
      </EmptyState>
    );
  }
  // Also strips typographic quotes. They are escaped because a literal one makes Node store the whole bundle at two
  // bytes a character.
  const unquoted = query.replace(/["\u201c-\u201e]/g, "");
  return (
    <EmptyState
      icon={SearchX}
      title="No table matches"
      action={
        <>
          {hasFilters && (
            <ButtonLink to={searchPath(withoutClauses(query, isFilter))}>
              Search without the filters
            </ButtonLink>
          )}
          {unquoted !== query && <ButtonLink to={searchPath(unquoted)}>Search without the quotes</ButtonLink>}
          <ButtonLink to="/browse">Browse the datasets</ButtonLink>
          <AskLink variant="primary" />
        </>
      }
    >
      Try another word for it, or the name of a column that it would have. The data may also be in a system
      that is not crawled, or be restricted.
    </EmptyState>
  );
}
