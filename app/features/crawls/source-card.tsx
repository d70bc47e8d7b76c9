import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { Banner, Button, Card, FormError, Stat, StatRow, Time, usePolling } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { countedBy } from "#catalog/model/tools/registry.ts";
import type { SourceStatus } from "#catalog/sources";
import type { HeldSource } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { useShell } from "../shell/shell-data.ts";
import { CrawlProgress, OutcomeBadge, ProblemList } from "./run-status.tsx";

export function SourceCard({ source }: { source: SourceStatus }) {
  const { name, type, schedule, nextRunAt, busy, lastRun } = source;
  const { send, pending, error } = useApi();
  const mayCrawl = hasRole(useShell().caller, "admin");
  const crawl = (how = {}) => ({
    disabled: busy || pending,
    onClick: () => send("POST", "/crawls", { source: name, ...how }),
  });

  return (
    <Card
      title={
        <>
          {name} <span className="font-normal text-muted">· {type}</span>
        </>
      }
      actions={
        mayCrawl && (
          <>
            <Button
              {...crawl({ fullSweep: true })}
              variant="quiet"
              title="Fetch every table, even those that seem unchanged"
            >
              Full sweep
            </Button>
            <Button {...crawl()}>
              <RefreshCw aria-hidden /> Crawl now
            </Button>
          </>
        )
      }
    >
      <div className="space-y-3">
        <StatRow>
          <Stat label="Last crawl">
            {lastRun ? (
              <span className="flex items-center gap-2">
                <Time at={lastRun.endedAt ?? lastRun.startedAt} /> <OutcomeBadge outcome={lastRun.outcome} />
              </span>
            ) : (
              "Never"
            )}
          </Stat>
          {lastRun && <Stat label="Read">{countOf(lastRun.tables, countedBy(type))}</Stat>}
          <Stat label="Next crawl" note={schedule && <code>{schedule}</code>}>
            {nextRunAt ? <Time at={nextRunAt} /> : "On request"}
          </Stat>
        </StatRow>
        {busy && <CrawlProgress source={source} />}
        {lastRun?.outcome === "held" && (
          <Banner
            tone="warn"
            title={`${countOf(lastRun.held, "asset")} would go missing, which is over half of this source`}
            action={
              mayCrawl && (
                <Button {...crawl({ confirmMissing: true })} variant="danger">
                  They are really gone
                </Button>
              )
            }
          >
            None has been marked. Check the source's settings and permissions; an administrator can then
            confirm the loss.
          </Banner>
        )}
        {lastRun && <ProblemList open run={lastRun} />}
        <FormError error={error} />
      </div>
    </Card>
  );
}

export function HeldSourceBanner({ source: { name, loss } }: { source: HeldSource }) {
  const { send, error } = useApi();
  const mayRetire = hasRole(useShell().caller, "admin");
  const [isQueued, setQueued] = useState(false);
  async function retire() {
    setQueued(true);
    setQueued((await send("POST", "/crawls", { source: name, confirmMissing: true })).ok);
  }
  usePolling(isQueued);
  return (
    <div>
      <Banner
        tone="warn"
        title={`The source ${name} has left the configuration`}
        action={
          mayRetire && (
            <Button variant="danger" onClick={retire} disabled={isQueued}>
              {isQueued ? "Retiring…" : "Retire it"}
            </Button>
          )
        }
      >
        It alone reports {loss}. Nothing changes until an administrator puts it back or retires it. Retired
        assets leave search and keep their pages.
      </Banner>
      <FormError error={error} />
    </div>
  );
}
