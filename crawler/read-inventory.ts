import type { Declaration, DeclaredRecord } from "#catalog/model/declared.ts";
import type { HealthRecord } from "#catalog/model/health.ts";
import { isBackup } from "#catalog/model/removal.ts";
import type { Source, SourceRecord } from "#catalog/model/source.ts";
import { buildIndexAhead } from "#catalog/search";
import { uploadFolderOf } from "#catalog/sources";
import { type Catalog, InventoryWriter, storeDeclarations, storeResults } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { wellFormed } from "#catalog/util/text.ts";
import type { RunLog } from "./run-log.ts";

type ToolRecord = DeclaredRecord | HealthRecord;

const TYPES: ToolRecord["type"][] = ["declaration", "all-declared", "test-result", "run", "freshness-result"];

const isToolRecord = (record: SourceRecord): record is ToolRecord =>
  TYPES.some((type) => type === record.type);

/** Holds a tool's declarations and results until all are read, so that a failure on the way changes nothing. */
class ToolReports {
  private readonly declarations: Declaration[] = [];
  private readonly results: HealthRecord[] = [];
  private isAll = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly source: string,
  ) {}

  add(record: ToolRecord): void {
    if (record.type === "declaration") this.declarations.push(record);
    else if (record.type === "all-declared") this.isAll = true;
    else this.results.push(record);
  }

  /** Returns the run's counts, if anything was declared. */
  async store(confirmedMissing?: number) {
    const { catalog, source, declarations, isAll } = this;
    const counts =
      isAll || declarations.length > 0
        ? await storeDeclarations(catalog, source, declarations, { isAll, confirmedMissing })
        : undefined;
    if (!counts?.held) await storeResults(catalog, source, this.results);
    return counts ?? {};
  }
}

/** A crawl over an API mostly waits. It indexes meanwhile, in steps too short to bunch its requests. */
const RECORDS_BETWEEN_INDEXING = 20;

/** Streams a source's datasets and tables into the catalog, and then stores what a tool declares and reports. */
export async function readInventory(
  catalog: Catalog,
  source: Source,
  log: RunLog,
  { signal, confirmedMissing }: { signal: AbortSignal; confirmedMissing?: number },
): Promise<void> {
  const writer = new InventoryWriter(catalog, log.run.source, (ref) => source.covers(ref) && !isBackup(ref));
  const reports = new ToolReports(catalog, log.run.source);
  let declaredCounts = {};
  let recordCount = 0;
  await log.update({ activity: "Reading" });
  try {
    const records = source.inventory({
      fullSweep: log.run.fullSweep,
      knownDatasets: () => writer.knownDatasets(),
      knownVersion: (ref) => writer.knownVersion(ref),
      knownTables: (ref) => writer.knownTables(ref),
      knownColumns: (ref) => writer.knownColumns(ref),
      uploadFolder: uploadFolderOf(catalog.dataFolder, log.run.source),
      meter: log.run,
      signal,
    });
    for await (const reported of records) {
      signal.throwIfAborted();
      const record = wellFormed(reported);
      if (record.type === "problem") log.addProblem(record.problem);
      else if (isToolRecord(record)) reports.add(record);
      else await writer.add(record);
      if (log.run.apiCalls > 0 && ++recordCount % RECORDS_BETWEEN_INDEXING === 0)
        await buildIndexAhead(catalog);
      if (!log.isDue) continue;
      await writer.flush();
      const { tables } = writer.counts;
      await log.update({
        ...writer.counts,
        activity: tables > 0 ? `Reading: ${countOf(tables, "table")}` : "Reading",
      });
    }
    signal.throwIfAborted();
    await writer.finish(confirmedMissing);
    declaredCounts = await reports.store(confirmedMissing);
  } finally {
    // Store what was read before a failure, since it is still true. Nothing unread is marked missing.
    await writer.flush();
    await log.update({ ...writer.counts, ...declaredCounts });
  }
}
