import { useFetcher } from "@remix-run/react";
import { RefreshCw } from "lucide-react";
import { Banner, FormError } from "#app/ui/banner.tsx";
import { Button } from "#app/ui/button.tsx";
import { Card, Stat, StatRow } from "#app/ui/layout.tsx";
import { Time } from "#app/ui/time.tsx";
import { usePolling } from "#app/ui/use-polling.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { countedBy } from "#catalog/model/declared.ts";
import type { SourceStatus } from "#catalog/sources";
import type { HeldSource } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { useShell } from "../shell/shell-data.ts";
import { OutcomeBadge } from "./outcome-badge.tsx";
import { ProblemList } from "./problem-list.tsx";
import { CrawlProgress } from "./progress.tsx";

export function SourceCard({ source }: { source: SourceStatus }) {
  const { name, type, schedule, nextRunAt, busy, lastRun } = source;
  const fetcher = useFetcher();
  const mayCrawl = hasRole(useShell().caller, "admin");
  const submit = { type: "submit", value: "true", disabled: busy || fetcher.state !== "idle" } as const;

  return (
    <fetcher.Form method="post">
      <input type="hidden" name="source" value={name} />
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
                {...submit}
                variant="quiet"
                name="fullSweep"
                title="Fetch every table, even those that seem unchanged"
              >
                Full sweep
              </Button>
              <Button {...submit}>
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
                  <Time at={lastRun.endedAt ?? lastRun.startedAt} />{" "}
                  <OutcomeBadge outcome={lastRun.outcome} />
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
                  <Button {...submit} variant="danger" name="confirmMissing">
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
          <FormError result={fetcher.data} />
        </div>
      </Card>
    </fetcher.Form>
  );
}

export function HeldSourceBanner({ source: { name, loss } }: { source: HeldSource }) {
  const fetcher = useFetcher<{ queued?: string[] }>();
  const mayRetire = hasRole(useShell().caller, "admin");
  const isQueued = fetcher.state !== "idle" || fetcher.data?.queued !== undefined;
  usePolling(isQueued);
  return (
    <fetcher.Form method="post">
      <input type="hidden" name="source" value={name} />
      <Banner
        tone="warn"
        title={`The source ${name} has left the configuration`}
        action={
          mayRetire && (
            <Button type="submit" variant="danger" name="confirmMissing" value="true" disabled={isQueued}>
              {isQueued ? "Retiring…" : "Retire it"}
            </Button>
          )
        }
      >
        It alone reports {loss}. Nothing changes until an administrator puts it back or retires it. Retired
        assets leave search and keep their pages.
      </Banner>
      <FormError result={fetcher.data} />
    </fetcher.Form>
  );
}
