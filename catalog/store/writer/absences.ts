import { and, eq, gt, ne, not } from "drizzle-orm";
import type { AssetStatus } from "#catalog/model/asset.ts";
import type { Ref } from "#catalog/model/names.ts";
import type { SourceScope } from "#catalog/model/source.ts";
import { unindexed } from "#db/queries.ts";
import { listings } from "#db/schema/declared.ts";
import { assets, records } from "#db/schema/inventory.ts";
import type { Catalog } from "../catalog.ts";

const ROUTINES = "routines of ";

/** What a crawl said about how completely it listed each part of its source. */
export class Listings {
  constructor(private readonly outcomes = new Map<string, "complete" | "failed">()) {}

  /** What each source's last finished crawl listed. */
  static stored({ db }: Catalog) {
    return db
      .select()
      .from(listings)
      .all()
      .map(({ outcomes, ...row }) => ({ ...row, listings: new Listings(new Map(outcomes)) }));
  }

  /** Call inside a transaction. */
  store({ db }: Catalog, source: string, listedAt: number): void {
    db.delete(listings).where(eq(listings.source, source)).run();
    if (this.outcomes.size === 0) return;
    db.insert(listings)
      .values({ source, listedAt, outcomes: [...this.outcomes] })
      .run();
  }

  add({ project, dataset, table, routines }: SourceScope, outcome: "complete" | "failed"): void {
    const key =
      (routines ? ROUTINES : "") +
      JSON.stringify([project, dataset, table].filter((part) => part !== undefined));
    if (this.outcomes.get(key) !== "failed") this.outcomes.set(key, outcome);
  }

  /** Whether the narrowest scope around `ref` was listed completely. */
  wouldHaveListed({ project, dataset, table }: Ref, isRoutine = false): boolean {
    const lacksRoutines = (scope: string[]) =>
      this.outcomes.get(ROUTINES + JSON.stringify(scope)) === "failed";
    if (isRoutine && [[], [project, dataset]].some(lacksRoutines)) return false;
    for (let depth = table === undefined ? 2 : 3; depth >= 0; depth--) {
      const outcome = this.outcomes.get(JSON.stringify([project, dataset, table].slice(0, depth)));
      if (outcome) return outcome === "complete";
    }
    return false;
  }
}

interface Absence {
  recordId: number;
  assetId: number;
  status: AssetStatus;
}

interface Absences {
  /** Records that the crawl did not report, and whose status must therefore change. */
  changes: Absence[];
  /** Tables, views and families of which nothing is left. */
  vanished: Set<number>;
  unreachable: Set<number>;
  /** How many tables, views and families the source had in scope before this crawl. */
  knownBefore: number;
}

const PAGE = 5_000;

/** Records that are missing already stay so: a failed listing is no evidence that they are back. */
export function findAbsences(
  catalog: Catalog,
  source: string,
  crawl: { seen: Set<number>; lastOldRecord: number; statusOf(ref: Ref, isRoutine: boolean): AssetStatus },
): Absences {
  const found: Absences = { changes: [], vanished: new Set(), unreachable: new Set(), knownBefore: 0 };
  const known = new Set<number>();
  const surviving = new Set<number>();

  for (const { recordId, assetId, tableName, kind, status: before, ...dataset } of liveRecords(
    catalog,
    source,
  )) {
    const isTable = tableName !== "";
    const ref = isTable ? { ...dataset, table: tableName } : dataset;
    const status = crawl.seen.has(recordId) ? before : crawl.statusOf(ref, kind === "routine");
    if (status !== before) found.changes.push({ recordId, assetId, status });
    if (!isTable || kind === "routine" || status === "out-of-scope") continue;
    if (recordId <= crawl.lastOldRecord) known.add(assetId);
    (status === "missing" ? found.vanished : surviving).add(assetId);
    if (status === "unreachable") found.unreachable.add(assetId);
  }
  for (const assetId of surviving) found.vanished.delete(assetId);
  return { ...found, knownBefore: known.size };
}

function* liveRecords({ db }: Catalog, source: string) {
  for (let after = 0; ; ) {
    const page = db
      .select({
        recordId: records.id,
        assetId: records.assetId,
        tableName: records.tableName,
        kind: records.kind,
        status: records.status,
        namespace: assets.namespace,
        project: assets.project,
        dataset: assets.dataset,
      })
      .from(records)
      .innerJoin(assets, eq(assets.id, records.datasetId))
      .where(
        and(
          gt(records.id, after),
          eq(unindexed(records.source), source),
          ne(records.status, "missing"),
          not(records.isDeclaration),
        ),
      )
      .orderBy(records.id)
      .limit(PAGE)
      .all();
    yield* page;
    const last = page.at(-1);
    if (!last) return;
    after = last.recordId;
  }
}
