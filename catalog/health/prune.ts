import { eq, lt, not } from "drizzle-orm";
import { type Catalog, removeTests, replaceDerivations, retentionTime } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { inList } from "#db/queries.ts";
import {
  alerts,
  freshnessLimits,
  freshnessResults,
  jobPlaces,
  pipelineJobs,
  tests,
} from "#db/schema/health.ts";
import { write, writeInBatches } from "#db/write.ts";
import type { WatchedSource } from "./checks/crawls.ts";
import { derivationKeys, EVENTS } from "./events/store-event.ts";

/** Each history is a table, and the column that says whose entries they are. */
const HISTORIES = [
  ["test_results", "test_id"],
  ["freshness_results", "name_id"],
  ["pipeline_runs", "job_id"],
] as const;

/** Keeps the latest entries of each test and job, and forgets those that have long been silent. */
export async function pruneHealth(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  const { db } = catalog;
  const { entries, days } = catalog.settings.health.history;
  const cutOff = retentionTime(catalog) - days * DAY;
  const removeRunTables = db.$prepare(
    "delete from run_tables where run_id in (select id from pipeline_runs where job_id = ? and at < ?)",
  );

  for (const [table, owner] of HISTORIES) {
    const oldestKept = db
      .$prepare(`select at from ${table} where ${owner} = ? order by at desc limit 1 offset ${entries - 1}`)
      .pluck();
    const remove = db.$prepare(`delete from ${table} where ${owner} = ? and at < ?`);
    const overfull = db
      .$prepare(`select ${owner} from ${table} group by 1 having count(*) > ${entries}`)
      .pluck()
      .all();
    await writeInBatches(db, overfull, (id) => {
      const at = oldestKept.get(id);
      if (table === "pipeline_runs") removeRunTables.run(id, at);
      remove.run(id, at);
    });
  }

  const removeRuns = db.$prepare("delete from pipeline_runs where job_id = ?");
  await writeInBatches(
    db,
    db.select().from(pipelineJobs).where(lt(pipelineJobs.heardAt, cutOff)).all(),
    (job) => {
      removeRunTables.run(job.id, Number.MAX_SAFE_INTEGER);
      removeRuns.run(job.id);
      db.delete(jobPlaces).where(eq(jobPlaces.jobId, job.id)).run();
      db.delete(pipelineJobs).where(eq(pipelineJobs.id, job.id)).run();
      if (job.source !== EVENTS.source) return;
      for (const key of Object.values(derivationKeys(job)))
        replaceDerivations(catalog, { ...EVENTS, key }, []);
    },
  );
  await write(db, () => {
    removeTests(catalog, lt(tests.heardAt, cutOff));
    db.delete(freshnessResults).where(lt(freshnessResults.at, cutOff)).run();
    db.delete(alerts).where(lt(alerts.resolvedAt, cutOff)).run();
    db.delete(freshnessLimits)
      .where(
        not(
          inList(
            freshnessLimits.source,
            sources.map(({ name }) => name),
          ),
        ),
      )
      .run();
    db.$prepare(
      "delete from run_details where hash not in (select details_hash from pipeline_runs where details_hash is not null)",
    ).run();
  });
}
