import { eq } from "drizzle-orm";
import { type CoveredSpan, gapsIn, isSamePlace, type LogKind, type Span } from "#catalog/model/jobs.ts";
import type { Catalog } from "#catalog/store";
import { DAY, startOfDay } from "#catalog/util/time.ts";
import { keyedBy, param, params, preparedFor } from "#db/queries.ts";
import { usageActivity, usageDays } from "#db/schema/usage.ts";
import { COST_COLUMNS, type DayKey } from "./stage.ts";

type StoredDay = typeof usageDays.$inferSelect;

export type Activity = [
  patternId: number,
  readerId: number,
  runs: number,
  lastAt: number,
  failure: string | null,
  bytesBilled: number | null,
  slotMs: number | null,
  reservedBytes: number | null,
  reservedSlotMs: number | null,
];

/** One reading of the jobs of a project, location and day. */
interface DayReading extends DayKey {
  jobCount: number;
  firstAt: number;
  lastAt: number;
  /** The jobs that reach between two times (both included), or else all the others. */
  activity(part: "between" | "outside", firstAt: number, lastAt: number): Iterable<Activity>;
  jobsOutside(firstAt: number, lastAt: number): number;
}

interface Coverage {
  stored: CoveredSpan[];
  /** What this reading is complete for. */
  read: CoveredSpan[];
}

const statements = preparedFor((db) => {
  const upsert = (combine: (column: string) => string) =>
    db.$prepare<[number, ...Activity]>(`
      insert into usage_activity (day_id, pattern_id, reader_id, runs, last_at, failure, ${COST_COLUMNS})
      values (?, ?, ?, ?, ?, ?, ${COST_COLUMNS.map(() => "?")})
      on conflict do update set failure = iif(excluded.last_at >= last_at, excluded.failure, failure),
        last_at = max(last_at, excluded.last_at), ${["runs", ...COST_COLUMNS]
          .map((column) => `${column} = coalesce(${combine(column)}, ${column}, excluded.${column})`)
          .join(", ")}`);
  const byId = eq(usageDays.id, param("id"));
  return {
    ofProject: db
      .select()
      .from(usageDays)
      .where(keyedBy(usageDays, "day", "project")),
    create: db
      .insert(usageDays)
      .values(params("day", "project", "location", "log", "jobCount", "firstAt", "lastAt")),
    widen: db
      .update(usageDays)
      .set(Object.fromEntries(["jobCount", "firstAt", "lastAt"].map((name) => [name, param(name)])))
      .where(byId),
    remove: db.delete(usageDays).where(byId),
    removeActivity: db.delete(usageActivity).where(keyedBy(usageActivity, "dayId")),
    // Compared read by read, since the organization's log lacks the sources of copies and extracts.
    removeRepeats: db.$prepare<{ id: number; better: number }>(`
      with reads as (
        select day_id, pattern_id, reader_id, runs, name_id, account
        from usage_activity cross join usage_reads using (pattern_id)
        cross join usage_readers as readers on readers.id = reader_id
        where day_id in (:id, :better)
      ),
      explained as (
        select name_id, account from reads group by name_id, account
        having sum(iif(day_id = :better, runs, -runs)) >= 0
      )
      delete from usage_activity where day_id = :id and (pattern_id, reader_id) in (
        select pattern_id, reader_id from reads join explained using (name_id, account) where day_id = :id)`),
    add: upsert((column) => `${column} + excluded.${column}`),
    raise: upsert((column) => `max(${column}, excluded.${column})`),
  };
});

/** The parts of a day that a project's own log is complete for. The wider logs hold only its reads of some tables. */
function coveredParts(key: DayKey, spans: CoveredSpan[]): Span[] {
  const from = startOfDay(key.day);
  const day = { from, to: from + DAY };
  const own = spans.filter(
    ({ log, project, location }) =>
      log === "jobs" &&
      key.log === "jobs" &&
      isSamePlace(project, key.project) &&
      isSamePlace(location, key.location),
  );
  return gapsIn(day, gapsIn(day, own));
}

/** Whether one reading of a day covers some of it, and everything that the other covers. */
function coversAsMuch(parts: Span[], others: Span[]): boolean {
  return parts.length > 0 && others.every((other) => gapsIn(other, parts).length === 0);
}

/**
 * Call inside a transaction. A reading replaces the stored day if it is at least as complete. Otherwise it only adds
 * what is missing, so an expiring log or a narrower export deletes nothing. A job that is in several logs is counted
 * from the most detailed.
 */
export function storeDay(catalog: Catalog, reading: DayReading, coverage: Coverage): void {
  const run = statements(catalog.db);
  const read = coveredParts(reading, coverage.read);
  const partsOf = (day: StoredDay) => coveredParts(day, coverage.stored);
  const rivalsIn = (...logs: LogKind[]) =>
    run.ofProject
      .all({ day: reading.day, project: reading.project })
      .filter(({ log, location }) => logs.includes(log) && isSamePlace(location, reading.location));

  if (reading.log !== "jobs" && rivalsIn("jobs").some((own) => reachesOver(partsOf(own), reading))) return;
  for (const wider of rivalsIn("organization", "audit")) {
    if (reachesOver(read, wider)) removeDay(catalog, wider.id);
  }

  const stored = rivalsIn(reading.log).find(({ location }) => location === reading.location);
  if (stored && !(coversAsMuch(read, partsOf(stored)) && hasAsManyJobs(reading, stored))) {
    complete(catalog, stored, reading);
  } else {
    if (stored) removeDay(catalog, stored.id);
    const id = Number(run.create.run({ ...reading }).lastInsertRowid);
    for (const row of reading.activity("between", reading.firstAt, reading.lastAt)) run.add.run(id, ...row);
  }

  for (const audit of rivalsIn("audit")) {
    for (const { id } of rivalsIn("organization")) run.removeRepeats.run({ id: audit.id, better: id });
  }
}

function reachesOver(parts: Span[], { firstAt, lastAt }: Pick<StoredDay, "firstAt" | "lastAt">): boolean {
  return gapsIn({ from: firstAt, to: lastAt + 1 }, parts).length === 0;
}

function hasAsManyJobs(reading: DayReading, stored: StoredDay): boolean {
  return (
    reading.jobCount >= stored.jobCount &&
    reading.firstAt <= stored.firstAt &&
    reading.lastAt >= stored.lastAt
  );
}

/** Jobs outside the stored ones' times are new. Those in between may be the same, so the higher count stands. */
function complete({ db }: Catalog, stored: StoredDay, reading: DayReading): void {
  const run = statements(db);
  const { id, firstAt, lastAt } = stored;
  for (const row of reading.activity("between", firstAt, lastAt)) run.raise.run(id, ...row);
  for (const row of reading.activity("outside", firstAt, lastAt)) run.add.run(id, ...row);
  const added = reading.jobsOutside(firstAt, lastAt);
  run.widen.run({
    id,
    jobCount: Math.max(stored.jobCount, reading.jobCount - added) + added,
    firstAt: Math.min(firstAt, reading.firstAt),
    lastAt: Math.max(lastAt, reading.lastAt),
  });
}

/** Call inside a transaction. */
export function removeDay({ db }: Catalog, id: number): void {
  statements(db).removeActivity.run({ dayId: id });
  statements(db).remove.run({ id });
}
