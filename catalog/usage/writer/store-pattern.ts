import { hash as digest } from "node:crypto";
import { sql } from "drizzle-orm";
import { type Pattern, READ_ROUTES, type Reader } from "#catalog/model/job-pattern.ts";
import type { TableRef } from "#catalog/model/names.ts";
import type { Catalog } from "#catalog/store";
import { keyedBy, params, preparedFor } from "#db/queries.ts";
import { usageJoins, usagePatterns, usageQueries, usageReaders, usageReads } from "#db/schema/usage.ts";

// Call all of these inside a transaction.

const READER = ["account", "kind", "tool", "origin", "trigger"] as const;

const statements = preparedFor((db) => ({
  saveReader: db
    .insert(usageReaders)
    .values(params(...READER, "lastSeenAt"))
    .onConflictDoUpdate({
      target: READER.map((name) => usageReaders[name]),
      set: { lastSeenAt: sql`max(last_seen_at, excluded.last_seen_at)` },
    })
    .returning({ id: usageReaders.id }),
  findQuery: db.select({ id: usageQueries.id }).from(usageQueries).where(keyedBy(usageQueries, "shape")),
  addQuery: db.insert(usageQueries).values(params("shape", "sql")),
  findPattern: db.select({ id: usagePatterns.id }).from(usagePatterns).where(keyedBy(usagePatterns, "hash")),
  addPattern: db
    .insert(usagePatterns)
    .values(params("hash", "kind", "outcome", "queryId", "targetId", "incomplete", "through", "strays")),
  addRead: db.insert(usageReads).values(params("patternId", "nameId", "route", "unexplained", "columns")),
  addJoin: db
    .insert(usageJoins)
    .values(params("patternId", "nameId", "otherNameId", "keys"))
    .onConflictDoNothing(),
  noteExistence: db.$prepare(`
    insert into usage_first_seen (name_id, at)
      select name_id, :at from usage_reads where pattern_id = :patternId and route = ${READ_ROUTES.indexOf("direct")}
      union select target_id, :at from usage_patterns where id = :patternId and target_id is not null and kind <> 'drop'
    on conflict do update set at = excluded.at where excluded.at < at`),
}));

export function storeReader({ db }: Catalog, reader: Reader, lastSeenAt: number): number {
  return (statements(db).saveReader.get({ ...reader, lastSeenAt }) as { id: number }).id;
}

/** Returns the id that this pattern already has, or else a new one. */
export function storePattern(catalog: Catalog, pattern: Pattern, idOf: (table: TableRef) => number): number {
  const run = statements(catalog.db);
  const { kind, outcome, query, reads, joins, target, incomplete } = pattern;
  const [through, strays] = [pattern.through, pattern.strays].map((names) =>
    names?.length ? JSON.stringify([...new Set(names)].sort()) : null,
  );
  const content = JSON.stringify([
    kind,
    outcome,
    query?.shape,
    reads,
    joins,
    target,
    incomplete,
    through,
    strays,
  ]);
  const hash = digest("sha1", content, "base64url");
  const known = run.findPattern.get({ hash });
  if (known) return known.id;

  const queryId = query ? (run.findQuery.get(query)?.id ?? run.addQuery.run(query).lastInsertRowid) : null;
  const targetId = target ? idOf(target) : null;
  const row = { hash, kind, outcome, queryId, targetId, incomplete, through, strays };
  const patternId = Number(run.addPattern.run(row).lastInsertRowid);
  for (const read of reads) {
    const nameId = idOf(read.table);
    run.addRead.run({ ...read, patternId, nameId, route: READ_ROUTES.indexOf(read.route) });
  }
  for (const { left, right, keys } of joins) {
    const [leftId, rightId] = [idOf(left), idOf(right)];
    run.addJoin.run({ patternId, nameId: leftId, otherNameId: rightId, keys });
    run.addJoin.run({ patternId, nameId: rightId, otherNameId: leftId, keys: keys.map(([a, b]) => [b, a]) });
  }
  return patternId;
}

/** Notes that the tables which a successful job named existed at that time. */
export function noteExistence({ db }: Catalog, patternId: number, at: number): void {
  statements(db).noteExistence.run({ patternId, at });
}
