import { Link, useSearchParams } from "@remix-run/react";
import clsx from "clsx";
import { Square, SquareCheck } from "lucide-react";
import type { AssetKind } from "#catalog/model/asset.ts";
import { FACET_FIELDS, type FacetField, withFilter, withoutClauses } from "#catalog/model/search-syntax.ts";
import type { FacetCount, Facets } from "#catalog/search";
import { formatNumber } from "#catalog/util/format.ts";
import { LayerDot } from "../asset/badges.tsx";
import { KINDS } from "../asset/kinds.tsx";
import { searchPath } from "./search-path.ts";

const TITLES: Record<FacetField, string> = {
  domain: "Domain",
  kind: "Kind",
  layer: "Layer",
  is: "Trust",
  project: "Project",
  dataset: "Dataset",
  owner: "Owner",
  tag: "Tag",
};

const SHOWN_AT_FIRST = 6;

export function FacetPanel({ query, facets }: { query: string; facets: Facets }) {
  const filled = FACET_FIELDS.filter((field) => facets[field].length > 0);
  return (
    <div className="space-y-4 text-[13px]">
      {filled.map((field) => (
        <Facet key={field} query={query} field={field} values={facets[field]} />
      ))}
    </div>
  );
}

function Facet({ query, field, values }: { query: string; field: FacetField; values: FacetCount[] }) {
  const [params] = useSearchParams();
  const first = values.filter(({ chosenBy }, at) => at < SHOWN_AT_FIRST || chosenBy.length > 0);
  const rest = values.filter((value) => !first.includes(value));

  function item({ value, label, count, chosenBy }: FacetCount) {
    const isChosen = chosenBy.length > 0;
    const isAmbiguous = values.some((other) => other.label === label && other.value !== value);
    const Box = isChosen ? SquareCheck : Square;
    const next = isChosen
      ? withoutClauses(query, ({ source }) => chosenBy.includes(source))
      : withFilter(query, field, value);
    return (
      <li key={value}>
        <Link
          to={searchPath(next, params)}
          title={value}
          preventScrollReset
          aria-current={isChosen || undefined}
          className={clsx(
            "flex items-center gap-2 rounded-md px-2 py-1 hover:bg-sunken",
            isChosen && "font-medium",
          )}
        >
          <Box
            aria-hidden
            className={clsx("size-3.5 shrink-0", isChosen ? "text-accent" : "text-line-strong")}
          />
          {field === "layer" && <LayerDot layer={value} />}
          <span className={clsx("truncate", field === "is" && "capitalize")}>
            {field === "kind" ? KINDS[value as AssetKind].label : isAmbiguous ? value : label}
          </span>{" "}
          <span className="ml-auto text-muted text-xs tabular-nums">{formatNumber(count)}</span>
        </Link>
      </li>
    );
  }

  return (
    <div>
      <h2 className="mb-1 px-2 font-semibold text-muted text-xs">{TITLES[field]}</h2>
      <ul aria-label={TITLES[field]}>{first.map(item)}</ul>
      {rest.length > 0 && (
        <details className="group">
          <summary className="list-none rounded-md px-2 py-1 text-accent text-xs">
            <span className="group-open:hidden">Show {rest.length} more</span>
            <span className="hidden group-open:inline">Show fewer</span>
          </summary>
          <ul>{rest.map(item)}</ul>
        </details>
      )}
    </div>
  );
}
