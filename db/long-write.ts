import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./open.ts";
import { isBusy } from "./write.ts";

const PATIENCE_MS = 60_000;

/** One transaction that spans many turns of the event loop. Nothing else may use this connection meanwhile. */
export async function writeAtLength({ $client: connection }: Database, change: () => Promise<void>) {
  connection.pragma("busy_timeout = 0");
  const deadline = Date.now() + PATIENCE_MS;
  while (!connection.inTransaction) {
    try {
      connection.exec("begin immediate");
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      await sleep(1);
    }
  }
  try {
    await change();
    connection.exec("commit");
  } finally {
    if (connection.inTransaction) connection.exec("rollback");
  }
}
