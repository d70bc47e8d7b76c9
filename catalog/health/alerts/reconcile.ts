import { and, desc, eq, isNull } from "drizzle-orm";
import type { Signal } from "#catalog/model/signals.ts";
import type { Catalog } from "#catalog/store";
import { matchesAny } from "#catalog/util/patterns.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { keyedBy, param, params, preparedFor } from "#db/queries.ts";
import { alerts } from "#db/schema/health.ts";
import { assets } from "#db/schema/inventory.ts";
import { writeInBatches } from "#db/write.ts";
import { alertNameOf, type HealthFinding } from "../checks/finding.ts";
import { encodePlaces } from "./places.ts";

const WORDS = ["severity", "node", "places", "title", "detail", "failure"] as const;

/** These signals come from crawls, so an alert on a table that could not be read is neither opened nor resolved. */
const FROM_CRAWLS: Signal[] = ["freshness", "volume"];

const statements = preparedFor((db) => ({
  latest: db
    .select()
    .from(alerts)
    .where(keyedBy(alerts, "signal", "key"))
    .orderBy(desc(alerts.id)),
  open: db
    .select({ id: alerts.id, key: alerts.key, status: assets.status })
    .from(alerts)
    .leftJoin(assets, eq(assets.id, alerts.node))
    .where(and(isNull(alerts.resolvedAt), eq(alerts.signal, param("signal")))),
  create: db.insert(alerts).values({ ...params("signal", "key", "since", ...WORDS), told: "nothing" }),
  update: db
    .update(alerts)
    .set({ ...Object.fromEntries(WORDS.map((name) => [name, param(name)])), resolvedAt: null })
    .where(keyedBy(alerts, "id")),
  resolve: db.$prepare<[at: number, id: number]>(
    "update alerts set resolved_at = ? where id = ? and resolved_at is null",
  ),
}));

/** An alert that was resolved after this time and comes back is reopened, so that nobody is notified twice. */
export const reopenCutoff = (catalog: Catalog): number =>
  catalog.now() - catalog.settings.health.settleMinutes * MINUTE;

/** Opens and resolves alerts so that the signal's open ones match `findings`. */
export async function reconcile(catalog: Catalog, signal: Signal, findings: HealthFinding[]): Promise<void> {
  const { db } = catalog;
  const isIgnored = matchesAny(catalog.settings.health.ignore);
  const kept = new Set<string>();
  await writeInBatches(db, findings, (finding) => {
    const { subject } = finding;
    if (
      subject &&
      (isIgnored(alertNameOf(subject)) || isIgnored(`${subject.project}.${alertNameOf(subject)}`))
    )
      return;
    kept.add(finding.key);
    raise(catalog, signal, finding);
  });

  const over = statements(db)
    .open.all({ signal })
    .filter(
      ({ key, status }) => !kept.has(key) && !(status === "unreachable" && FROM_CRAWLS.includes(signal)),
    );
  await writeInBatches(db, over, ({ id }) => statements(db).resolve.run(catalog.now(), id));
}

function raise(catalog: Catalog, signal: Signal, finding: HealthFinding): void {
  const { latest, create, update } = statements(catalog.db);
  const row = {
    ...finding,
    signal,
    node: finding.subject?.node ?? null,
    places: encodePlaces(finding),
    failure: finding.failure ?? null,
  };
  const known = latest.get(row);
  const isOpen = known?.resolvedAt === null;
  if (!known || (known.resolvedAt !== null && known.resolvedAt <= reopenCutoff(catalog))) create.run(row);
  else if (!isOpen || WORDS.some((name) => known[name] !== row[name])) update.run({ ...row, id: known.id });
}
