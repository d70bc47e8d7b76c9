import { Link, useHref } from "@remix-run/react";
import { Download, SearchX } from "lucide-react";
import { assetPath, pipelinePath, withParams } from "#app/paths.ts";
import { Badge, type Tone } from "#app/ui/badge.tsx";
import { ButtonLink, buttonClass } from "#app/ui/button.tsx";
import { EmptyState } from "#app/ui/empty-state.tsx";
import { FilterBox } from "#app/ui/filter-box.tsx";
import { Card, Stat, StatRow } from "#app/ui/layout.tsx";
import { Pagination } from "#app/ui/pagination.tsx";
import { Table, type TableColumn } from "#app/ui/table.tsx";
import { Unknown } from "#app/ui/time.tsx";
import { EFFECT_REASONS, type Effect } from "#catalog/model/effects.ts";
import type { Impact } from "#catalog/presenters";
import { countOf, formatNumber, someOf } from "#catalog/util/format.ts";
import { useAssetPage } from "../asset/asset-data.ts";
import { ColumnPicker } from "./column-picker.tsx";
import { GapNotice } from "./gap-notice.tsx";
import { NodeName } from "./node-name.tsx";
import { Notice } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";

type Row = Impact["items"][number];

const EFFECTS: Record<Effect, { label: string; tone: Tone; meaning: string }> = {
  values: { label: "Values", tone: "accent", meaning: "These columns are made from it" },
  rows: {
    label: "Rows",
    tone: "info",
    meaning: "A join, filter or grouping on it decides which rows there are",
  },
  mention: { label: "Named", tone: "neutral", meaning: "As in EXCEPT, an unused CTE or a union by position" },
  input: { label: "Input", tone: "neutral", meaning: "It does not use the column itself" },
  possible: {
    label: "Possibly",
    tone: "neutral",
    meaning: "The columns that are used could not all be traced",
  },
};

const TABLE: TableColumn<Row> = {
  header: "Asset",
  className: "min-w-44",
  cell: (row) => <NodeName node={row} />,
};

const EFFECT: TableColumn<Row> = {
  header: "What changes",
  cell: ({ effect, columns }) => (
    <span className="flex flex-wrap items-center gap-x-2">
      <Badge tone={EFFECTS[effect].tone} title={EFFECTS[effect].meaning}>
        {EFFECTS[effect].label}
      </Badge>
      {effect === "values" ? (
        <span className="wrap-anywhere font-mono text-xs">{someOf(columns)}</span>
      ) : (
        <span className="text-muted text-xs">{EFFECT_REASONS[effect]}</span>
      )}
    </span>
  ),
};

const OTHERS: TableColumn<Row>[] = [
  {
    header: "If dropped",
    cell: ({ breaks, via, effect }) => {
      if (breaks) return <Badge tone="bad">Breaks</Badge>;
      return via && (effect === "possible" ? <Unknown /> : <span className="text-muted">Still runs</span>);
    },
  },
  {
    header: "Distance",
    wideOnly: true,
    className: "text-muted",
    cell: ({ distance, via }) => (
      <span className="wrap-anywhere">
        {via ? (distance === 1 ? "Direct" : `${distance} hops, via ${via.shortName}`) : "Itself"}
      </span>
    ),
  },
  { header: "Owners", cell: ({ owners }) => owners.map(({ title }) => title).join(", ") || <Unknown /> },
  {
    header: "Readers in 30 days",
    className: "md:w-1/4",
    cell: ({ readers }) =>
      readers ? (
        <>
          {readers.count === 0 ? <span className="text-muted">None</span> : formatNumber(readers.count)}
          {readers.names && (
            <span
              title={readers.names.join("\n")}
              className="wrap-anywhere ml-2 text-muted text-xs max-md:hidden"
            >
              {someOf(readers.names.map((account) => account.replace(/@.*/, "")))}
            </span>
          )}
        </>
      ) : (
        <Unknown />
      ),
  },
];

