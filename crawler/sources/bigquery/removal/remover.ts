import { HeliosError } from "#catalog/model/errors.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import type { Definition, Remover, Snapshot } from "#catalog/model/removal.ts";
import { count, instant, type JsonObject, object, objects, text } from "../../shared/json.ts";
import { BigQueryApi } from "../api/api.ts";
import { asFailure } from "../api/errors.ts";
import { datasetPath, getDataset, getTable, tablePath } from "../api/metadata.ts";
import { tableRefOf } from "../references.ts";
import type { Settings } from "../settings.ts";
import { tableFactsOf } from "../table-facts.ts";
import { prepareArchive } from "./archive.ts";
import { runCopyJob, tableReferenceOf } from "./copy-job.ts";

/** What a restored snapshot loses, or may lose. */
const SETTINGS = ["description", "friendlyName", "labels", "resourceTags"];
const SETTINGS_OF: Record<string, string[]> = {
  TABLE: [...SETTINGS, "schema", "timePartitioning", "requirePartitionFilter"],
  VIEW: [...SETTINGS, "schema"],
};
/** Fields of a resource that describe its state, and that BigQuery sets itself. */
const STATE =
  /^(id|etag|kind|selfLink|type|location|creationTime|lastModifiedTime|expirationTime|materializedViewStatus|num[A-Z].*)$/;

const fieldsOf = (resource: JsonObject, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(resource).filter(([name]) => wanted(name)));

function unlessNotFound(error: unknown): undefined {
  if (asFailure(error).kind !== "not-found") throw error;
}

export async function openRemover(settings: Settings): Promise<Remover> {
  return new BigQueryRemover(await BigQueryApi.connect(settings));
}

class BigQueryRemover implements Remover {
  private readonly archives = new Map<string, Promise<void>>();

  constructor(private readonly api: BigQueryApi) {}

  async inspect(ref: TableRef) {
    const table = await this.find(ref);
    if (!table) return undefined;
    const policy = await this.callIam(ref, "getIamPolicy", { options: { requestedPolicyVersion: 3 } });
    return { facts: tableFactsOf(table), definition: { table, policy } };
  }

  async backUp(
    ref: TableRef,
    definition: Definition,
    { ref: to, location, expiresAt }: Snapshot,
  ): Promise<void> {
    const table = object(definition.table);
    const archive = fullName({ ...to, table: undefined });
    if (!this.archives.has(archive)) this.archives.set(archive, prepareArchive(this.api, to, location));
    await this.archives.get(archive);

    // A snapshot is copied, since only a table can be snapshotted.
    const operationType = table.type === "SNAPSHOT" ? "COPY" : "SNAPSHOT";
    if (!(await this.find(to)))
      await runCopyJob(this.api, { operationType, from: ref, to, location, expiresAt });

    const snapshot = await getTable(this.api, to);
    const flaw = flawOf(snapshot, table);
    if (flaw) throw new HeliosError("conflict", `The snapshot ${fullName(to)} ${flaw}.`);
    if (instant(snapshot.expirationTime) !== expiresAt)
      await this.patch(to, { expirationTime: String(expiresAt) });
  }

  async drop(ref: TableRef, definition: Definition): Promise<void> {
    const [now, then] = [await this.find(ref), object(definition.table)];
    if (!now) return;
    if (
      now.streamingBuffer ||
      ["creationTime", "lastModifiedTime", "numRows"].some((name) => now[name] !== then[name])
    ) {
      throw new HeliosError("conflict", `${fullName(ref)} changed after it was backed up.`);
    }
    await this.api
      .call({ method: "tables.delete", verb: "DELETE", path: tablePath(ref) })
      .catch(unlessNotFound);
  }

  async restore(
    ref: TableRef,
    definition: Definition | undefined,
    snapshot: TableRef | undefined,
  ): Promise<void> {
    const table = object(definition?.table);
    if (!(await this.find(ref)))
      await (snapshot ? this.copyBack(snapshot, ref, table) : this.create(ref, table));

    // Left alone, the dataset's default expiration would apply anew, and one in the past would delete it at once.
    const expiresAt = instant(table.expirationTime) ?? 0;
    await this.patch(ref, {
      ...fieldsOf(table, (name) => (SETTINGS_OF[text(table.type) ?? ""] ?? SETTINGS).includes(name)),
      expirationTime: expiresAt > Date.now() ? String(expiresAt) : null,
    });
    const { bindings, version } = object(definition?.policy);
    if (objects(bindings).length > 0)
      await this.callIam(ref, "setIamPolicy", { policy: { bindings, version } });
  }

  close(): void {
    this.api.close();
  }

  private async copyBack(from: TableRef, to: TableRef, table: JsonObject): Promise<void> {
    const location = text(table.location) ?? text((await getDataset(this.api, to)).location);
    await runCopyJob(this.api, {
      operationType: table.type === "SNAPSHOT" ? "COPY" : "RESTORE",
      from,
      to,
      location,
    });
  }

  private create(ref: TableRef, table: JsonObject) {
    // A view's schema follows from its SQL; the descriptions in it go back on afterwards.
    const isDerived = (name: string) => name === "schema" && table.type !== "EXTERNAL";
    const body = {
      ...fieldsOf(table, (name) => !STATE.test(name) && !isDerived(name)),
      tableReference: tableReferenceOf(ref),
    };
    return this.api.call({
      method: "tables.insert",
      verb: "POST",
      path: [...datasetPath(ref), "tables"],
      body,
    });
  }

  private find(ref: TableRef): Promise<JsonObject | undefined> {
    return getTable(this.api, ref).catch(unlessNotFound);
  }

  private patch(ref: TableRef, body: JsonObject) {
    return this.api.call({ method: "tables.patch", verb: "PATCH", path: tablePath(ref), body });
  }

  private callIam(ref: TableRef, action: string, body: JsonObject) {
    return this.api.call({
      method: `tables.${action}`,
      verb: "POST",
      path: tablePath({ ...ref, table: `${ref.table}:${action}` }),
      body,
    });
  }
}

function flawOf(snapshot: JsonObject, table: JsonObject): string | undefined {
  if (snapshot.type !== "SNAPSHOT") return "is not a snapshot";
  const [rows, expected] = [count(snapshot.numRows), count(table.numRows)];
  if (rows === undefined || rows !== expected)
    return `has ${rows ?? "no count of"} rows, and the table ${expected ?? "gave none"}`;
  if (table.type === "SNAPSHOT") return undefined;

  const { baseTableReference, snapshotTime } = object(snapshot.snapshotDefinition);
  const [base, own] = [tableRefOf(baseTableReference), tableRefOf(table.tableReference)];
  if (!base || !own || fullName(base) !== fullName(own)) return "is of another table";
  if ((instant(snapshotTime) ?? 0) < (instant(table.lastModifiedTime) ?? 0))
    return "is older than the table's last change";
  return undefined;
}
