import { and, eq, ne } from "drizzle-orm";
import type { AssetStatus } from "#catalog/model/asset.ts";
import type { Column } from "#catalog/model/facts.ts";
import { type DatasetRef, fullName, type Ref, type TableRef } from "#catalog/model/names.ts";
import type { InventoryRecord, Source } from "#catalog/model/source.ts";
import { isRoutineRecord } from "#catalog/model/source.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { highest } from "#db/queries.ts";
import { assets, records } from "#db/schema/inventory.ts";
import { write, writeInBatches } from "#db/write.ts";
import { assetById, assetByName, columnsOfSchema } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { lastFinishedRun } from "../crawl-runs.ts";
import { noteNewLabels } from "../labels.ts";
import { findAbsences, Listings } from "./absences.ts";
import { followAddress } from "./address.ts";
import { identifyDataset, identifyTable, renameAsset, savePartitionNames, siblingOf } from "./identity.ts";
import { withoutOwnModification } from "./own-modifications.ts";
import {
  contentOf,
  dropSchemaIfUnused,
  findRecord,
  indexFacts,
  liveTableNames,
  type RecordContent,
  type RecordKey,
  renameCandidateFor,
  renameRecord,
  type StoredRecord,
  saveRecord,
  setRecordStatus,
  setRecordVersion,
} from "./records.ts";
import { summariseAsset } from "./summarise.ts";

/** `content` is absent where the source only says that the thing is still there. */
interface Report {
  ref: Ref;
  content?: RecordContent;
}

const BATCH_REPORTS = 3_000;
const BATCH_BYTES = 4_000_000;

/** Stores one crawl of one source. Feed it with `add`, then call `finish`. */
export class InventoryWriter {
  readonly counts = { tables: 0, added: 0, changed: 0, missing: 0, unreachable: 0, held: 0 };

