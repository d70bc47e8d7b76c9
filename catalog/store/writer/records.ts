import { hash as digest } from "node:crypto";
import { and, eq, getTableColumns, ne, notExists, type SQL, sql } from "drizzle-orm";
import type { AssetKind, AssetStatus } from "#catalog/model/asset.ts";
import type { Column, Facts } from "#catalog/model/facts.ts";
import { keyedBy, param, params, preparedFor, unindexed } from "#db/queries.ts";
import { foreignKeyTargets, recordLabels, records, schemas } from "#db/schema/inventory.ts";
import type { Catalog } from "../catalog.ts";
import { noteColumnNames } from "../identifiers.ts";

export interface RecordKey {
  source: string;
  datasetId: number;
  tableName: string;
}

/** What a source reported, serialised and hashed before the write lock is taken. */
export interface RecordContent {
  kind: AssetKind;
  facts: Facts;
  hash: string;
  version: string | null;
  schemaHash: string | null;
  columnsJson: string;
  columnCount: number;
  /** Those of its columns that may be new to its dataset. */
  paths: string[];
  partitions?: string[];
}

const hashOf = (text: string) => digest("sha1", text, "base64url");

export function contentOf(
  facts: Facts,
  columns: Column[] = [],
  version?: string,
  partitions?: string[],
): RecordContent {
  const columnsJson = JSON.stringify(columns);
  const schemaHash = columns.length > 0 ? hashOf(columnsJson) : null;
  return {
    kind: facts.kind ?? "dataset",
    facts,
    hash: hashOf(`${schemaHash}${JSON.stringify(facts)}${partitions ?? ""}`),
    version: version ?? null,
    schemaHash,
    columnsJson,
    columnCount: columns.length,
    paths: columns.map(({ path }) => path),
    partitions,
  };
}

const KEY = ["source", "datasetId", "tableName"] as const;
const VALUES = [
  "assetId",
  "isDeclaration",
  "kind",
  "status",
  "hash",
  "version",
  "schemaHash",
  "columnCount",
  "createdAt",
  "nativeId",
  "modifiedAt",
  "rowCount",
  "sizeBytes",
  "facts",
] as const;

const { facts, ...withoutFacts } = getTableColumns(records);
export type StoredRecord = Omit<typeof records.$inferSelect, "facts">;

const statements = preparedFor((db) => {
  const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const setById = (field: "status" | "version") =>
    db
      .update(records)
      .set({ [field]: param(field) })
      .where(keyedBy(records, "id"));
  const matching = (...conditions: (SQL | undefined)[]) =>
    db
      .select(withoutFacts)
      .from(records)
      .where(and(...conditions));
  const sharing = (mark: "createdAt" | "nativeId") =>
    matching(
      eq(records.datasetId, param("datasetId")),
      eq(records[mark], param(mark)),
      eq(unindexed(records.source), param("source")),
    ).limit(2);
  return {
    find: matching(keyedBy(records, ...KEY)),
    createdAt: sharing("createdAt"),
    nativeId: sharing("nativeId"),
    save: db
      .insert(records)
      .values(params(...KEY, ...VALUES))
      .onConflictDoUpdate({
        target: KEY.map((name) => records[name]),
        set: Object.fromEntries(VALUES.map((name) => [name, sql.raw(`excluded.${snakeCase(name)}`)])),
      }),
    setStatus: setById("status"),
    setVersion: setById("version"),
    dropTargets: db.delete(foreignKeyTargets).where(keyedBy(foreignKeyTargets, "recordId")),
    addTarget: db
      .insert(foreignKeyTargets)
      .values(params("recordId", "target", "assetId"))
      .onConflictDoNothing(),
    dropLabels: db.delete(recordLabels).where(keyedBy(recordLabels, "recordId")),
    addLabel: db.insert(recordLabels).values(params("recordId", "key", "value")),
    addSchema: db.$prepare("insert or ignore into schemas (hash, columns) values (?, ?)"),
    dropSchema: db.delete(schemas).where(
      and(
        eq(schemas.hash, param("hash")),
        notExists(
          db
            .select({ id: records.id })
            .from(records)
            .where(eq(records.schemaHash, param("hash"))),
        ),
      ),
    ),
  };
});

export function findRecord({ db }: Catalog, key: RecordKey): StoredRecord | undefined {
  return statements(db).find.get({ ...key });
}

export function liveTableNames({ db }: Catalog, source: string, datasetId: number): string[] {
  return db
    .select({ name: records.tableName })
    .from(records)
    .where(and(eq(records.source, source), eq(records.datasetId, datasetId), ne(records.status, "missing")))
    .all()
    .flatMap(({ name }) => name || []);
}

/** The dataset's only table with this server id or, without one, with exactly this creation time. */
export function renameCandidateFor({ db }: Catalog, key: RecordKey, { nativeId, createdAt }: Facts) {
  if ((nativeId ?? createdAt) === undefined) return undefined;
  const found = statements(db)[nativeId ? "nativeId" : "createdAt"].all({ ...key, nativeId, createdAt });
  return found.length === 1 ? found[0] : undefined;
}

/** Indexes the facts by which a record is looked up: its foreign keys and its labels. */
export function indexFacts(
  { db }: Catalog,
  recordId: number,
  assetId: number,
  { foreignKeys = [], labels = {} }: Facts,
): void {
  const { dropTargets, addTarget, dropLabels, addLabel } = statements(db);
  dropTargets.run({ recordId });
  for (const { table } of foreignKeys) addTarget.run({ recordId, assetId, target: table });
  dropLabels.run({ recordId });
  for (const [key, value] of Object.entries(labels)) addLabel.run({ recordId, key, value });
}

/** Returns the id of the record if it is new. */
export function saveRecord(
  catalog: Catalog,
  key: RecordKey,
  assetId: number,
  content: RecordContent,
  status: "present" | "declared" = "present",
): number {
  const { save, addSchema } = statements(catalog.db);
  const {
    createdAt = null,
    nativeId = null,
    modifiedAt = null,
    rowCount = null,
    sizeBytes = null,
  } = content.facts;
  if (content.schemaHash) addSchema.run(content.schemaHash, content.columnsJson);
  noteColumnNames(catalog, key.datasetId, content.paths);
  const row = { ...key, ...content, assetId, status, createdAt, nativeId, modifiedAt, rowCount, sizeBytes };
  return Number(save.run({ ...row, isDeclaration: status === "declared" }).lastInsertRowid);
}

export function setRecordStatus({ db }: Catalog, id: number, status: AssetStatus): void {
  statements(db).setStatus.run({ id, status });
}

export function setRecordVersion({ db }: Catalog, id: number, version: string | null): void {
  statements(db).setVersion.run({ id, version });
}

export function renameRecord({ db }: Catalog, id: number, tableName: string): void {
  db.update(records).set({ tableName }).where(eq(records.id, id)).run();
}

export function dropSchemaIfUnused({ db }: Catalog, hash: string): void {
  statements(db).dropSchema.run({ hash });
}
