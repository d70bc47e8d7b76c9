// information_schema leaves out whatever the account has no privilege on. So that which was known and is
// not listed is asked for by name, and is gone only if the server says that there is no such thing.
import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import { quoteMysql } from "#catalog/model/quoting.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { isAbsent, isDenied } from "../upstream/failures.ts";
import { listedCompletely, unreadable } from "../upstream/records.ts";
import { type AskMysql, rowsOf, tableName } from "./queries.ts";

export const GRANT_ADVICE = "Grant it SELECT and SHOW VIEW on the database, or leave this out with exclude.";

async function probe(ask: AskMysql, sql: string) {
  try {
    return await rowsOf<object>(ask, sql);
  } catch (error) {
    if (isAbsent(error)) return "absent";
    if (isDenied(error)) return "denied";
    throw error;
  }
}

export async function settleUnlisted(ask: AskMysql, ref: DatasetRef | TableRef): Promise<InventoryRecord[]> {
  const sql =
    "table" in ref ? `show create table ${tableName(ref)}` : `show tables from ${quoteMysql(ref.dataset)}`;
  return (await probe(ask, sql)) === "absent"
    ? [listedCompletely(ref)]
    : unreadable(ref, `The account can no longer see it. ${GRANT_ADVICE}`);
}

export async function areColumnsGone(ask: AskMysql, ref: TableRef, columns: string[]): Promise<boolean> {
  for (const column of columns.map(quoteMysql)) {
    if ((await probe(ask, `select ${column} from ${tableName(ref)} limit 0`)) === "absent") continue;
    // An account that may read no rows can still read the definition.
    const created = await probe(ask, `show create table ${tableName(ref)}`);
    if (
      !Array.isArray(created) ||
      Object.values(created[0] ?? {})
        .join()
        .includes(`\n  ${column} `)
    )
      return false;
  }
  return true;
}
