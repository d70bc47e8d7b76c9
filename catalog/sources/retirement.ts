// A source that leaves the configuration keeps what only it reports, until an administrator confirms the loss.
import { and, count, eq, inArray, ne, not, type SQL } from "drizzle-orm";
import { except } from "drizzle-orm/sqlite-core";
import { newMeter } from "#catalog/model/crawl.ts";
import {
  type Catalog,
  type CrawlRun,
  type HeldSource,
  retireOtherSources,
  withdrawOtherDeclarations,
} from "#catalog/store";
import { stopObservingOthers } from "#catalog/usage";
import { countOf } from "#catalog/util/format.ts";
import { inList } from "#db/queries.ts";
import { declaredNodes } from "#db/schema/declared.ts";
import { records } from "#db/schema/inventory.ts";
import { usageSources } from "#db/schema/usage.ts";

const isLive = inArray(records.status, ["present", "unreachable"]);

/** The sources from which the catalog shows something, whether or not they are configured. */
export function reportingSources({ db }: Catalog): string[] {
  const hasLive = ({ source }: { source: string }) =>
    db
      .select({ id: records.id })
      .from(records)
      .where(and(eq(records.source, source), isLive))
      .get();
  const rows = [
    ...db.selectDistinct({ source: records.source }).from(records).all().filter(hasLive),
    ...db.selectDistinct({ source: declaredNodes.source }).from(declaredNodes).all(),
    ...db.select({ source: usageSources.source }).from(usageSources).all(),
  ];
  return [...new Set(rows.map(({ source }) => source))];
}

/**
 * What only `name` reports, and none of `others`. For a renamed source that is nothing, once it has been crawled under
 * its new name.
 */
export function lossWithout({ db }: Catalog, name: string, others: string[]): HeldSource {
  const tables = (...conditions: SQL[]) =>
    db
      .select({ id: records.assetId })
      .from(records)
      .where(and(ne(records.tableName, ""), not(records.isDeclaration), ...conditions));
  const declarations = (sources: string[]) =>
    db.select({ key: declaredNodes.key }).from(declaredNodes).where(inList(declaredNodes.source, sources));
  const projects = (sources: string[]) =>
    db
      .select()
      .from(usageSources)
      .where(inList(usageSources.source, sources))
      .all()
      .flatMap((row) => row.projects);

  const lostTables = except(
    tables(eq(records.source, name), isLive),
    tables(inList(records.source, others), ne(records.status, "out-of-scope")),
  );
  const lostDeclarations = except(declarations([name]), declarations(others));
  const observed = new Set(projects(others));
  const losses = Object.entries({
    asset: db.select({ count: count() }).from(lostTables.as("lost")).get()?.count ?? 0,
    declaration: db.select({ count: count() }).from(lostDeclarations.as("lost")).get()?.count ?? 0,
    "job log": projects([name]).filter((project) => !observed.has(project)).length,
  }).filter(([, lost]) => lost > 0);
  return {
    name,
    held: losses.reduce((sum, [, lost]) => sum + lost, 0),
    loss: new Intl.ListFormat("en").format(losses.map(([noun, lost]) => countOf(lost, noun))),
  };
}

/** Its assets become out of scope, its declarations are withdrawn, and its job logs are no longer expected. */
export async function retireSource(catalog: Catalog, name: string): Promise<void> {
  const others = reportingSources(catalog).filter((source) => source !== name);
  await retireOtherSources(catalog, others);
  await withdrawOtherDeclarations(catalog, others);
  await stopObservingOthers(catalog, others);
}

/** The run that a crawl reports for a held source. Nothing was read, so it is not stored in the history. */
export function heldRun(catalog: Catalog, { name, held, loss }: HeldSource): CrawlRun {
  const message = `It is not in the configuration, and it alone reports ${loss}. Nothing was retired.`;
  const counts = { tables: 0, added: 0, changed: 0, missing: 0, unreachable: 0, held };
  return {
    ...{ id: 0, source: name, trigger: "removal", fullSweep: false, outcome: "held", activity: null },
    ...{ startedAt: catalog.now(), endedAt: catalog.now(), ...counts, ...newMeter() },
    ...{ problemCount: 1, problems: [{ subject: name, message }] },
  };
}
