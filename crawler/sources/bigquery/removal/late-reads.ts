// What a drop script asks of the job log itself, since it runs some time after its plan.
import { isView } from "#catalog/model/facts.ts";
import { quoteString } from "#catalog/model/quoting.ts";
import type { PlannedDrop } from "#catalog/model/removal.ts";
import { HOUR } from "#catalog/util/time.ts";
import { regionView, timestamp } from "../api/query.ts";

/** Keeps the script's own reads from counting as use. */
export const SCRIPT_LABEL = "helios:cleanup";

const literally = (name: string) => name.replace(/[^\p{L}\p{M}\p{N}_ ]/gu, ".");

/** Matches `dataset.table` however it is quoted, and the bare name, which a default dataset may complete. */
function patternOf(dataset: string, tables: string[]): string {
  return `(?i)([^.\\w\`]|\\b${literally(dataset)}\`?\\s*\\.)\`?(${tables.map(literally).join("|")})(\\W|$)`;
}

/** BigQuery may answer a query from a materialized view that the query does not name. */
const WITH_CHOSEN_VIEWS = `ARRAY_CONCAT(referenced_tables, ARRAY(
      SELECT AS STRUCT table_reference.project_id, table_reference.dataset_id, table_reference.table_id
      FROM UNNEST(materialized_view_statistics.materialized_view) WHERE chosen)) AS referenced_tables`;

/** A condition that holds while no job that the plan could not see has read one of an asset's `tables`. */
export function stillUnread(tables: PlannedDrop[]): string {
  const { ref, facts, location, observed } = tables[0] as PlannedDrop;
  const names = tables.map((table) => table.ref.table);
  const isLate = `creation_time >= ${timestamp(observed.until)}
      AND statement_type IS DISTINCT FROM 'SCRIPT'
      AND NOT EXISTS (SELECT 1 FROM UNNEST(labels) AS label WHERE label.key = 'helios')`;
  const listed = facts.kind === "materialized-view" ? WITH_CHOSEN_VIEWS : "referenced_tables";
  const logs = observed.projects.map(
    (project) => `SELECT ${listed}, query, job_type, creation_time
    FROM ${regionView(project, location, "JOBS")}
    WHERE ${isLate}`,
  );
  // Other projects' copies and extracts are left out, as they are from verdicts.
  if (observed.hasOrganizationLog) {
    logs.push(`SELECT ${listed}, '', job_type, creation_time
    FROM ${regionView(ref.project, location, "JOBS_BY_ORGANIZATION")}
    WHERE ${isLate} AND job_type = 'QUERY'`);
  }
  // The log lists no views, and no tables for a query that failed or is still running.
  const isUnlisted = isView(facts.kind) ? "" : "IFNULL(ARRAY_LENGTH(referenced_tables), 0) = 0 AND ";
  const pattern = patternOf(ref.dataset, names);

  // The log never names the source of a copy or extract, so those block a drop only for the hour that `apply` allows
  // any job.
  return `NOT EXISTS (SELECT 1 FROM (
    ${logs.join("\n    UNION ALL ")})
  WHERE EXISTS (
      SELECT 1 FROM UNNEST(referenced_tables) AS listed, UNNEST([${names.map(quoteString).join(", ")}]) AS dropped
      WHERE listed.project_id = ${quoteString(ref.project)} AND LOWER(listed.dataset_id) = LOWER(${quoteString(ref.dataset)})
        AND IF(ENDS_WITH(listed.table_id, '*'), STARTS_WITH(dropped, RTRIM(listed.table_id, '*')),
          LOWER(dropped) = LOWER(REGEXP_EXTRACT(listed.table_id, '^[^$@]*'))))
    OR (${isUnlisted}REGEXP_CONTAINS(query, ${quoteString(pattern)}) AND STRPOS(query, ${quoteString(SCRIPT_LABEL)}) = 0)
    OR (job_type IN ('COPY', 'EXTRACT') AND creation_time >= ${timestamp(observed.until + HOUR)}))`;
}
