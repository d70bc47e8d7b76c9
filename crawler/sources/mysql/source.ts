import { connect as connectTo } from "node:net";
import mysql from "mysql2/promise";
import type { TableRef } from "#catalog/model/names.ts";
import { quoteMysql } from "#catalog/model/quoting.ts";
import type { Measurement, Source } from "#catalog/model/source.ts";
import { type Connection, databaseSource } from "../upstream/database-source.ts";
import type { ServerAddress } from "../upstream/endpoint.ts";
import { notATime } from "../upstream/failures.ts";
import type { MysqlSettings } from "./index.ts";
import { type RunQuery, rowsOf, tableName } from "./queries.ts";
import { readServer } from "./read.ts";

const SYSTEM_DATABASES = new Set(["information_schema", "mysql", "performance_schema", "sys"]);

export function openMysql(settings: MysqlSettings, configFolder: string): Source {
  const { database } = settings;
  return databaseSource(
    {
      system: "mysql",
      title: "MySQL",
      noun: "table",
      project: "",
      refusals: {
        ER_ACCESS_DENIED_ERROR: "sign-in",
        ER_ACCESS_DENIED_NO_PASSWORD_ERROR: "sign-in",
        ER_HOST_NOT_PRIVILEGED: "sign-in",
        ER_DBACCESS_DENIED_ERROR: "denied",
        ER_TABLEACCESS_DENIED_ERROR: "denied",
        ER_COLUMNACCESS_DENIED_ERROR: "denied",
        ER_BAD_DB_ERROR: "absent",
        ER_NO_SUCH_TABLE: "absent",
        ER_BAD_FIELD_ERROR: "absent",
        ER_QUERY_TIMEOUT: "timeout",
        ER_LOCK_WAIT_TIMEOUT: "timeout",
        // MariaDB's ER_STATEMENT_TIMEOUT, which the driver has no name for.
        1969: "timeout",
      },
      holds: (name) => (database ? name === database : !SYSTEM_DATABASES.has(name)),
      connect: (endpoint) => connect(endpoint, settings),
      read: readServer,
      measure,
    },
    settings,
    configFolder,
  );
}

function connect({ address, tls }: ServerAddress, settings: MysqlSettings): Connection<mysql.Connection> {
  const { host, port, database, user, password, timeoutSeconds } = settings;
  // The driver gives TLS no host for an IP address, and Node then checks the certificate against the socket's.
  const socket = Object.assign(connectTo({ host: address, port, noDelay: true }), { _host: host });
  let client: mysql.Connection | undefined;
  async function begin() {
    client = await mysql.createConnection({
      ...{ host, port, database, user, password, stream: socket },
      ssl: tls && { ...tls, verifyIdentity: tls.rejectUnauthorized },
      // Matters only without TLS, where MySQL's default sign-in cannot work otherwise.
      allowPublicKeyRetrieval: true,
      flags: ["-LOCAL_FILES"],
      connectTimeout: 0,
      timezone: "Z",
    });
    // A lost connection also fails the query that is under way, or the next.
    client.on("error", () => {});
    const [[server]] = await client.query<mysql.RowDataPacket[]>("select version() as version");
    const deadline = /mariadb/i.test(server?.version)
      ? `max_statement_time = ${timeoutSeconds}`
      : `max_execution_time = ${Math.ceil(timeoutSeconds * 1000)}`;
    await client.query(
      `set ${deadline}, lock_wait_timeout = ${Math.ceil(timeoutSeconds)}, time_zone = '+00:00', sql_mode = ''`,
    );
    await client.query("set session transaction read only");
    return client;
  }
  return {
    ready: begin(),
    async close() {
      // Close politely, or the server logs an aborted connection.
      client?.end().catch(() => {});
      socket.destroySoon();
      if (socket.connecting) socket.destroy();
    },
  };
}

async function measure(ask: RunQuery, ref: TableRef, timestampColumn?: string): Promise<Measurement> {
  const newest = timestampColumn ? `max(${quoteMysql(timestampColumn)})` : "null";
  const sql = `select count(*) as count, ${newest} as newest from ${tableName(ref)}`;
  const [row] = await rowsOf<{ count: number; newest: unknown }>(ask, sql);
  const rowCount = Number(row?.count);
  if (!timestampColumn) return { rowCount };
  if (row?.newest === null) return { rowCount, newestAt: null };
  if (!(row?.newest instanceof Date)) throw notATime(timestampColumn);
  // MySQL's zero date, 0000-00-00, means that there is none.
  return { rowCount, newestAt: row.newest.getTime() || null };
}
