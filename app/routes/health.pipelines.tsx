import { useLoaderData, useSearchParams } from "@remix-run/react";
import { Workflow } from "lucide-react";
import { Card, EmptyState, FilterBox, Pagination } from "#app/ui/index.ts";
import { listPipelines } from "#catalog/health";
import { countOf } from "#catalog/util/format.ts";
import { filterQuery } from "#catalog/util/validation.ts";
import { JobTable } from "../features/health/job-table.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) =>
  listPipelines(catalog, { ...query(filterQuery), ...paging(50) }),
);

export default function Pipelines() {
  const { total, items } = useLoaderData<typeof loader>();
  const [params] = useSearchParams();
  return (
    <Card flush title={countOf(total, "job")} actions={<FilterBox label="Filter jobs" />}>
      {total > 0 ? (
        <JobTable jobs={items} />
      ) : params.get("filter") ? (
        <EmptyState icon={Workflow} title="No job has that in its name">
          Try fewer letters.
        </EmptyState>
      ) : (
        <EmptyState icon={Workflow} title="No pipeline has reported a run">
          Add a dbt or Dagster source, or point the OpenLineage client of Airflow or Spark at this portal.
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}
