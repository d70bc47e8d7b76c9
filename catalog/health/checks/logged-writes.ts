import type { Catalog } from "#catalog/store";
import { countOf, formatInstant } from "#catalog/util/format.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { DAY, MINUTE } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";
import { idRanges } from "./checked-tables.ts";
import { type AlertTarget, alertNameOf, type HealthFinding } from "./finding.ts";

/** A first failure is often followed by a retry, which the next crawl will see. */
const RETRY_MS = 30 * MINUTE;

const statements = preparedFor((db) => ({
  targets: db
    .$prepare<{ from: number; to: number }, number>(`
      select distinct node from usage_patterns cross join lineage_nodes on name_id = target_id
      where id between :from and :to and outcome = 'failed' and +node > 0`)
    .pluck(),
  failures: db.$prepare<
    { node: number },
    AlertTarget & { count: number | null; since: number; lastAt: number; failure: string | null }
  >(`
    with attempts as materialized (
      select outcome, runs, last_at, reader_id, failure
      from lineage_nodes cross join usage_patterns as patterns on target_id = name_id
      cross join usage_activity on pattern_id = patterns.id
      where node = :node and kind not in ('alter', 'drop')
        and last_at > (select coalesce(modified_at, 0) from assets where id = :node))
    select assets.id as node, project, dataset, short_name as shortName,
      sum(runs) as count, min(last_at) as since, max(last_at) as lastAt,
      (select failure from attempts where outcome = 'failed' order by last_at desc) as failure
    from assets cross join attempts cross join usage_readers as writers on writers.id = reader_id
    where assets.id = :node and status in ('present', 'unreachable')
      and outcome = 'failed' and writers.kind = 'pipeline'
      and last_at > (select coalesce(max(last_at), 0) from attempts where outcome = 'done')`),
}));

/** Tables that pipelines have tried and failed to write since they last changed, as the job log shows. */
export async function checkLoggedWrites(catalog: Catalog): Promise<HealthFinding[]> {
  const { targets, failures } = statements(catalog.db);
  const nodes = new Set<number>();
  await forEachPaced(idRanges(catalog, "usage_patterns"), (range) => {
    for (const node of targets.all(range)) nodes.add(node);
  });

  const givenUpBefore = catalog.now() - catalog.settings.health.freshness.finishedAfterDays * DAY;
  const findings: HealthFinding[] = [];
  await forEachPaced(nodes, (node) => {
    const found = failures.get({ node });
    if (!found?.count || found.lastAt < givenUpBefore) return;
    const { count, since, lastAt, failure, ...subject } = found;
    if (count === 1 && catalog.now() - lastAt < RETRY_MS) return;
    findings.push({
      key: `table ${node}`,
      subject,
      severity: count > 1 ? "red" : "amber",
      title: `Writing ${alertNameOf(subject)} fails`,
      detail: `The job log shows ${countOf(count, "failed write")} since it last changed, the latest at ${formatInstant(lastAt)}.`,
      since,
      failure,
    });
  });
  return findings;
}
