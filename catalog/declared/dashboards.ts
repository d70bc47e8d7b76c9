import { and, desc, eq, inArray } from "drizzle-orm";
import { DASHBOARD_TYPES, declaresDashboards } from "#catalog/model/tools/registry.ts";
import { type Catalog, derivedEdgesOf, storedRules } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { addedSources, crawlRuns } from "#db/schema/crawls.ts";
import { declaredNodes } from "#db/schema/declared.ts";

/** Ids of the declared dashboards and of everything that they stand on, however far upstream. */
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
 * The sources of dashboards that were never crawled, or whose last crawl did not name all that those stand on,
 * which may be any table. A source that only awaits its first upload has nothing unread: its crawl is complete.
 */
export function sourcesWithUnseenDashboards({ db }: Catalog): string[] {
  const configured = [...(storedRules(db)?.sources ?? []), ...db.select().from(addedSources).all()];
  // One that has left the configuration counts for as long as its dashboards do.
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
