import { useLoaderData } from "@remix-run/react";
import { Card } from "#app/ui/index.ts";
import { readQuality } from "#catalog/health";
import { AlertList } from "../features/health/alert-list.tsx";
import { JobTable } from "../features/health/job-table.tsx";
import { FreshnessCard, TestsCard } from "../features/health/quality-cards.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, param }) => readQuality(catalog, param("name")));

export default function QualityTab() {
  const { alerts, resolvedAlerts, freshness, tests, testCount, jobs } = useLoaderData<typeof loader>();
  return (
    <div className="space-y-4">
      {alerts.length > 0 && (
        <Card flush title="Alerts">
          <AlertList alerts={alerts} />
        </Card>
      )}
      <FreshnessCard freshness={freshness} />
      <TestsCard tests={tests} testCount={testCount} />
      {jobs.length > 0 && (
        <Card flush title="Jobs that write it">
          <JobTable jobs={jobs} />
        </Card>
      )}
      {resolvedAlerts.length > 0 && (
        <Card flush title="Resolved alerts">
          <AlertList alerts={resolvedAlerts} />
        </Card>
      )}
    </div>
  );
}
