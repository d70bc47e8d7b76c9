import type { SerializeFrom } from "@remix-run/node";
import { Link, useSearchParams } from "@remix-run/react";
import { CircleCheck, Shapes, UsersRound } from "lucide-react";
import { withParams } from "#app/paths.ts";
import { Button, ButtonLink, Card, EmptyState, ErrorLine, Pagination, Table } from "#app/ui/index.ts";
import type { readStewardship } from "#catalog/presenters";
import type { Coverage, Queue } from "#catalog/stewardship";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { DomainLink } from "../domains/domain-cards.tsx";
import { COVERAGE_COLUMNS } from "./coverage.tsx";
import { OwnerLink, Owners, useAcceptOwners } from "./owners.tsx";
import { type QueueRow, QueueTable, useHeldRows } from "./queue-table.tsx";
import { SuggestionList } from "./suggestion-list.tsx";

export type Stewardship = SerializeFrom<Awaited<ReturnType<typeof readStewardship>>>;
type Part<Name extends keyof Stewardship> = NonNullable<Stewardship[Name]>;

const QUEUES: Record<Queue, { title: string; done: string }> = {
  undescribed: { title: "Without a description", done: "Every asset here has a description." },
  unowned: { title: "Without an owner", done: "Every asset here has an owner, or inherits its dataset's." },
  columns: { title: "With undescribed columns", done: "Every column here has a description." },
  changed: {
    title: "The source's text changed under an edit",
    done: "No edit here is older than its source's text.",
  },
  all: { title: "All assets", done: "There are no assets here." },
};

export function QueueView({ queue, items, total }: Part<"queue">) {
  const [params] = useSearchParams();
  const held = useHeldRows(items);
  const rows = queue === "undescribed" ? held : items;
  const { title, done } = QUEUES[queue];
  const hasMore = items.some((item) => !rows.includes(item));
  const showMore = hasMore && (
    <ButtonLink small preventScrollReset to={`?${params}`}>
      Show the next ones
    </ButtonLink>
  );
  return (
    <Card
      flush
      title={title}
      description="The most read first"
      actions={queue === "unowned" ? <AcceptAll rows={rows} /> : showMore}
    >
      {rows.length > 0 ? (
        <QueueTable label={title} queue={queue} rows={rows} />
      ) : (
        <EmptyState icon={CircleCheck} title="Nothing to do">
          {params.has("page") ? "The list ends before this page." : done}
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}

function AcceptAll({ rows }: { rows: QueueRow[] }) {
  const { accept, busy, error } = useAcceptOwners();
  const suggested = rows.filter(({ suggestedOwner, canEdit }) => suggestedOwner && canEdit);
  if (suggested.length < 2) return null;
  return (
    <>
      <ErrorLine error={error} />
      <Button small disabled={busy} onClick={() => accept(suggested)}>
        Accept {countOf(suggested.length, "suggested owner")}
      </Button>
    </>
  );
}

function ToDo({ coverage: { undescribed }, filter }: { coverage: Coverage; filter: Record<string, string> }) {
  if (undescribed === 0) return <span className="text-muted">0</span>;
  return (
    <Link to={`/stewardship${withParams("", filter)}`} className="link">
      {formatNumber(undescribed)}
    </Link>
  );
}

const WEIGHTING =
  "“Described” is weighted by reads. Those with the most reads of undescribed assets come first";

export function DatasetsView({ items, total }: Part<"datasets">) {
  return (
    <Card flush title="Coverage by dataset" description={WEIGHTING}>
      <Table<(typeof items)[number]>
        label="Coverage by dataset"
        rows={items}
        rowKey={({ dataset }) => dataset.id}
        columns={[
          { header: "Dataset", cell: ({ dataset }) => <AssetLink asset={dataset} /> },
          {
            header: "Owner",
            wideOnly: true,
            className: "w-1/3",
            cell: ({ dataset }) => <Owners asset={dataset} />,
          },
          ...COVERAGE_COLUMNS,
          {
            header: "To do",
            numeric: true,
            cell: (row) => <ToDo coverage={row} filter={{ dataset: row.dataset.name }} />,
          },
        ]}
      />
      <Pagination total={total} />
    </Card>
  );
}

export function DomainsView({ items, total }: Part<"domains">) {
  return (
    <Card flush title="Coverage by domain" description={WEIGHTING}>
      {total > 0 ? (
        <Table<(typeof items)[number]>
          label="Coverage by domain"
          rows={items}
          rowKey={({ domain }) => domain?.key ?? ""}
          columns={[
            { header: "Domain", cell: ({ domain }) => <DomainLink domain={domain} /> },
            {
              header: "Owner",
              wideOnly: true,
              cell: ({ domain }) => domain?.owner && <OwnerLink owner={domain.owner} />,
            },
            ...COVERAGE_COLUMNS,
            {
              header: "To do",
              numeric: true,
              cell: (row) =>
                row.domain ? (
                  <ToDo coverage={row} filter={{ domain: row.domain.key }} />
                ) : (
                  formatNumber(row.undescribed)
                ),
            },
          ]}
        />
      ) : (
        <EmptyState
          icon={Shapes}
          title="No dataset is in a domain yet"
          action={<ButtonLink to="/domains">See the domains</ButtonLink>}
        >
          A domain is a part of the business, such as Finance, with an owner and its datasets.
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}

export function OwnerCoverageTable({ items }: Pick<Part<"owners">, "items">) {
  return (
    <Table<(typeof items)[number]>
      label="Coverage by owner"
      rows={items}
      rowKey={({ owner }) => owner.name}
      columns={[
        { header: "Owner", cell: ({ owner }) => <OwnerLink owner={owner} /> },
        ...COVERAGE_COLUMNS,
        {
          header: "To do",
          numeric: true,
          cell: (row) => <ToDo coverage={row} filter={{ owner: row.owner.name }} />,
        },
      ]}
    />
  );
}

export function OwnersView({ items, total, title }: Part<"owners"> & { title: string }) {
  return (
    <Card flush title={title} description={WEIGHTING}>
      {items.length > 0 ? (
        <OwnerCoverageTable items={items} />
      ) : (
        <EmptyState icon={UsersRound} title="None owns anything yet">
          Give a dataset an owner, and its tables inherit that owner.
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}

export function SuggestionsView({ items, total }: Part<"suggestions">) {
  return (
    <Card
      flush
      title="Suggestions to review"
      description={total > items.length && `The newest ${items.length} of ${formatNumber(total)}`}
    >
      {items.length > 0 ? (
        <SuggestionList withAssets items={items} />
      ) : (
        <EmptyState icon={CircleCheck} title="Nothing to review">
          Anyone who is signed in can suggest a description, an owner or a tag on an asset's page.
        </EmptyState>
      )}
    </Card>
  );
}
