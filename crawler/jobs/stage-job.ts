import { hash as digest } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Job } from "#catalog/model/jobs.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import type { UsageSettings } from "#catalog/usage/settings.ts";
import type { Stage } from "#catalog/usage/writer/stage.ts";
import { shapeOf } from "../sql/redact.ts";
import type { KnownTables } from "./known-tables.ts";
import { planOf } from "./plan.ts";
import { readerOf } from "./readers.ts";
import { temporariesOf } from "./temporary-tables.ts";

const CHARACTERS_IN_MEMORY = 2_000_000;

/** Returns a function that cleans a job and puts it on the stage. Jobs that do the same are analysed once. */
export function jobStager(stage: Stage, known: KnownTables, settings: UsageSettings): (job: Job) => void {
  // A dashboard sends the very same text all day.
  const shapes = new LRUCache<string, string>({
    maxSize: CHARACTERS_IN_MEMORY,
    sizeCalculation: (_, sql) => sql.length + 100,
    memoMethod: (sql) => shapeOf(sql),
  });
  // Each run of a script has a dataset of its own for its temporary tables, and each query a result of its own.
  const sourceName = (table: TableRef) => (known.isAnonymous(table) ? table.table : fullName(table));
  const destinationName = (table?: TableRef) => table && (known.isAnonymous(table) ? "_" : fullName(table));

  return (job) => {
    const { project, type, statementType, outcome, sql, destination, reads, materializedViews } = job;
    const shape = sql === undefined ? undefined : shapes.memo(sql);
    const deed = [
      shape,
      project,
      type,
      statementType,
      outcome,
      destinationName(destination),
      materializedViews?.map(fullName).sort(),
      ...reads.map(sourceName).sort(),
    ];
    const planId = stage.plans.idOf(digest("sha1", deed.join("\n"), "base64url"), () =>
      planOf(job, known, { shape }),
    );
    const temporaries = temporariesOf(job, known, () => stage.plans.get(planId));
    stage.add(job, readerOf(job, settings), planId, temporaries);
  };
}
