import { isDeepStrictEqual } from "node:util";
import { type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import { quoteString } from "#catalog/model/quoting.ts";
import { type Remover, type Snapshot, type TableDefinition, trialRefFor } from "#catalog/model/removal.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { someOf } from "#catalog/util/format.ts";
import { HOUR } from "#catalog/util/time.ts";
import { instant, type JsonObject, object, objects, text, texts } from "../../shared/json.ts";
import { BigQueryApi } from "../api/api.ts";
import { asFailure } from "../api/errors.ts";
import { datasetPath, getDataset, getTable, tablePath } from "../api/metadata.ts";
import { pagesOf } from "../api/paging.ts";
import { queryRows, timestamp } from "../api/query.ts";
import { tableFactsOf } from "../facts.ts";
import { nameOf, tableReferenceOf, tableRefOf } from "../references.ts";
import { billingProjectOf, type Settings } from "../settings.ts";
import { authorize, authorizes, prepareArchive } from "./datasets.ts";
import {
  bindingsOf,
  creationOf,
  encryptionKeyOf,
  expiryOf,
  grantsOf,
  rowsThatDiffer,
  type SavedTable,
  settingsPatch,
  settingsThatDiffer,
} from "./definition.ts";
import { definitionsOf, savedStatements } from "./script-backup.ts";
import { cloneStatement, KEEP_PARTITIONS, restoreVerbOf, runStatement, schemaView } from "./statements.ts";

/** The settings that restrict who sees rows. A copy must have them from the moment it is created. */
const PROTECTIONS = /^(encryptionConfiguration|rowAccessPolicies)\.|\.(policyTags|dataPolic|dataGovernance)/;

type Unlisted = Required<Pick<SavedTable, "indexes" | "options">>;

function unlessNotFound(error: unknown): undefined {
  if (asFailure(error).kind !== "not-found") throw error;
}

const placeOf = ({ project }: TableRef, table: JsonObject) => ({ project, location: text(table.location) });

/** Conditions on tags may deny access, so each copy has them from the start. */
function tagsOption(table: JsonObject): string[] {
  const pairs = Object.entries(object(table.resourceTags)).map(
    (pair) => `(${pair.map((part) => quoteString(String(part))).join(", ")})`,
  );
  return pairs.length > 0 ? [`tags = [${pairs.join(", ")}]`] : [];
}

function once<Value>(known: Map<string, Value>, ref: TableRef, make: (dataset: DatasetRef) => Value): Value {
  const { table, ...dataset } = ref;
  const value = known.get(fullName(dataset)) ?? make(dataset);
  known.set(fullName(dataset), value);
  return value;
}

export async function openRemover(settings: Settings): Promise<Remover> {
  return new BigQueryRemover(await BigQueryApi.connect(settings));
}

class BigQueryRemover implements Remover {
  private readonly archives = new Map<string, Promise<void>>();
  private readonly unlisted = new Map<string, Promise<Map<unknown, Unlisted>>>();

  constructor(private readonly api: BigQueryApi) {}

  async inspect(ref: TableRef) {
    const table = await this.find(ref);
    return table && { facts: tableFactsOf(table), definition: { table } };
  }

  async backUp(
    ref: TableRef,
    inspected: TableDefinition,
    snapshot: Snapshot | undefined,
    authorizers: DatasetRef[],
  ) {
    const table = object(inspected.table);
    const saved: SavedTable = { ...(await this.readAccess(ref, table)), authorizedBy: [] };
    for (const dataset of authorizers) {
      if (await authorizes(this.api, dataset, ref)) saved.authorizedBy?.push(dataset);
    }
    if (table.type === "TABLE") {
      const unlisted = await once(this.unlisted, ref, () => this.readUnlisted(ref, table));
      Object.assign(saved, unlisted.get(ref.table));
    }

    if (snapshot) await this.takeSnapshot(ref, saved, snapshot);
    else if (Object.keys(saved.rowPolicies ?? {}).length > 0)
      throw new HeliosError("conflict", `${fullName(ref)} would come back without its row access policies.`);
    await this.tryRestore(ref, saved, snapshot?.ref);
    return saved;
  }

  async drop(ref: TableRef, definition: TableDefinition): Promise<void> {
    const [now, then] = [await this.find(ref), object(definition.table)];
    if (!now) return;
    if (
      now.streamingBuffer ||
      ["creationTime", "lastModifiedTime", "numRows"].some((name) => now[name] !== then[name])
    ) {
      throw new HeliosError("conflict", `${fullName(ref)} changed after it was backed up.`);
    }
    await this.delete(ref);
  }

  async restore(ref: TableRef, definition: TableDefinition | undefined, snapshot: TableRef | undefined) {
    if (definition) return this.putBack(ref, definition as SavedTable, snapshot);
    const location = text((await getDataset(this.api, ref)).location) ?? "";
    const statements = await this.savedByScript(ref, location, snapshot);
    if (statements) return this.replay(ref, location, statements);

    if (!snapshot)
      throw new HeliosError(
        "conflict",
        "A script dropped it. Use the restore script that came with that one.",
      );
    const { expirationTime, snapshotDefinition, ...table } = await getTable(this.api, snapshot);
    return [
      ...(await this.putBack(ref, { table: { ...table, type: "TABLE" } }, snapshot)),
      "Only its snapshot is on record. Check its description, labels, expirations, indexes and grants.",
    ];
  }

  close(): void {
    this.api.close();
  }

  private async takeSnapshot(ref: TableRef, saved: SavedTable, { ref: to, location, expiresAt }: Snapshot) {
    await once(this.archives, to, (archive) => prepareArchive(this.api, archive, location));

    // A snapshot from an earlier attempt is reused if it is intact. Otherwise it may expose the rows, so it is deleted.
    const earlier = await this.find(to);
    if (earlier && !(await this.flawOf(to, earlier, saved))) {
      await this.patch(to, { expirationTime: String(expiresAt) });
      return;
    }
    if (earlier) await this.delete(to);
    const sql = cloneStatement("SNAPSHOT TABLE", ref, to, [
      `expiration_timestamp = ${timestamp(expiresAt)}`,
      ...tagsOption(saved.table),
    ]);
    await runStatement(this.api, { project: to.project, location }, sql);

    const flaw = await this.flawOf(to, await getTable(this.api, to), saved);
    if (!flaw) return;
    await this.delete(to);
    throw new HeliosError("conflict", `The snapshot of ${fullName(ref)} ${flaw}`);
  }

  private async flawOf(ref: TableRef, snapshot: JsonObject, saved: SavedTable): Promise<string | undefined> {
    const { table } = saved;
    if (snapshot.type !== "SNAPSHOT") return "is not a snapshot.";
    if (table.type !== "SNAPSHOT") {
      const { baseTableReference, snapshotTime } = object(snapshot.snapshotDefinition);
      if (nameOf(tableRefOf(baseTableReference)) !== nameOf(tableRefOf(table.tableReference)))
        return "is of another table.";
      if ((instant(snapshotTime) ?? 0) < (instant(table.lastModifiedTime) ?? 0))
        return "is older than the table's last change.";
    }
    const [lost] = settingsThatDiffer(saved, await this.readAccess(ref, snapshot), PROTECTIONS);
    return rowsThatDiffer(table, snapshot) ?? (lost && `is not protected as the table is: ${lost}`);
  }

  /**
   * Restores it under another name in its own dataset, whose defaults then apply as they will to the real thing.
   * Indexes and authorizations are left out, and a materialized view is not refreshed, as that would be billed.
   */
  private async tryRestore(
    ref: TableRef,
    { indexes, authorizedBy, ...saved }: SavedTable,
    snapshot?: TableRef,
  ) {
    const trial = trialRefFor(ref);
    const { materializedView, timePartitioning } = saved.table;
    const table = {
      ...saved.table,
      expirationTime: String(Date.now() + HOUR),
      materializedView: materializedView && { ...object(materializedView), enableRefresh: false },
    };
    await this.delete(trial);
    const faults = await this.putBack(trial, { ...saved, table }, snapshot, {
      // Partitions that expire meanwhile would have gone anyway.
      countRows: !object(timePartitioning).expirationMs,
    })
      .catch((error) => [asFailure(error).message])
      .finally(() => this.delete(trial));
    if (faults.length === 0) return;
    const told = someOf(faults.map((fault) => fault.replace(/\.$/, "")));
    throw new HeliosError(
      "conflict",
      `${fullName(ref)} would not come back whole. In a trial restore: ${told}.`,
    );
  }

  /** Once the table exists, a step that fails is reported and the rest go on. Returns the differences. */
  private async putBack(
    ref: TableRef,
    saved: SavedTable,
    snapshot: TableRef | undefined,
    { countRows = true } = {},
  ) {
    const { table, indexes = {}, authorizedBy = [] } = saved;
    const found = await this.find(ref);
    if (found && !isRestoredFrom(found, table, snapshot))
      throw new HeliosError("conflict", `${fullName(ref)} exists again, and would be overwritten.`);
    if (!found) await (snapshot ? this.clone(snapshot, ref, saved) : this.insert(ref, table));

    const faults: string[] = [];
    const attempt = (what: string, step: Promise<unknown>) =>
      step.catch((error) => faults.push(`${what} could not be put back. ${asFailure(error).message}`));
    const readUnlisted = async () => saved.options && (await this.readUnlisted(ref, table)).get(ref.table);

    const patch = settingsPatch(table, found ?? (await getTable(this.api, ref)));
    if (Object.keys(patch).length > 0) await attempt("Its settings", this.patch(ref, patch));
    const bindings = bindingsOf(saved.policy);
    if (bindings.length > 0)
      await attempt("Its grants", this.callIam(tablePath(ref), "setIamPolicy", { policy: { bindings } }));
    const built = found && (await readUnlisted())?.indexes;
    for (const [name, ddl] of Object.entries(indexes)) {
      if (!built?.[name])
        await attempt(`Its index ${name}`, runStatement(this.api, placeOf(ref, table), ddl));
    }
    // Last, since any change to a view ends its authorizations.
    for (const dataset of authorizedBy)
      await attempt(`Its authorization by ${fullName(dataset)}`, authorize(this.api, dataset, ref));

    const live = {
      ...(await this.readAccess(ref, await getTable(this.api, ref))),
      ...(await readUnlisted()),
    };
    const rows = snapshot && countRows && rowsThatDiffer(table, live.table);
    if (rows) {
      const expired = ` Partitions that have passed its expiration are only in ${fullName(snapshot)}.`;
      faults.push(`It ${rows}${object(table.timePartitioning).expirationMs ? expired : ""}`);
    }
    return [...faults, ...settingsThatDiffer(saved, live)];
  }

  private async savedByScript(ref: TableRef, location: string, snapshot: TableRef | undefined) {
    if (!(await this.find(definitionsOf(ref, location)))) return undefined;
    for await (const row of this.query(ref, location, savedStatements(ref, location, snapshot)))
      return texts(row.statements);
    return undefined;
  }

  /** The first statement creates the table, and the last fails if it differs from what was saved. */
  private async replay(
    ref: TableRef,
    location: string,
    [creation = "", ...rest]: string[],
  ): Promise<string[]> {
    const run = (sql: string) => runStatement(this.api, { project: ref.project, location }, sql);
    await run(creation);
    const faults: string[] = [];
    for (const statement of rest)
      await run(statement).catch((error) => faults.push(asFailure(error).message));
    return faults;
  }

  private clone(from: TableRef, to: TableRef, { table, options = [] }: SavedTable): Promise<void> {
    const [expiresAt, key] = [expiryOf(table), encryptionKeyOf(table)];
    const isSnapshot = table.type === "SNAPSHOT";
    const settings = [
      expiresAt && `expiration_timestamp = ${timestamp(expiresAt)}`,
      ...tagsOption(table),
      !isSnapshot && key && `kms_key_name = ${quoteString(key)}`,
      !isSnapshot && table.timePartitioning !== undefined && KEEP_PARTITIONS,
      ...options.map((option) => `${option} = TRUE`),
    ].flatMap((setting) => setting || []);
    const sql = cloneStatement(
      isSnapshot ? "SNAPSHOT TABLE" : "TABLE",
      from,
      to,
      settings,
      restoreVerbOf(tableFactsOf(table)),
    );
    return runStatement(this.api, placeOf(to, table), sql);
  }

  private insert(ref: TableRef, table: JsonObject) {
    return this.api.call({
      method: "tables.insert",
      verb: "POST",
      path: [...datasetPath(ref), "tables"],
      body: { ...creationOf(table), tableReference: tableReferenceOf(ref) },
    });
  }

  private async readAccess(ref: TableRef, table: JsonObject): Promise<SavedTable> {
    // A table's grants cannot have conditions, and Google's clients allow no other version.
    const readPolicy = (path: string[]) =>
      this.callIam(path, "getIamPolicy", { options: { requestedPolicyVersion: 1 } });
    const policy = await readPolicy(tablePath(ref));
    if (table.view || table.materializedView) return { table, policy };

    const path = [...tablePath(ref), "rowAccessPolicies"];
    const rowPolicies: SavedTable["rowPolicies"] = {};
    for await (const page of pagesOf(this.api, { method: "rowAccessPolicies.list", path })) {
      for (const { rowAccessPolicyReference, filterPredicate } of objects(page.rowAccessPolicies)) {
        const id = String(object(rowAccessPolicyReference).policyId);
        rowPolicies[id] = { filter: filterPredicate, grants: grantsOf(await readPolicy([...path, id])) };
      }
    }
    return { table, policy, rowPolicies };
  }

  /** What only INFORMATION_SCHEMA shows, for each table of the dataset that has any of it. */
  private async readUnlisted(ref: TableRef, table: JsonObject): Promise<Map<unknown, Unlisted>> {
    const sql = `SELECT table_name, index_name AS name, ddl FROM ${schemaView(ref, "SEARCH_INDEXES")}
UNION ALL SELECT table_name, index_name, ddl FROM ${schemaView(ref, "VECTOR_INDEXES")}
UNION ALL SELECT table_name, name, NULL FROM ${schemaView(ref, "TABLES")}, UNNEST([
  IF(is_change_history_enabled = 'YES', 'enable_change_history', NULL),
  IF(is_fine_grained_mutations_enabled = 'YES', 'enable_fine_grained_mutations', NULL)]) AS name
WHERE name IS NOT NULL`;
    const found = new Map<unknown, Unlisted>();
    for await (const row of this.query(ref, text(table.location), sql)) {
      const unlisted = found.get(row.table_name) ?? { indexes: {}, options: [] };
      found.set(row.table_name, unlisted);
      const [name, ddl] = [String(row.name), text(row.ddl)];
      if (ddl) unlisted.indexes[name] = ddl;
      else unlisted.options.push(name);
    }
    return found;
  }

  private query({ project }: TableRef, location: string | undefined, sql: string) {
    return queryRows(this.api, {
      sql,
      location,
      billingProject: billingProjectOf(this.api.settings, project),
    });
  }

  private find(ref: TableRef): Promise<JsonObject | undefined> {
    return getTable(this.api, ref).catch(unlessNotFound);
  }

  private delete(ref: TableRef) {
    return this.api
      .call({ method: "tables.delete", verb: "DELETE", path: tablePath(ref) })
      .catch(unlessNotFound);
  }

  private patch(ref: TableRef, body: JsonObject) {
    return this.api.call({ method: "tables.patch", verb: "PATCH", path: tablePath(ref), body });
  }

  private callIam(path: string[], action: string, body: JsonObject) {
    return this.api.call({
      method: `tables.${action}`,
      verb: "POST",
      path: path.with(-1, `${path.at(-1)}:${action}`),
      body,
    });
  }
}

/** After an interrupted restore, the existing table may be that restore's work, or someone else's new table. */
function isRestoredFrom(found: JsonObject, saved: JsonObject, snapshot: TableRef | undefined): boolean {
  const [now, then] = [tableFactsOf(found), tableFactsOf(saved)];
  if (now.kind !== then.kind) return false;
  if (snapshot) return now.copyOf?.table === fullName(snapshot) || now.rowCount === then.rowCount;
  return isDeepStrictEqual([now.view, now.external], [then.view, then.external]);
}