function BrokenPipelines({ pipelines }: Pick<Impact, "pipelines">) {
  if (pipelines.length === 0) return null;
  return (
    <Card title={`${countOf(pipelines.length, "pipeline")} would stop`}>
      <ul
        aria-label="Pipelines that would stop"
        className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto p-0.5"
      >
        {pipelines.map(({ id, namespace, name }) => (
          <li key={id} className="min-w-0">
            <Link to={pipelinePath(id)} title={namespace} className={buttonClass({ small: true })}>
              <span className="truncate font-mono">{name}</span>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ImpactReport({ name, impact, columns }: { name: string; impact: Impact; columns: string[] }) {
  const { params } = useAddress();
  const { column, downstream: total, owners } = impact;
  const filter = params.get("filter")?.trim();
  const isRoutine = useAssetPage().asset.kind === "routine";
  const ofColumn = withParams("", { column });
  const csv = useHref(`/api/v1${assetPath(name, "impact.csv")}${ofColumn}`);
  return (
    <>
      <Card
        title={`What a change to ${column ? `the column ${column}` : `this ${isRoutine ? "routine" : "table"}`} would reach`}
        actions={
          <>
            <ColumnPicker columns={columns} none="The whole table" />
            <ButtonLink preventScrollReset to={assetPath(name, "lineage") + ofColumn}>
              Show as a graph
            </ButtonLink>
            <a download href={csv} className={buttonClass({})}>
              <Download aria-hidden /> Export CSV
            </a>
          </>
        }
      >
        {total === 0 ? (
          <p className="text-muted">
            {impact.gaps.length > 0
              ? "Nothing is known to be built from it."
              : "No view or logged job builds anything from it. Only its own readers would notice."}
          </p>
        ) : (
          <StatRow>
            <Stat
              label="Assets"
              note={`${formatNumber(impact.breaking - impact.breakingDashboards)} would break`}
            >
              {formatNumber(total - impact.dashboards)}
            </Stat>
            <Stat label="Dashboards" note={`${formatNumber(impact.breakingDashboards)} would break`}>
              {formatNumber(impact.dashboards)}
            </Stat>
            <Stat label="Read in 30 days">
              {impact.inUse === null ? <Unknown /> : formatNumber(impact.inUse)}
            </Stat>
            <Stat
              label="Owners to tell"
              note={impact.unowned > 0 && `${countOf(impact.unowned, "asset")} with none`}
            >
              {formatNumber(impact.ownerCount)}
            </Stat>
          </StatRow>
        )}
        {owners.length > 0 && (
          <ul aria-label="Owners to tell" className="mt-3 flex flex-wrap gap-1.5">
            {owners.map(({ name, title, count }) => (
              <li key={name}>
                <Link
                  preventScrollReset
                  to={withParams(params, { filter: name, page: null })}
                  className={buttonClass({ small: true })}
                >
                  {title} <span className="text-muted tabular-nums">{formatNumber(count)}</span>
                </Link>
              </li>
            ))}
          </ul>
        )}
      </Card>
      <BrokenPipelines pipelines={impact.pipelines} />
      <Card
        flush
        title="Nearest first"
        description={filter && `Matching the filter: ${formatNumber(impact.total)}`}
        actions={(total > 0 || filter) && <FilterBox label="Filter by table or owner" />}
      >
        <GapNotice gaps={impact.gaps} />
        {impact.truncated && <Notice>More lies downstream than can be listed. These are the nearest.</Notice>}
        {impact.items.length > 0 ? (
          <Table
            label="Impact"
            columns={[TABLE, ...(column ? [EFFECT] : []), ...OTHERS]}
            rows={impact.items}
            rowKey={({ id }) => id}
          />
        ) : (
          <EmptyState
            icon={SearchX}
            title="Nothing matches"
            action={
              <ButtonLink preventScrollReset to={withParams(params, { filter: null })}>
                Clear the filter
              </ButtonLink>
            }
          >
            No table or owner downstream fits "{filter}".
          </EmptyState>
        )}
        <Pagination total={impact.total} />
      </Card>
    </>
  );
}
