// Real database servers on loopback. Each `start…` gives `settings` for a source with a read-only account,
// a way to act as the administrator, and `stop`.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MongoClient } from "mongodb";
import mysql from "mysql2/promise";
import pg from "pg";
import { freePort } from "#tests/search/servers.ts";
import { certify } from "./certificate.ts";
import { waitFor } from "./helios.ts";
import { findOnPath, installTool } from "./tools.ts";

const HOST = "127.0.0.1";
const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

export const READER = { user: "helios_reader", password: "reader's p@ss/word" };

// conda-forge has MySQL's server but not MariaDB's, which is Debian's mariadb-server-core and mariadb-client-core.
const mariadbd = findOnPath("mariadbd") ?? ["/usr/sbin/mariadbd"].find(existsSync);
export const hasMariaDb = mariadbd !== undefined;

/** Outside the scratch folders, which only their owner can enter. */
const dataFolder = () => mkdtempSync(join(tmpdir(), "helios-server-"));

/** Runs a server until `connect` succeeds. */
async function launch(command, args, { folder, connect, signal = "SIGKILL", ...options }) {
  const child = spawn(command, args, { ...options, cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-2000);
  });
  const exited = once(child, "exit");
  const kill = () => child.kill(signal);
  process.on("exit", kill);
  const admin = await waitFor(() => {
    if (child.exitCode !== null) throw new Error(`${command} did not start: ${log}`);
    return connect().catch(() => undefined);
  }, command);
  async function stop() {
    process.off("exit", kill);
    kill();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  return { admin, stop };
}

/** `sql(text)` runs statements in the database `shop`, and returns the rows of a single one. */
export async function startPostgres(moreParameters = []) {
  const folder = dataFolder();
  // It refuses to run as root, and no other user can enter root's home.
  const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
  const toolsFolder = isRoot ? "/var/cache/helios-test-tools" : undefined;
  const bin = installTool("postgresql", { conda: ["postgresql=18"], folder: toolsFolder });
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const options = { ...user, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  const data = join(folder, "data");
  const initial = [
    "-U",
    "admin",
    "-E",
    "UTF8",
    "--auth-local=trust",
    "--auth-host=scram-sha-256",
    "--no-sync",
  ];
  execFileSync(join(bin, "initdb"), ["-D", data, ...initial], { ...options, cwd: folder });

  const port = await freePort();
  const { cert, key } = certify(folder, user);
  const parameters = [
    ...[`listen_addresses=${HOST}`, `port=${port}`, `unix_socket_directories=${folder}`],
    ...["fsync=off", "autovacuum=off", "ssl=on", `ssl_cert_file=${cert}`, `ssl_key_file=${key}`],
    ...moreParameters,
  ];
  async function connect(database = "shop") {
    const client = new pg.Client({ host: folder, port, user: "admin", database, ssl: false });
    await client.on("error", () => {}).connect();
    return client;
  }
  const { admin, stop } = await launch(
    join(bin, "postgres"),
    ["-D", data, ...parameters.flatMap((parameter) => ["-c", parameter])],
    { ...options, folder, signal: "SIGQUIT", connect: () => connect("postgres") },
  );
  await admin.query("create database shop");
  await admin.query(`create role ${READER.user} login password ${pg.escapeLiteral(READER.password)}`);
  await admin.query(`grant pg_read_all_data to ${READER.user}`);
  const shop = await connect();
  return {
    settings: { type: "postgres", host: HOST, port, database: "shop", ...READER },
    caFile: cert,
    sql: async (text) => (await shop.query(text)).rows,
    connect,
    stop,
  };
}

export function startMariaDb() {
  const folder = dataFolder();
  const common = ["--no-defaults", `--datadir=${join(folder, "data")}`, "--innodb-log-file-size=8M"];
  const initial = ["--auth-root-authentication-method=normal", "--skip-test-db", "--force"];
  execFileSync("mariadb-install-db", [...common, ...initial], { stdio: "pipe" });
  return launchMysql(mariadbd, common, folder);
}

export function startMysql() {
  const folder = dataFolder();
  const command = join(installTool("mysql", { conda: ["mysql-server=9"] }), "mysqld");
  const common = ["--no-defaults", `--datadir=${join(folder, "data")}`, "--mysqlx=off", "--skip-log-bin"];
  execFileSync(command, [...common, "--initialize-insecure"], { stdio: "pipe" });
  return launchMysql(command, common, folder);
}

/** `sql(text)` runs statements in the database `shop`, which the reader may read. */
async function launchMysql(command, common, folder) {
  const port = await freePort();
  const socketPath = join(folder, "socket");
  const { cert, key } = certify(folder);
  const { admin, stop } = await launch(
    command,
    [
      ...common,
      ...[`--bind-address=${HOST}`, `--port=${port}`, `--socket=${socketPath}`, "--skip-name-resolve"],
      ...[`--ssl-cert=${cert}`, `--ssl-key=${key}`, "--innodb-flush-log-at-trx-commit=0"],
      ...(isRoot ? ["--user=root"] : []),
    ],
    { folder, connect: () => mysql.createConnection({ socketPath, user: "root", multipleStatements: true }) },
  );
  admin.on("error", () => {});
  const sql = async (text) => (await admin.query(text))[0];
  await sql(`create database shop; use shop;
    create user ${READER.user} identified by ${mysql.escape(READER.password)};
    grant select, show view on shop.* to ${READER.user}`);
  return { settings: { type: "mysql", host: HOST, port, ...READER }, caFile: cert, sql, stop };
}

/** `client` is the administrator's. The reader may read the database `shop`. */
export async function startMongoDb() {
  const folder = dataFolder();
  const port = await freePort();
  const url = `mongodb://${HOST}:${port}`;
  const { cert, key } = certify(folder);
  const both = join(folder, "server.pem");
  writeFileSync(both, readFileSync(cert) + readFileSync(key));
  const tls = [
    "--tlsMode=allowTLS",
    `--tlsCertificateKeyFile=${both}`,
    `--tlsCAFile=${cert}`,
    "--tlsAllowConnectionsWithoutCertificates",
  ];
  const { admin: first, stop } = await launch(
    join(installTool("mongodb", { conda: ["mongodb=8"] }), "mongod"),
    ["--dbpath", folder, "--bind_ip", HOST, "--port", String(port), "--auth", "--nounixsocket", ...tls],
    { folder, connect: () => MongoClient.connect(url, { serverSelectionTimeoutMS: 200 }) },
  );
  await first.db("admin").command({ createUser: "admin", pwd: "admin-for-tests", roles: ["root"] });
  await first.close();
  const client = await MongoClient.connect(url, { auth: { username: "admin", password: "admin-for-tests" } });
  const roles = [{ role: "read", db: "shop" }];
  await client.db("admin").command({ createUser: READER.user, pwd: READER.password, roles });
  return {
    settings: { type: "mongodb", host: HOST, port, ...READER },
    caFile: cert,
    client,
    stop: () => client.close().then(stop),
  };
}
