import type { SerializeFrom } from "@remix-run/node";
import { CopyButton, Sql } from "#app/ui/index.ts";
import type { listCostAdvice } from "#catalog/cost";
import { countOf, formatMoney } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";

type Advice = SerializeFrom<ReturnType<typeof listCostAdvice>>["items"][number];

function wordsFor(
  { kind, column, runs, cost, asset }: Advice,
  currency: string,
): [todo: string, why: string] {
  const queries = `${countOf(runs, "query", "queries")} costing ${formatMoney(cost, currency)} in 30 days`;
  switch (kind) {
    case "partition":
      return [`Partition it by ${column}.`, `${queries} filtered on that column.`];
    case "cluster":
      return [`Cluster it by ${column}.`, `${queries} filtered on that column.`];
    case "filter":
      return [`Filter on ${column}.`, `${queries} read all its partitions.`];
    case "merge-shards":
      return [
        `Merge its ${countOf(asset.shardCount, "shard")} into one partitioned table.`,
        "That scans no less, but starts sooner and has one schema.",
      ];
  }
}

export function AdviceRow({ advice, currency }: { advice: Advice; currency: string }) {
  const { asset, estimatedSaving, assumedShare, ddl, queries, kind } = advice;
  const [todo, why] = wordsFor(advice, currency);
  return (
    <li className="space-y-1 px-4 py-3 text-[13px]">
      <div className="flex flex-wrap justify-between gap-x-4">
        <AssetLink asset={asset} tab="usage" />
        {estimatedSaving > 0 && (
          <span
            title={`Assumes that those queries would scan ${assumedShare * 100}% less`}
            className="text-muted"
          >
            an estimated{" "}
            <span className="font-semibold text-ink tabular-nums">
              {formatMoney(estimatedSaving, currency)}
            </span>{" "}
            a month
          </span>
        )}
      </div>
      <p className="wrap-anywhere">
        {todo} <span className="text-muted">{why}</span>
      </p>
      <details>
        <summary className="text-muted text-xs hover:text-ink">Show the SQL</summary>
        <div className="mt-2 space-y-2">
          <Sql text={ddl} />
          <CopyButton text={ddl} label="Copy the DDL" />
          {kind !== "merge-shards" && queries.length > 0 && (
            <h3 className="font-medium">The dearest of those queries</h3>
          )}
          {kind !== "merge-shards" && queries.map((query) => <Sql key={query} text={query} />)}
        </div>
      </details>
    </li>
  );
}
