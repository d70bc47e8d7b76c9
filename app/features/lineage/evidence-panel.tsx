import { ArrowRight, CornerDownRight } from "lucide-react";
import { Badge } from "#app/ui/badge.tsx";
import { Sql } from "#app/ui/sql.tsx";
import { Time } from "#app/ui/time.tsx";
import type { EdgeEvidence } from "#catalog/presenters";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { FLOWS, originTitle } from "./labels.ts";
import { NodeName } from "./node-name.tsx";
import { Panel } from "./panel.tsx";

type Derivation = EdgeEvidence["accounts"][number];

export function EvidencePanel({
  evidence: { from, to, routines, accounts, total },
}: {
  evidence: EdgeEvidence;
}) {
  const heading = (
    <>
      <NodeName node={from} tab="lineage" />
      <span className="flex gap-1.5 pl-1">
        <CornerDownRight aria-label="feeds" className="mt-0.5 size-3.5 shrink-0 text-muted" />
        <NodeName node={to} tab="lineage" />
      </span>
    </>
  );
  return (
    <Panel label="Evidence" heading={heading}>
      {routines.length > 0 && (
        <div className="space-y-1 text-xs">
          <p className="text-muted">Through the body of</p>
          {routines.map((node) => (
            <NodeName key={node.id} node={node} />
          ))}
        </div>
      )}
      {accounts.map((account) => (
        <AccountDetails key={account.id} account={account} />
      ))}
      {total > accounts.length && (
        <p className="text-muted text-xs">
          {countOf(total - accounts.length, "older job")} also gave this edge.
        </p>
      )}
    </Panel>
  );
}

function AccountDetails({ account }: { account: Derivation }) {
  const { origin, source, actor, sql, conditions, complete } = account;
  return (
    <div className="space-y-2 border-t pt-3 text-xs">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted">
        <Badge tone="accent" title={source ? `From the source ${source}` : undefined}>
          {originTitle(origin)}
        </Badge>
        <span>
          Last seen <Time at={account.lastSeenAt} />, first <Time at={account.firstSeenAt} />
        </span>
      </p>
      {actor && <p className="wrap-anywhere text-muted">Run by {actor}</p>}
      <Columns account={account} />
      {conditions.length > 0 && (
        <p className="wrap-anywhere">
          <span className="text-muted">Joins, filters or groups by </span>
          <span className="font-mono">{conditions.join(", ")}</span>
        </p>
      )}
      {!complete && <p className="text-muted">It may use columns that could not be traced.</p>}
      {sql && <Sql text={sql} />}
      {account.isWithheld && (
        <p className="text-muted">Its SQL is not shown, as it involves restricted data.</p>
      )}
    </div>
  );
}

function Columns({ account: { columns, columnCount } }: { account: Derivation }) {
  if (columnCount === 0) return null;
  if (columns[0]?.from === "") return <p>Every column passes unchanged.</p>;
  return (
    <details>
      <summary>{countOf(columnCount, "link")} between columns</summary>
      <ul className="mt-1 space-y-0.5">
        {columns.map(({ from, to, flow }) => (
          <li key={`${from} ${to} ${flow}`} className="flex justify-between gap-2">
            <span className="wrap-anywhere font-mono">
              {from} <ArrowRight aria-label="to" className="inline size-3 text-muted" /> {to}
            </span>
            <span className="text-muted">{FLOWS[flow]}</span>
          </li>
        ))}
        {columnCount > columns.length && (
          <li className="text-muted">and {formatNumber(columnCount - columns.length)} more</li>
        )}
      </ul>
    </details>
  );
}
