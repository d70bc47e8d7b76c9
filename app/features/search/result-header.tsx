import { useSearchParams } from "@remix-run/react";
import { X } from "lucide-react";
import { withParams } from "#app/paths.ts";
import { ButtonLink, Choice } from "#app/ui/index.ts";
import { sentencesOn } from "#catalog/model/interpretation.ts";
import { SORTS, type Sort, withoutClauses } from "#catalog/model/search-syntax.ts";
import type { Hit } from "#catalog/search";
import { countOf } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { searchPath } from "./search-path.ts";

const SORT_LABELS: Record<Sort, string> = {
  relevance: "Best match",
  popular: "Most used",
  updated: "Newest",
  name: "Name",
};

export function SortLinks({ total, sort }: { total: number; sort: Sort }) {
  const [params] = useSearchParams();
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 border-b px-4 py-2">
      <h2 aria-live="polite" className="font-semibold text-[13px]">
        {countOf(total, "result")}
      </h2>
      <Choice
        label="Order"
        options={SORTS.map((each) => ({
          label: SORT_LABELS[each],
          to: withParams(params, { sort: each === "relevance" ? null : each, page: null }),
          isCurrent: each === sort,
        }))}
      />
    </div>
  );
}

export function FilterChips({ query, filters }: { query: string; filters: string[] }) {
  const [params] = useSearchParams();
  if (filters.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-1.5">
      {filters.map((filter) => (
        <ButtonLink
          key={filter}
          small
          aria-label={`Remove the filter ${filter}`}
          to={searchPath(
            withoutClauses(query, ({ source }) => source === filter),
            params,
          )}
          className="max-w-full font-mono"
        >
          <span className="truncate">{filter}</span> <X aria-hidden />
        </ButtonLink>
      ))}
    </div>
  );
}

export function Interpretation(result: Parameters<typeof sentencesOn>[0]) {
  const sentences = sentencesOn(result);
  if (sentences.length === 0) return null;
  return <p className="wrap-anywhere border-b px-4 py-2 text-[13px] text-muted">{sentences.join(" ")}</p>;
}

export function MatchingDatasets({ datasets }: { datasets: Hit[] }) {
  if (datasets.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 rounded-lg border bg-surface px-4 py-2.5">
      <h2 className="font-semibold text-[13px]">Datasets</h2>
      {datasets.map((dataset) => (
        <AssetLink key={dataset.name} asset={dataset} />
      ))}
    </div>
  );
}
