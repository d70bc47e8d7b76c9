import { and, desc, eq, inArray } from "drizzle-orm";
import { DASHBOARD_TYPES, declaresDashboards } from "#catalog/model/tools/registry.ts";
import { type Catalog, derivedEdgesOf, storedRules } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { addedSources, crawlRuns } from "#db/schema/crawls.ts";
import { declaredNodes } from "#db/schema/declared.ts";

/** Ids of the declared dashboards and of everything upstream of them. */
export function behindDashboards(catalog: Catalog): Set<number> {
  const dashboards = catalog.db
    .select({ id: declaredNodes.assetId })
    .from(declaredNodes)
    .where(inList(declaredNodes.resourceType, DASHBOARD_TYPES))
    .all();
  const reached = new Set<number>();
  let next = dashboards.flatMap(({ id }) => id ?? []);
  while (next.length > 0) {
    for (const id of next) reached.add(id);
    next = [...new Set(derivedEdgesOf(catalog, next, "up").map(({ from }) => from))].filter(
      (id) => !reached.has(id),
    );
  }
  return reached;
}

/**
 * Dashboard sources that were never crawled, or whose last crawl could not name every table that they read. Such a
 * dashboard may depend on any table. A source that only awaits its first upload counts as fully read.
 */
export function sourcesWithUnseenDashboards({ db }: Catalog): string[] {
  const configured = [...(storedRules(db)?.sources ?? []), ...db.select().from(addedSources).all()];
  // A source that is no longer configured counts for as long as its dashboards remain.
  const declaring = db
    .selectDistinct({ name: declaredNodes.source })
    .from(declaredNodes)
    .where(inList(declaredNodes.resourceType, DASHBOARD_TYPES))
    .all();
  const names = [...configured.filter(({ type }) => declaresDashboards(type)), ...declaring].map(
    ({ name }) => name,
  );
  const lastOutcomeOf = (source: string) =>
    db
      .select({ outcome: crawlRuns.outcome })
      .from(crawlRuns)
      .where(
        and(
          eq(crawlRuns.source, source),
          inArray(crawlRuns.outcome, ["complete", "partial", "held", "failed"]),
        ),
      )
      .orderBy(desc(crawlRuns.id))
      .limit(1)
      .get()?.outcome;
  return [...new Set(names)].filter((source) => lastOutcomeOf(source) !== "complete");
}
