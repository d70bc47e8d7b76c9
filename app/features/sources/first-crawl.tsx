import { Link } from "@remix-run/react";
import { CircleCheck } from "lucide-react";
import { ButtonLink, Card, EmptyState, Time, usePolling } from "#app/ui/index.ts";
import { countedBy } from "#catalog/model/tools/registry.ts";
import type { SourceStatus } from "#catalog/sources";
import { countOf } from "#catalog/util/format.ts";
import { CrawlProgress, OutcomeBadge, ProblemList } from "../crawls/run-status.tsx";

/** The wizard's last page, which follows the new source's crawl. */
export function FirstCrawl({ source }: { source: SourceStatus }) {
  const { name, busy, lastRun, nextRunAt, upstream } = source;
  usePolling(busy);
  const action = (
    <>
      {upstream && (
        <ButtonLink variant="primary" to="/onboarding">
          Bring a table to the warehouse
        </ButtonLink>
      )}
      <ButtonLink variant={upstream ? "secondary" : "primary"} to="/browse">
        Browse the catalog
      </ButtonLink>
      <ButtonLink to="/admin/sources/new">Add another source</ButtonLink>
    </>
  );
  return (
    <Card>
      <EmptyState icon={CircleCheck} title={`${name} was added`} action={action}>
        <div className="space-y-2">
          {busy || !lastRun ? (
            <CrawlProgress source={source} />
          ) : (
            <>
              <p role="status" className="flex items-center justify-center gap-2 text-ink">
                The crawl read {countOf(lastRun.tables, countedBy(source.type))}.{" "}
                <OutcomeBadge outcome={lastRun.outcome} />
              </p>
              <ProblemList open run={lastRun} />
            </>
          )}
          <p>
            {nextRunAt && (
              <>
                Next crawl: <Time at={nextRunAt} />.{" "}
              </>
            )}
            Change or remove it under{" "}
            <Link to="/admin/sources" className="link">
              Sources
            </Link>
            .
          </p>
        </div>
      </EmptyState>
    </Card>
  );
}
