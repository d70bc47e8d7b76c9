import { Socket } from "node:net";
import pg from "pg";
import type { TableRef } from "#catalog/model/names.ts";
import { quotePostgres } from "#catalog/model/quoting.ts";
import type { Measurement, Source } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Connection, databaseSource, type RunRequest } from "../upstream/database-source.ts";
import type { ServerAddress } from "../upstream/endpoint.ts";
import { notATime } from "../upstream/failures.ts";
import type { PostgresSettings } from "./index.ts";
import { readDatabase } from "./read.ts";

const UNDEFINED_FUNCTION = "42883";

export function openPostgres(settings: PostgresSettings, configFolder: string): Source {
  return databaseSource(
    {
      system: "postgres",
      title: "PostgreSQL",
      noun: "table",
      project: settings.database,
      refusals: {
        "28000": "sign-in",
        "28P01": "sign-in",
        "42501": "denied",
        "3D000": "absent",
        "3F000": "absent",
        "42P01": "absent",
        "42703": "absent",
        "57014": "timeout",
      },
      holds: (schema) => !/^(pg_|information_schema$)/.test(schema),
      connect: (endpoint) => connect(endpoint, settings),
      read: readDatabase,
      measure,
    },
    settings,
    configFolder,
  );
}

/** The driver fills whatever it is not given from `PG*` variables and `~/.pgpass`, so it is given everything. */
class ExplicitClient extends pg.Client {
  getStartupConf() {
    return { user: this.user, database: this.database, application_name: "helios" };
  }
}

function connect({ address, tls }: ServerAddress, settings: PostgresSettings): Connection<pg.Client> {
  const { port, database, user, password, timeoutSeconds } = settings;
  const socket = new Socket();
  const client = new ExplicitClient({
    ...{ host: address, port, database, user, stream: () => socket },
    ssl: tls ?? false,
    sslnegotiation: "postgres",
    client_encoding: "utf8",
    password() {
      if (password) return password;
      throw new HeliosError(
        "unauthenticated",
        `PostgreSQL asks for the password of ${user}, and none is set.`,
      );
    },
  });
  // A lost connection also fails the query that is under way, or the next.
  client.on("error", () => {});
  async function begin() {
    await client.connect();
    // Local settings pass through a pooler. Without row_security, a policy fails a count and cannot falsify it.
    await client.query(`
      begin isolation level repeatable read, read only;
      set local statement_timeout = ${Math.ceil(timeoutSeconds * 1000)};
      set local search_path = pg_catalog;
      set local timezone = 'UTC';
      set local row_security = off;
      set local jit = off`);
    return client;
  }
  return {
    ready: begin(),
    async close() {
      void client.end();
      socket.destroy();
    },
  };
}

async function measure(
  ask: RunRequest<pg.Client>,
  ref: TableRef,
  timestampColumn?: string,
): Promise<Measurement> {
  const column = timestampColumn && quotePostgres(timestampColumn);
  const newest = column ? `extract(epoch from max(${column}) filter (where isfinite(${column})))` : "null";
  const sql = `select count(*)::float8 as count, ${newest}::float8 as seconds
    from ${quotePostgres(ref.dataset)}.${quotePostgres(ref.table)}`;
  const { rows } = await ask((client) =>
    client.query(sql).catch((error) => {
      throw timestampColumn && error.code === UNDEFINED_FUNCTION ? notATime(timestampColumn) : error;
    }),
  );
  const [{ count, seconds }] = rows;
  return {
    rowCount: count,
    ...(column && { newestAt: seconds === null ? null : Math.round(seconds * 1000) }),
  };
}
