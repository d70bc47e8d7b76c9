import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { useState } from "react";
import { Banner, Button, Card, DetailList, ErrorLine, Labelled, Modal, Table, Time } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import { REFORMATS } from "#catalog/model/onboarding/reformats.ts";
import type { DefinitionDetail, listVersions } from "#catalog/onboarding";
import { countOf, formatDuration, formatNumber } from "#catalog/util/format.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { OwnerLink } from "../curation/owners.tsx";
import { ChangeList } from "./compatibility.tsx";

type Props = { definition: SerializeFrom<DefinitionDetail> };

export function RetireButton({ definition: { id, destination, hasWebhook } }: Props) {
  const [isOpen, setOpen] = useState(false);
  const { send, busy, error } = useApi();
  async function retire(form: FormData) {
    const answer = await send("POST", `/definitions/${id}/retirement`, { reason: form.get("reason") });
    if (answer.ok) setOpen(false);
  }
  return (
    <>
      <Button variant="danger" onClick={() => setOpen(true)}>
        Retire
      </Button>
      {isOpen && (
        <Modal
          danger
          title={`Retire the flow to ${destination.shortName}?`}
          submit="Retire definition"
          busy={busy}
          error={error}
          onSubmit={retire}
          onCancel={() => setOpen(false)}
        >
          <p className="text-[13px] text-muted">
            {hasWebhook
              ? "The ingestion tool is told to stop."
              : "No webhook is configured, so stop the flow in your ingestion tool yourself."}{" "}
            The destination is marked as deprecated, and whatever has arrived goes to a cleanup review. No
            table is dropped.
          </p>
          <Labelled label="Reason" note="Its readers see this">
            <textarea name="reason" required maxLength={2000} rows={2} className="field" />
          </Labelled>
        </Modal>
      )}
    </>
  );
}

export function StateBanners({ definition: { retirement, whyUncrawled, gaps, state } }: Props) {
  if (retirement) {
    return (
      <Banner
        tone="neutral"
        title={
          <>
            {retirement.by} retired this <Time at={retirement.at} />
          </>
        }
      >
        {retirement.reason}{" "}
        {retirement.reviewId === null ? (
          "Nothing had arrived, so there is nothing to clean up."
        ) : (
          <Link to={`/cleanup/reviews/${retirement.reviewId}`} className="link">
            Open the cleanup review
          </Link>
        )}
      </Banner>
    );
  }
  if (whyUncrawled) {
    return (
      <Banner tone="warn" title="This flow is no longer watched">
        {whyUncrawled}
      </Banner>
    );
  }
  if (gaps.length > 0) {
    return (
      <Banner tone="warn" title="The warehouse differs from the source">
        <ul className="space-y-1 text-[13px]">
          {gaps.slice(0, 30).map(({ message }) => (
            <li key={message}>{message}</li>
          ))}
        </ul>
      </Banner>
    );
  }
  if (state !== "waiting") return null;
  return (
    <Banner title="Next: add the two files below to your dbt project">
      The ingestion tool fills the raw table, and dbt builds the destination from it. The first crawl that
      finds the destination starts comparing it with the source.
    </Banner>
  );
}

export function FlowCard({ definition }: Props) {
  const { source, rawTable, destination, owners, compare, measured } = definition;
  const checks = [
    "Columns and types",
    compare.rowCount && `row counts within ${compare.tolerancePercent}%`,
    compare.timestampColumn &&
      `newest ${compare.timestampColumn} within ${formatDuration(compare.toleranceMinutes * MINUTE)}`,
  ];
  const rows: Parameters<typeof DetailList>[0]["rows"] = [
    ["Source", <AssetLink key="source" asset={source} />],
    [
      "Raw table",
      <span key="raw" className="font-mono">
        {rawTable}
      </span>,
    ],
    ["Destination", <AssetLink key="destination" asset={destination} />],
    ["Owner", owners.map((owner) => <OwnerLink key={owner.name} owner={owner} />)],
    ["Compared", checks.filter(Boolean).join(", ")],
  ];
  if (measured && "source" in measured) {
    const { rowCount } = measured.destination;
    rows.push([
      "Last count",
      <>
        {countOf(measured.source.rowCount, "row")} in the source
        {rowCount !== undefined && `, ${formatNumber(rowCount)} in the warehouse`}, <Time at={measured.at} />
      </>,
    ]);
  }
  return (
    <Card title="Flow">
      <DetailList rows={rows} />
    </Card>
  );
}

const CALL_WORDS = { waiting: "is about to be told", sent: "was told", failed: "could not be told" };

export function WebhookCard({ definition: { id, hasWebhook, lastCall, canChange } }: Props) {
  const { send, busy, error } = useApi();
  const again = (
    <Button small disabled={busy} onClick={() => send("POST", `/definitions/${id}/calls`)}>
      {lastCall ? "Call again" : "Call now"}
    </Button>
  );
  return (
    <Card title="Ingestion tool" actions={hasWebhook && canChange && again}>
      <div className="space-y-1 text-[13px]">
        {lastCall && (
          <p>
            It {CALL_WORDS[lastCall.status]} that this was {lastCall.event} <Time at={lastCall.at} />.
          </p>
        )}
        {!lastCall && hasWebhook && (
          <p className="text-muted">It has not been called about this definition.</p>
        )}
        {!hasWebhook && (
          <p className="text-muted">
            No webhook is configured, so start and stop the flow in your tool yourself. An administrator can
            set <code>onboarding.webhook</code>.
          </p>
        )}
        <ErrorLine error={error ?? lastCall?.problem ?? undefined} />
      </div>
    </Card>
  );
}

export function ColumnsCard({ definition: { columns, omitted } }: Props) {
  return (
    <Card flush title={countOf(columns.length, "column")}>
      <Table
        label="Columns"
        rows={columns}
        rowKey={({ name }) => name}
        columns={[
          { header: "Column", className: "wrap-anywhere font-medium font-mono", cell: ({ name }) => name },
          { header: "Type", className: "font-mono text-muted", cell: ({ type }) => type },
          {
            header: "From",
            className: "wrap-anywhere font-mono",
            cell: ({ source, sourceType }) => (
              <>
                {source} <span className="text-muted max-md:hidden">{sourceType}</span>
              </>
            ),
          },
          {
            header: "Reformat",
            wideOnly: true,
            cell: ({ reformat, pattern }) => reformat && [REFORMATS[reformat].title, pattern].join(" "),
          },
        ]}
      />
      {omitted.length > 0 && (
        <p className="wrap-anywhere border-t px-4 py-2 text-[13px] text-muted">
          Omitted: <span className="font-mono">{omitted.join(", ")}</span>
        </p>
      )}
    </Card>
  );
}

export function VersionsCard({ total, items }: SerializeFrom<ReturnType<typeof listVersions>>) {
  return (
    <Card flush title={countOf(total, "version")}>
      <ol className="divide-y text-[13px]">
        {items.map(({ version, author, at, note, changes }) => (
          <li key={version} className="space-y-1 px-4 py-2.5">
            <p>
              <span className="font-medium">Version {version}</span>{" "}
              <span className="text-muted">
                by {author}, <Time at={at} />
              </span>
            </p>
            {note && <p className="wrap-anywhere">{note}</p>}
            <ChangeList changes={changes} />
          </li>
        ))}
      </ol>
    </Card>
  );
}
