import type { SerializeFrom } from "@remix-run/node";
import clsx from "clsx";
import type { ReactNode } from "react";
import { Banner, Day, Time } from "#app/ui/index.ts";
import type { CleanupEvidence } from "#catalog/cleanup";
import { PROTECTIONS } from "#catalog/model/verdict.ts";
import { formatBytes, formatMoney } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { VerdictBadge } from "./verdicts.tsx";

interface Props {
  evidence: SerializeFrom<CleanupEvidence>;
  currency: string;
  /** Readable from the back of a meeting room. */
  large?: boolean;
}

export function EvidenceView({ evidence, currency, large }: Props) {
  const {
    asset,
    verdict,
    reason,
    protection,
    monthlyCost,
    storageCost,
    lastRead,
    stillWrittenBy,
    silentAccounts,
  } = evidence;
  const computeCost = monthlyCost - storageCost;
  const figure = (label: string, value: ReactNode, note?: ReactNode) => (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{label}</dt>
      <dd>
        <span className={clsx("font-semibold tabular-nums", large ? "text-2xl" : "text-lg")}>{value}</span>
        <span className="wrap-anywhere block text-muted text-xs">{note}</span>
      </dd>
    </div>
  );
  const links = (assets: Props["evidence"]["feeds"]) =>
    assets.length > 0 && (
      <span className="flex flex-wrap gap-x-4">
        {assets.map((it) => (
          <AssetLink key={it.id} asset={it} tab={it.kind === "routine" ? undefined : "cleanup"} />
        ))}
      </span>
    );

  const rows: [string, ReactNode][] = [
    [
      "Still written by",
      stillWrittenBy.length > 0 && (
        <span className={clsx(evidence.candidate && "text-warn")}>{stillWrittenBy.join("; ")}</span>
      ),
    ],
    [
      "Can be rebuilt",
      evidence.canBeRebuilt ? "Yes, from data that is staying." : "No: once its backup expires, it is gone.",
    ],
    ["Made from", links(evidence.madeFrom)],
    ["Feeds", links(evidence.feeds)],
    ["Routines that read it", links(evidence.routines)],
    ["Whom to ask", evidence.whomToAsk.join(", ") || "Nobody is known."],
    ["Observed", evidence.observed],
    ["Not observed", evidence.blindSpots.join(" ")],
  ];

  return (
    <div className={clsx("space-y-5", large && "text-base")}>
      <p className="flex flex-wrap items-center gap-2">
        <VerdictBadge verdict={verdict} /> {reason}
        {protection && <span className="font-medium">It is not a candidate. {PROTECTIONS[protection]}</span>}
        {evidence.onlyRefreshed && (
          <span className="text-warn">Only scheduled dashboard refreshes keep it in use.</span>
        )}
      </p>
      <dl className={clsx("grid grid-cols-2 gap-4", large ? "md:grid-cols-4" : "xl:grid-cols-4")}>
        {figure(
          "Costs a month",
          formatMoney(monthlyCost, currency),
          computeCost > 0 &&
            `${formatMoney(storageCost, currency)} to store, ${formatMoney(computeCost, currency)} to write`,
        )}
        {figure(
          "Last read",
          lastRead ? <Day day={lastRead.day} /> : "Not in the log",
          lastRead && [lastRead.by, lastRead.toBuild && "to build a table"].filter(Boolean).join(", "),
        )}
        {figure("Last written", <Time at={evidence.lastWriteAt} />)}
        {figure(
          "Size",
          asset.sizeBytes ? formatBytes(asset.sizeBytes) : "No data",
          <>
            first seen <Time at={evidence.knownSince} />
          </>,
        )}
      </dl>
      <dl
        className={clsx(
          "grid gap-x-4 gap-y-2 border-t pt-4 sm:grid-cols-[9rem_minmax(0,1fr)]",
          !large && "text-[13px]",
        )}
      >
        {rows
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className="sm:contents">
              <dt className="text-muted">{label}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ))}
      </dl>
      {!large && evidence.candidate && silentAccounts.length > 0 && (
        <Banner tone="warn" title="Granted access, but never seen in the log">
          {silentAccounts.join(", ")} may read this in a way that the log does not show. A steward must
          acknowledge that before it is removed.
        </Banner>
      )}
    </div>
  );
}
