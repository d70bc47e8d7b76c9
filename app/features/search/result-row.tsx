import { Link } from "@remix-run/react";
import type { ReactNode } from "react";
import { columnPath } from "#app/paths.ts";
import { Badge, type IconName, RowIcon, Time } from "#app/ui/index.ts";
import { upstreamTitleOf } from "#catalog/model/systems.ts";
import type { PresentedHit } from "#catalog/presenters";
import type { Hit } from "#catalog/search";
import { countOf, formatCompact, formatNumber } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { ShortLink } from "../asset/asset-link.tsx";
import { LayerBadge, TrustBadges } from "../asset/badges.tsx";
import { KindIcon } from "../asset/kinds.tsx";
import { Marked, MarkedName } from "./marked.tsx";
import { hitPath } from "./search-path.ts";

const ALTERNATIVES_SHOWN = 4;

export function AlertBadge({ alert }: Pick<PresentedHit, "alert">) {
  if (!alert) return null;
  return (
    <Badge tone={alert.severity === "red" ? "bad" : "warn"} title={alert.title}>
      {alert.signal === "freshness" ? "Stale" : alert.signal === "volume" ? "Unusual size" : "Failing"}
    </Badge>
  );
}

export function ResultRow({ hit }: { hit: PresentedHit }) {
  const { why } = hit;
  return (
    <li className="flex gap-2.5 px-4 py-3 focus-within:bg-sunken/60 hover:bg-sunken/60">
      <KindIcon kind={hit.kind} className="mt-0.5 size-4 text-muted" />
      <div className="min-w-0 flex-1 space-y-1.5 text-[13px]">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link to={hitPath(hit)} title={hit.name} prefetch="intent" className="min-w-0 hover:text-accent">
            <MarkedName hit={hit} />
          </Link>
          {why.isNamed && <Badge tone="accent">Exact name</Badge>}
          {why.isSimilar && <Badge>Close in meaning</Badge>}
          <TrustBadges asset={hit} />
          <AlertBadge alert={hit.alert} />
          <LayerBadge layer={hit.layer} />
        </div>
        {why.description && (
          <p className="wrap-anywhere">
            <Marked value={why.description} />
          </p>
        )}
        <Reasons hit={hit} />
        <Facts hit={hit} />
      </div>
    </li>
  );
}

function Reasons({ hit: { name, alternatives, why } }: { hit: Hit }) {
  const { columns, moreColumns, others } = why;
  if (columns.length + others.length + alternatives.length === 0) return null;
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-2 gap-y-1 text-xs">
      {columns.length > 0 && (
        <Reason field="columns">
          {columns.map(({ path, description }) => (
            <span key={path.text}>
              <Link
                to={columnPath(name, path.text)}
                className="rounded bg-sunken px-1 py-0.5 font-mono hover:text-accent"
              >
                <Marked value={path} />
              </Link>{" "}
              {description && <Marked value={description} />}
            </span>
          ))}
          {moreColumns > 0 && <span className="text-muted">and {formatNumber(moreColumns)} more</span>}
        </Reason>
      )}
      {[...groupBy(others.map(({ field, value }) => [field, value]))].map(([field, values]) => (
        <Reason key={field} field={field}>
          {values.map((value, at) => (
            <span key={value.text}>
              <Marked value={value} />
              {at < values.length - 1 && ","}
            </span>
          ))}
        </Reason>
      ))}
      {alternatives.length > 0 && (
        <Reason field="Also">
          <span className="flex flex-wrap gap-x-3 text-muted">
            {alternatives.slice(0, ALTERNATIVES_SHOWN).map((other) => (
              <ShortLink key={other} name={other} />
            ))}
            {alternatives.length > ALTERNATIVES_SHOWN &&
              `and ${alternatives.length - ALTERNATIVES_SHOWN} more`}
          </span>
        </Reason>
      )}
    </dl>
  );
}

function Reason({ field, children }: { field: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted capitalize">{field}</dt>
      <dd className="wrap-anywhere flex flex-wrap items-baseline gap-1.5">{children}</dd>
    </>
  );
}

/** Enough to choose between two tables of the same name without opening them. */
function Facts({ hit }: { hit: Hit }) {
  const { namespace, project, owners, modifiedAt, usage, rowCount, shardCount } = hit;
  const system = upstreamTitleOf(namespace);
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-0.5 text-muted text-xs">
      {system && <Fact icon="server">{system}</Fact>}
      {project && <Fact icon="folder">{project}</Fact>}
      <Fact icon="user">{owners.map(({ title }) => title).join(", ") || "No owner"}</Fact>
      {modifiedAt !== null && (
        <Fact icon="clock">
          Changed <Time at={modifiedAt} />
        </Fact>
      )}
      {usage && (
        <Fact icon="trending-up">
          {usage.reads > 0
            ? `${countOf(usage.reads, "read")} by ${countOf(usage.readers, "reader")} in 30 days`
            : "Not read in 30 days"}
        </Fact>
      )}
      {rowCount !== null && (
        <Fact icon="rows-3">
          {formatCompact(rowCount)} {rowCount === 1 ? "row" : "rows"}
          {shardCount > 0 && ` in ${countOf(shardCount, "shard")}`}
        </Fact>
      )}
    </p>
  );
}

function Fact({ icon, children }: { icon: IconName; children: ReactNode }) {
  return (
    <span className="wrap-anywhere inline-flex min-w-0 items-center gap-1">
      <RowIcon name={icon} className="size-3" />
      {children}
    </span>
  );
}