  private readonly listings = new Listings();
  private readonly seen = new Set<number>();
  private readonly datasets = new Map<string, { id: number; ref: DatasetRef }>();
  private readonly possibleRenames: { ref: TableRef; content: RecordContent; former: StoredRecord }[] = [];
  private readonly touchedAssets = new Set<number>();
  private readonly replacedSchemas = new Set<string>();
  private readonly startedAt: number;
  private readonly lastOldRecord: number;
  private noted = { datasetId: 0, paths: new Set<string>() };
  private pending: Report[] = [];
  private pendingBytes = 0;
  private hasAnswered = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly source: string,
    private readonly covers: Source["covers"],
  ) {
    this.startedAt = catalog.now();
    this.lastOldRecord = highest(catalog.db, records.id) ?? 0;
  }

  knownDatasets(): DatasetRef[] {
    return this.catalog.db
      .select({ namespace: assets.namespace, project: assets.project, dataset: assets.dataset })
      .from(records)
      .innerJoin(assets, eq(assets.id, records.datasetId))
      .where(and(eq(records.source, this.source), eq(records.tableName, ""), ne(records.status, "missing")))
      .all();
  }

  knownVersion(ref: TableRef): string | undefined {
    const record = this.stored(ref);
    return record?.status === "present" ? (record.version ?? undefined) : undefined;
  }

  knownTables(dataset: DatasetRef): string[] {
    const datasetId = this.stored(dataset)?.datasetId;
    return datasetId === undefined ? [] : liveTableNames(this.catalog, this.source, datasetId);
  }

  knownColumns(ref: TableRef): Column[] {
    return columnsOfSchema(this.catalog, this.stored(ref)?.schemaHash ?? null);
  }

  async add(record: Exclude<InventoryRecord, { type: "problem" }>): Promise<void> {
    if (record.type === "scope") return this.listings.add(record.scope, record.outcome);
    if (!this.covers(record.ref)) return;
    if (!this.hasAnswered) await followAddress(this.catalog, this.source, record.ref.namespace);
    this.hasAnswered = true;
    if (record.type !== "dataset" && !isRoutineRecord(record)) this.counts.tables++;

    const content =
      record.type === "table"
        ? contentOf(
            withoutOwnModification(this.catalog, record.ref, record.facts),
            record.columns,
            record.version,
            record.partitions,
          )
        : record.type === "dataset"
          ? contentOf(withoutOwnModification(this.catalog, record.ref, record.facts))
          : undefined;
    this.pending.push({ ref: record.ref, content });
    this.pendingBytes += content?.columnsJson.length ?? 0;
    if (this.pending.length >= BATCH_REPORTS || this.pendingBytes >= BATCH_BYTES) await this.flush();
  }

  async flush(): Promise<void> {
    const reports = this.pending;
    this.pending = [];
    this.pendingBytes = 0;
    await this.inBatches(reports, (report) => this.store(report));
  }

  /**
   * Marks what the crawl did not report as missing or unreachable. If over half of the source would go missing, none of
   * it does, unless an administrator has confirmed a loss of up to `confirmedMissing` assets.
   */
  async finish(confirmedMissing = 0): Promise<void> {
    await this.flush();
    await this.inBatches(this.possibleRenames, (rename) => this.settleRename(rename));
    // A table proves that its dataset exists, even if the source did not report the dataset.
    await this.inBatches([...this.datasets.values()], ({ ref }) => this.store({ ref }));

    const { changes, vanished, unreachable, knownBefore } = findAbsences(this.catalog, this.source, {
      seen: this.seen,
      lastOldRecord: this.lastOldRecord,
      statusOf: (ref, isRoutine) => this.statusIfUnreported(ref, isRoutine),
    });
    // The tables that a held crawl added must not make the same loss look small to the next one.
    const heldBefore = lastFinishedRun(this.catalog, this.source)?.held;
    const isHeld = vanished.size > (heldBefore || knownBefore) / 2 && vanished.size > confirmedMissing;
    this.counts[isHeld ? "held" : "missing"] = vanished.size;
    this.counts.unreachable = unreachable.size;

    const allowed = changes.filter(({ status }) => !isHeld || status !== "missing");
    const byAsset = groupBy(allowed.map((change) => [change.assetId, change] as const));
    await this.inBatches([...byAsset], ([assetId, ofAsset]) => {
      for (const { recordId, status } of ofAsset) setRecordStatus(this.catalog, recordId, status);
      this.touchedAssets.add(assetId);
    });
    if (!isHeld)
      await write(this.catalog.db, () => this.listings.store(this.catalog, this.source, this.startedAt));
  }

  private statusIfUnreported(ref: Ref, isRoutine = false): AssetStatus {
    if (!this.covers(ref)) return "out-of-scope";
    return this.listings.wouldHaveListed(ref, isRoutine) ? "missing" : "unreachable";
  }

  private stored(ref: Ref): StoredRecord | undefined {
    const name = fullName({ ...ref, table: undefined });
    const id =
      this.datasets.get(`${ref.namespace} ${name}`)?.id ?? assetByName(this.catalog, ref.namespace, name)?.id;
    return id === undefined
      ? undefined
      : findRecord(this.catalog, { source: this.source, datasetId: id, tableName: ref.table ?? "" });
  }

  private keyOf({ table = "", ...ref }: Ref): RecordKey {
    const name = `${ref.namespace} ${fullName(ref)}`;
    let dataset = this.datasets.get(name);
    if (!dataset) {
      dataset = { id: identifyDataset(this.catalog, ref), ref };
      this.datasets.set(name, dataset);
      const key = { source: this.source, datasetId: dataset.id, tableName: "" };
      if (!findRecord(this.catalog, key)) this.save(key, ref, contentOf({}));
    }
    return { source: this.source, datasetId: dataset.id, tableName: table };
  }

  private store({ ref, content }: Report): void {
    const key = this.keyOf(ref);
    const stored = findRecord(this.catalog, key);
    if (stored && (!content || content.hash === stored.hash)) {
      this.seen.add(stored.id);
      if (content && content.version !== stored.version)
        setRecordVersion(this.catalog, stored.id, content.version);
      if (stored.status === "present") return;
      setRecordStatus(this.catalog, stored.id, "present");
      this.touchedAssets.add(stored.assetId);
    } else if (content) {
      const mayBeRenamed = !stored && content.kind !== "routine" && this.lastOldRecord > 0;
      const former = mayBeRenamed && this.formerRecordOf(key, content);
      if (former) this.possibleRenames.push({ ref: { ...ref, table: key.tableName }, content, former });
      else this.save(key, ref, content, stored);
    }
  }

  private save(key: RecordKey, ref: Ref, content: RecordContent, stored?: StoredRecord): void {
    const { table } = ref;
    const assetId =
      table === undefined
        ? key.datasetId
        : identifyTable(this.catalog, key.datasetId, { ...ref, table }, content.kind);
    const newId = saveRecord(this.catalog, key, assetId, {
      ...content,
      paths: this.unnoted(key.datasetId, content.paths),
    });
    const recordId = stored?.id ?? newId;
    if (stored) noteNewLabels(this.catalog, stored, content.facts.labels);
    if (stored || content.facts.foreignKeys || content.facts.labels)
      indexFacts(this.catalog, recordId, assetId, content.facts);
    if (content.partitions) savePartitionNames(this.catalog, assetId, content.partitions);
    this.seen.add(recordId);
    this.touchedAssets.add(assetId).add(stored?.assetId ?? assetId);
    if (stored?.schemaHash && stored.schemaHash !== content.schemaHash)
      this.replacedSchemas.add(stored.schemaHash);
    if (table !== undefined && content.kind !== "routine") this.counts[stored ? "changed" : "added"]++;
  }

  /** Tables come dataset by dataset, and those of one dataset share many columns' names. */
  private unnoted(datasetId: number, paths: string[]): string[] {
    if (this.noted.datasetId !== datasetId) this.noted = { datasetId, paths: new Set() };
    return paths.filter((path) => !this.noted.paths.has(path) && this.noted.paths.add(path));
  }

  /**
   * A renamed table keeps its id or creation time, and its schema. Only at the end of the crawl is it known whether the
   * old name is gone.
   */
  private formerRecordOf(key: RecordKey, { facts, schemaHash }: RecordContent): StoredRecord | undefined {
    const twin = renameCandidateFor(this.catalog, key, facts);
    const isLikely = twin?.tableName && twin.id <= this.lastOldRecord && twin.schemaHash === schemaHash;
    return isLikely && !this.seen.has(twin.id) ? twin : undefined;
  }

  private settleRename({ ref, content, former }: (typeof this.possibleRenames)[number]): void {
    const { catalog } = this;
    const key = this.keyOf(ref);
    const asset = assetById(catalog, former.assetId);
    const sibling = siblingOf(catalog, key.datasetId, ref, content.kind);
    const isRename =
      asset !== undefined &&
      asset.kind !== "family" &&
      !this.seen.has(former.id) &&
      this.statusIfUnreported({ ...ref, table: former.tableName }) === "missing" &&
      !assetByName(catalog, ref.namespace, fullName(ref)) &&
      (sibling === undefined || sibling.id === asset.id);
    if (isRename) {
      renameAsset(catalog, asset, ref.table, asset.kind);
      renameRecord(catalog, former.id, ref.table);
    }
    this.save(key, ref, content, findRecord(catalog, key));
  }

  private inBatches<T>(items: T[], change: (item: T) => void): Promise<void> {
    return writeInBatches(this.catalog.db, items, change, (batch) => {
      batch();
      this.summarise();
    });
  }

  private summarise(): void {
    for (const id of this.touchedAssets) summariseAsset(this.catalog, id, this.startedAt);
    for (const hash of this.replacedSchemas) dropSchemaIfUnused(this.catalog, hash);
    this.touchedAssets.clear();
    this.replacedSchemas.clear();
  }
}

/** What a source reported stays in the catalog after it leaves the configuration, as out of scope. */
export async function retireOtherSources(catalog: Catalog, configured: string[]): Promise<void> {
  const stored = catalog.db.selectDistinct({ source: records.source }).from(records).all();
  for (const { source } of stored) {
    if (!configured.includes(source)) await new InventoryWriter(catalog, source, () => false).finish();
  }
}
