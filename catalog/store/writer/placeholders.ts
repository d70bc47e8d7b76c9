// A declared table gets a placeholder record, so that it has an identity and a page before any crawl finds it.
import { and, eq } from "drizzle-orm";
import type { AssetKind } from "#catalog/model/asset.ts";
import type { Column, Facts } from "#catalog/model/facts.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { records } from "#db/schema/inventory.ts";
import { writeInBatches } from "#db/write.ts";
import { assetByName } from "../assets.ts";
import type { Catalog } from "../catalog.ts";
import { assetsNamed, isWildcard, storedSpelling } from "../edges/name-matching.ts";
import { createAsset, familyNamed, identifyDataset, identifyTable } from "./identity.ts";
import {
  contentOf,
  dropSchemaIfUnused,
  findRecord,
  type RecordContent,
  type RecordKey,
  saveRecord,
  setRecordStatus,
} from "./records.ts";
import { summariseAsset } from "./summarise.ts";

export interface Placeholder {
  ref: TableRef;
  kind: AssetKind;
  facts: Facts;
  columns: Column[];
}

/** Stores one reading of one source's declared tables. Call `store` inside a transaction. */
export class Placeholders {
  private readonly seen = new Set<number>();
  private readonly datasetIds = new Map<string, number>();
  private readonly startedAt: number;

  constructor(
    private readonly catalog: Catalog,
    private readonly source: string,
  ) {
    this.startedAt = catalog.now();
  }

  /** Returns the id of the asset that it stands for. */
  store({ ref: spelled, kind, facts, columns }: Placeholder): number {
    const ref = kind === "dashboard" ? spelled : storedSpelling(this.catalog, spelled);
    const datasetId = this.storeDataset(ref);
    const assetId =
      isWildcard(ref) && kind !== "dashboard"
        ? this.identifyWildcard(datasetId, ref)
        : identifyTable(this.catalog, datasetId, ref, kind);
    this.save({ datasetId, tableName: ref.table }, assetId, { ...contentOf(facts, columns), kind });
    return assetId;
  }

  /** What is no longer declared leaves the lists and keeps its page, unless a crawl knows it. */
  async retireUnseen(): Promise<void> {
    const { db } = this.catalog;
    const unseen = db
      .select({ id: records.id, assetId: records.assetId })
      .from(records)
      .where(and(eq(records.source, this.source), eq(records.status, "declared")))
      .all()
      .filter(({ id }) => !this.seen.has(id));
    await writeInBatches(db, unseen, ({ id, assetId }) => {
      setRecordStatus(this.catalog, id, "out-of-scope");
      summariseAsset(this.catalog, assetId, Number.POSITIVE_INFINITY);
    });
  }

  private storeDataset({ table, ...ref }: TableRef): number {
    const name = `${ref.namespace} ${fullName(ref)}`;
    const known = this.datasetIds.get(name);
    if (known !== undefined) return known;
    const datasetId = identifyDataset(this.catalog, ref);
    this.datasetIds.set(name, datasetId);
    this.save({ datasetId, tableName: "" }, datasetId, contentOf({}));
    return datasetId;
  }

  /** `events_*`, `events_2026*` and `events*` all mean the family `events_*`, where that is all they match. */
  private identifyWildcard(datasetId: number, ref: TableRef): number {
    const { catalog } = this;
    const families = assetsNamed(catalog, ref).filter(
      ({ kind, status }) => kind === "family" && status !== "declared" && status !== "out-of-scope",
    );
    const family = { ...ref, table: ref.table.replace(/(?<!\d)(?:1[7-9]|20)\d{0,6}\*$/, "*") };
    const found =
      families.find(({ shortName }) => shortName === family.table) ??
      (families.length === 1 ? families[0] : undefined) ??
      familyNamed(catalog, datasetId, family.table) ??
      assetByName(catalog, ref.namespace, fullName(family));
    return found?.id ?? createAsset(catalog, family, "family", datasetId);
  }

  private save(place: Omit<RecordKey, "source">, assetId: number, content: RecordContent): void {
    const { catalog } = this;
    const key = { ...place, source: this.source };
    const stored = findRecord(catalog, key);
    if (stored) this.seen.add(stored.id);
    const isSame =
      stored?.hash === content.hash && stored.kind === content.kind && stored.assetId === assetId;
    if (isSame && stored.status === "declared") return;

    const newId = saveRecord(catalog, key, assetId, content, "declared");
    this.seen.add(stored?.id ?? newId);
    summariseAsset(catalog, assetId, this.startedAt);
    if (stored?.schemaHash) dropSchemaIfUnused(catalog, stored.schemaHash);
    if (stored && stored.assetId !== assetId) {
      // The asset that the placeholder used to belong to keeps a record, without which it would stay listed.
      const left = { ...key, tableName: `${key.tableName} (${stored.assetId})` };
      saveRecord(catalog, left, stored.assetId, { ...contentOf({}), kind: stored.kind }, "declared");
    }
  }
}
