import { Link, useLoaderData, useSearchParams } from "@remix-run/react";
import { BellOff } from "lucide-react";
import { Card, Choice, EmptyState, Pagination } from "#app/ui/index.ts";
import { summariseConventions } from "#catalog/conventions";
import { alertQuery, listAlerts, readHealth } from "#catalog/health";
import { SIGNAL_TITLES } from "#catalog/model/signals.ts";
import { countOf } from "#catalog/util/format.ts";
import { AlertList } from "../features/health/alert-list.tsx";
import { SignalTiles } from "../features/health/signal-tiles.tsx";
import { withParams } from "../paths.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const chosen = query(alertQuery);
  return {
    ...chosen,
    health: readHealth(catalog),
    conventions: summariseConventions(catalog),
    alerts: listAlerts(catalog, { ...chosen, grouped: !chosen.signal, ...paging(25) }),
  };
});

export default function HealthOverview() {
  const { health, conventions, alerts, signal, state } = useLoaderData<typeof loader>();
  const [params] = useSearchParams();
  const title = countOf(alerts.total, `${state} alert`);
  const options = [
    { label: "Open", to: withParams(params, { state: null, page: null }), isCurrent: state === "open" },
    {
      label: "Resolved",
      to: withParams(params, { state: "resolved", page: null }),
      isCurrent: state !== "open",
    },
  ];
  return (
    <div className="space-y-4">
      <div className="space-y-2">
        <SignalTiles health={health} chosen={signal} />
        <p className="text-muted text-xs">
          Bars show the last 30 days: alerts that were open, and for spend the bytes scanned.
          {conventions && (
            <>
              {" "}
              <Link to="/health/conventions" className="link">
                Conventions have {countOf(conventions.errors, "error")} and{" "}
                {countOf(conventions.warnings, "warning")}
              </Link>
              .
            </>
          )}
        </p>
      </div>
      <Card
        flush
        title={signal ? `${SIGNAL_TITLES[signal]}: ${title}` : title}
        actions={<Choice label="State" options={options} />}
      >
        {alerts.total > 0 ? (
          <AlertList alerts={alerts.items} />
        ) : (
          <EmptyState
            icon={BellOff}
            title={state === "open" ? "Nothing needs attention" : "No alert has been resolved"}
          >
            An alert opens when a check finds something wrong, tells the owner once, and resolves itself.
          </EmptyState>
        )}
        <Pagination total={alerts.total} />
      </Card>
    </div>
  );
}
