import { useLoaderData, useSearchParams } from "@remix-run/react";
import { Workflow } from "lucide-react";
import { ButtonLink, Card, EmptyState, FilterBox, Pagination } from "#app/ui/index.ts";
import { listPipelines, pipelineQuery } from "#catalog/health";
import { countOf } from "#catalog/util/format.ts";
import { JobDetail, JobTable } from "../features/health/job-table.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) =>
  listPipelines(catalog, { ...query(pipelineQuery), ...paging(50) }),
);

export default function Pipelines() {
  const { total, items } = useLoaderData<typeof loader>();
  const [params] = useSearchParams();
  if (params.get("id")) {
    const back = <ButtonLink to="/health/pipelines">All pipelines</ButtonLink>;
    return items[0] ? (
      <JobDetail job={items[0]} actions={back} />
    ) : (
      <Card flush title="Pipeline" actions={back}>
        <EmptyState icon={Workflow} title="There is no such pipeline">
          It may not have run lately.
        </EmptyState>
      </Card>
    );
  }
  return (
    <Card flush title={countOf(total, "job")} actions={<FilterBox label="Filter jobs" />}>
      {total > 0 ? (
        <JobTable jobs={items} />
      ) : params.get("filter") ? (
        <EmptyState icon={Workflow} title="No job has that in its name">
          Try fewer letters.
        </EmptyState>
      ) : (
        <EmptyState icon={Workflow} title="No pipeline has run lately">
          Airflow, Dataform and scheduled queries show here once a job log names them. You can also add a dbt
          or Dagster source, or point the OpenLineage client of Airflow or Spark at this portal.
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}
