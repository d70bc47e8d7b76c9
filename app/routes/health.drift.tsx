import type { MetaFunction } from "@remix-run/node";
import { useLoaderData } from "@remix-run/react";
import { CircleCheck, FileCode } from "lucide-react";
import { z } from "zod";
import { countDrift, pageOfDrift } from "#catalog/declared/drift/findings.ts";
import { DRIFT_TITLES } from "#catalog/declared/drift/wording.ts";
import { hasDeclarations } from "#catalog/declared/nodes.ts";
import { DRIFT_KINDS, type DriftFinding } from "#catalog/model/declared.ts";
import { countOf } from "#catalog/model/format.ts";
import { pageParam } from "#catalog/model/validation.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";
import { Badge } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Card } from "../ui/layout.tsx";
import { Pagination } from "../ui/pagination.tsx";
import { Table, type TableColumn } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

const PER_PAGE = 50;

export const loader = pageLoader(({ catalog, caller, query }) => {
  const { kind, page } = query(z.object({ kind: z.enum(DRIFT_KINDS).optional(), page: pageParam }));
  const counted = countDrift(catalog, caller);
  return {
    ...pageOfDrift(catalog, caller, { kind, limit: PER_PAGE, offset: (page - 1) * PER_PAGE }),
    kind,
    kinds: DRIFT_KINDS.map((kind) => ({
      kind,
      count: counted.reduce((sum, row) => sum + (row.kind === kind ? row.count : 0), 0),
    })).filter(({ count }) => count > 0),
    isDeclared: hasDeclarations(catalog),
  };
});

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Drift");

const COLUMNS: TableColumn<DriftFinding>[] = [
  {
    header: "Table",
    className: "min-w-40 md:w-1/3",
    cell: ({ asset, kind, severity }) => (
      <div className="flex flex-col items-start gap-1">
        <AssetLink asset={asset} />
        <Badge tone={severity === "error" ? "bad" : "warn"}>{DRIFT_TITLES[kind]}</Badge>
      </div>
    ),
  },
  {
    header: "What differs, and what to do",
    className: "wrap-anywhere",
    cell: ({ message, advice, file }) => (
      <>
        <p>{message}</p>
        <p className="text-muted">{advice}</p>
        {file && <p className="mt-0.5 font-mono text-muted text-xs">{file}</p>}
      </>
    ),
  },
  {
    header: "Found",
    wideOnly: true,
    className: "whitespace-nowrap",
    cell: ({ since }) => <Time at={since} />,
  },
];

export default function Drift() {
  const { total, items, kind, kinds, isDeclared } = useLoaderData<typeof loader>();
  const filters = kinds.map((it) => (
    <ButtonLink
      key={it.kind}
      small
      to={it.kind === kind ? "." : `?kind=${it.kind}`}
      variant={it.kind === kind ? "primary" : undefined}
      aria-current={it.kind === kind}
    >
      {DRIFT_TITLES[it.kind]} <span className="tabular-nums">{it.count}</span>
    </ButtonLink>
  ));
  return (
    <Card
      flush
      title={countOf(total, "finding")}
      description="Where the code and the warehouse disagree."
      actions={filters}
    >
      {total > 0 ? (
        <Table
          label="Drift"
          columns={COLUMNS}
          rows={items}
          rowKey={({ asset, kind }) => `${asset.id} ${kind}`}
        />
      ) : isDeclared ? (
        <EmptyState icon={CircleCheck} title={kind ? "No drift of this kind" : "No drift"}>
          As far as the crawls have seen, the warehouse is as declared.
        </EmptyState>
      ) : (
        <EmptyState icon={FileCode} title="Nothing is declared yet">
          Add a dbt or Dagster source to the configuration, and its tables are compared with the warehouse
          after each crawl.
        </EmptyState>
      )}
      <Pagination pageCount={Math.ceil(total / PER_PAGE)} />
    </Card>
  );
}
