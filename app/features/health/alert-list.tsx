import { Link } from "@remix-run/react";
import { Badge, Time } from "#app/ui/index.ts";
import type { ListedAlert } from "#catalog/health";
import { SIGNAL_TITLES } from "#catalog/model/signals.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { OwnerLink } from "../curation/owners.tsx";
import { LightIcon } from "./lights.tsx";
import { FailureLine } from "./outcomes.tsx";

export function AlertList({ alerts }: { alerts: ListedAlert[] }) {
  return (
    <ul aria-label="Alerts" className="divide-y">
      {alerts.map((alert) => (
        <AlertRow key={alert.id} alert={alert} />
      ))}
    </ul>
  );
}

function AlertRow({ alert }: { alert: ListedAlert }) {
  const { subject, owners, dashboards, dashboardCount, resolvedAt, cause, effects, effectCount } = alert;
  const isOpen = resolvedAt === null;
  return (
    <li className="flex gap-3 px-4 py-3 text-[13px]">
      <LightIcon
        light={isOpen ? alert.severity : "green"}
        label={isOpen ? undefined : "Resolved"}
        className="mt-0.5 size-4"
      />
      <div className="min-w-0 flex-1 space-y-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link to={alert.link} className="wrap-anywhere font-medium text-sm hover:text-accent">
            {alert.title}
          </Link>
          <Badge>{SIGNAL_TITLES[alert.signal]}</Badge>
          <span className="text-muted text-xs sm:ml-auto">
            {isOpen ? "Began" : "Resolved"} <Time at={resolvedAt ?? alert.since} />
          </span>
        </div>
        <p className="wrap-anywhere text-muted">{alert.detail}</p>
        <FailureLine failure={alert.failure} />
        {cause && (
          <p className="wrap-anywhere">
            Likely cause:{" "}
            <Link to={cause.link} className="link">
              {cause.title}
            </Link>
          </p>
        )}
        {subject && isOpen && (
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            {owners.map((owner) => (
              <OwnerLink key={owner.name} owner={owner} />
            ))}
            {owners.length === 0 && <span className="text-muted">No owner</span>}
            {dashboardCount > 0 && <span className="text-muted">Affects</span>}
            {dashboards.map((dashboard) => (
              <AssetLink key={dashboard.id} asset={{ ...dashboard, kind: "dashboard" }} short />
            ))}
            {dashboardCount > dashboards.length && (
              <span className="text-muted">and {formatNumber(dashboardCount - dashboards.length)} more</span>
            )}
          </div>
        )}
        {effectCount > 0 && (
          <details>
            <summary className="w-fit cursor-pointer text-muted hover:text-ink">
              {countOf(effectCount, "alert follows", "alerts follow")} from it
            </summary>
            <ul className="mt-1 space-y-1">
              {effects.map(({ id, title, severity, link }) => (
                <li key={id} className="flex gap-1.5">
                  <LightIcon light={severity} className="mt-0.5 size-3.5" />
                  <Link to={link} className="wrap-anywhere hover:text-accent">
                    {title}
                  </Link>
                </li>
              ))}
              {effectCount > effects.length && (
                <li className="text-muted">and {formatNumber(effectCount - effects.length)} more</li>
              )}
            </ul>
          </details>
        )}
      </div>
    </li>
  );
}
