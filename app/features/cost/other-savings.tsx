import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import type { ReactNode } from "react";
import { assetPath } from "#app/paths.ts";
import { Card, Sql, Table, type TableColumn, Time } from "#app/ui/index.ts";
import type { readAdvice } from "#catalog/cleanup";
import { countOf, formatMoney, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { VerdictBadge } from "../cleanup/verdicts.tsx";

type Advice = SerializeFrom<ReturnType<typeof readAdvice>>;

type Row = Omit<Advice["expiring"][number], "expiresAt"> & {
  expiresAt?: number | null;
};

/** Savings that are no cleanup candidates, because each needs another kind of choice. */
export function OtherSavings({ onlyRefreshed, expiring, scratch, currency }: Advice) {
  const note = (text: string) => <p className="px-4 py-3 text-muted">{text}</p>;
  const table = (label: string, rows: Row[], ...extra: TableColumn<Row>[]): ReactNode => (
    <Table
      label={label}
      rows={rows}
      rowKey={({ id }) => id}
      columns={[
        { header: "Asset", className: "w-full", cell: (row) => <AssetLink asset={row} tab="cleanup" /> },
        { header: "Verdict", wideOnly: true, cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
        ...extra,
        { header: "A month", numeric: true, cell: ({ monthlyCost }) => formatMoney(monthlyCost, currency) },
      ]}
    />
  );

  return (
    <>
      <Card
        flush
        title="Kept alive only by dashboard refreshes"
        description="A schedule reads these, and no person does. If nobody looks at the dashboard, switch it off."
      >
        {onlyRefreshed.length > 0 ? table("Only refreshed", onlyRefreshed) : note("None.")}
      </Card>
      <Card
        flush
        title="About to expire"
        description="The warehouse deletes these within two weeks. Their owners are told."
      >
        {expiring.length > 0
          ? table("Expiring", expiring, {
              header: "Expires",
              numeric: true,
              cell: ({ expiresAt }) => <Time at={expiresAt} />,
            })
          : note("None.")}
      </Card>
      <Card
        flush
        title="Scratch datasets that keep tables for ever"
        description="A default expiration applies only to new tables. The lists show what it would have removed by now."
      >
        {scratch.length === 0 && note("None.")}
        <ul className="divide-y">
          {scratch.map(({ name, dataset, days, sql, outlived, outlivedCount, outlivedCost }) => (
            <li key={name}>
              <details>
                <summary className="px-4 py-2.5 text-[13px] hover:bg-sunken/60">
                  <span className="font-medium font-mono">{dataset}</span>: a lifetime of {days} days would
                  have removed {countOf(outlivedCount, "table")}, worth {formatMoney(outlivedCost, currency)}{" "}
                  a month
                </summary>
                <div className="space-y-2 px-4 pb-3">
                  <Sql text={sql} />
                  <Link to={assetPath(name)} className="link text-xs">
                    Open the dataset
                  </Link>
                </div>
                {outlived.length > 0 && table(`Tables of ${dataset}`, outlived)}
                {outlivedCount > outlived.length &&
                  note(`and ${formatNumber(outlivedCount - outlived.length)} more`)}
              </details>
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}
