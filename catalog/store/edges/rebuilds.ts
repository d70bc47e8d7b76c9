// A table that is rebuilt by a different query loses the parents that earlier jobs gave it.
import { and, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { DAY } from "#catalog/util/time.ts";
import { param, preparedFor, unindexed } from "#db/queries.ts";
import { derivations } from "#db/schema/lineage.ts";
import type { Catalog } from "../catalog.ts";

type Job = typeof derivations.$inferSelect;

/** A crawl may fall between a rebuild and the inserts that always follow it. */
const FOLLOW_UP_GRACE = 2 * DAY;

const statements = preparedFor((db) => {
  const { targetId, origin, superseded, lastSeenAt } = derivations;
  const jobs = (...conditions: SQL[]) =>
    db
      .select()
      .from(derivations)
      .where(and(eq(targetId, param("targetId")), eq(unindexed(origin), "job"), ...conditions));
  return {
    latestRebuild: jobs(sql`replaces`).orderBy(desc(lastSeenAt), derivations.id),
    countingBefore: jobs(eq(superseded, false), lt(lastSeenAt, param("at"))),
    supersededSince: jobs(eq(superseded, true), gte(lastSeenAt, param("at")), sql`not replaces`),
    toggle: db
      .update(derivations)
      .set({ superseded: sql`not superseded` })
      .where(eq(derivations.id, param("id"))),
  };
});

function isSupersededBy(job: Job, rebuild: Job): boolean {
  const ranAlongside = !job.replaces && rebuild.firstSeenAt <= job.lastSeenAt;
  return rebuild.lastSeenAt > job.lastSeenAt + (ranAlongside ? FOLLOW_UP_GRACE : 0);
}

/** Call after storing a job. Says whether any job's edges came or went. */
export function settleRebuilds({ db }: Catalog, stored: Job): boolean {
  const { latestRebuild, countingBefore, supersededSince, toggle } = statements(db);
  const { targetId } = stored;
  const rebuild = latestRebuild.get({ targetId });
  const others =
    rebuild?.id === stored.id
      ? [
          ...countingBefore.all({ targetId, at: rebuild.lastSeenAt }),
          ...supersededSince.all({ targetId, at: rebuild.lastSeenAt - FOLLOW_UP_GRACE }),
        ]
      : [];
  const changed = [stored, ...others].filter(
    (job) => job.superseded !== (rebuild !== undefined && isSupersededBy(job, rebuild)),
  );
  for (const { id } of changed) toggle.run({ id });
  return changed.length > 0;
}
