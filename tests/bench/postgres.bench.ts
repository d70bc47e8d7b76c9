// Helios's time is that of the whole `helios crawl`: reading, storing, lineage and the search index. DataHub's
// is that of `datahub ingest` into a file, with its defaults. The server counts the statements of both.
import { projectWith } from "#tests/support/helios.ts";
import { findOnPath, installTool } from "#tests/support/tools.ts";
import { READER, startPostgres } from "#tests/support/upstream-servers.ts";
import { timeDataHub } from "./datahub-ingest.ts";
import { timeCrawl } from "./time-crawl.ts";

const [SMALL, LARGE] = [50, 5_000];
const SCHEMAS = 10;

const nameOf = (n) => `team_${n % SCHEMAS}.table_${n}_of_shop`;

/** Twelve columns, comments and a primary key, and for most a foreign key. */
const definitionOf = (n) => `
  create table ${nameOf(n)} (
    id bigint primary key, parent_id bigint ${n >= SCHEMAS ? `references ${nameOf(n - SCHEMAS)}` : ""},
    code varchar(20) not null, amount numeric(12, 2), quantity int, is_active boolean, day date,
    created_at timestamptz not null, updated_at timestamptz, token uuid, ratio float8, extra_${n} smallint);
  comment on table ${nameOf(n)} is 'Table number ${n} of the shop';
  comment on column ${nameOf(n)}.amount is 'In euros, before tax';`;

async function createTables(server, from, to) {
  for (let start = from; start < to; start += SMALL)
    await server.sql(Array.from({ length: SMALL }, (_, index) => definitionOf(start + index)).join(""));
  await server.sql("analyze");
}

async function compare(server) {
  async function counted(tables, run) {
    await server.sql("select pg_stat_statements_reset()");
    const timed = await run();
    if ((timed.tables ?? tables) !== tables) throw new Error(`Only ${timed.tables} tables were read`);
    const [{ statements }] = await server.sql(
      `select sum(calls)::int as statements from pg_stat_statements where userid = '${READER.user}'::regrole`,
    );
    return { ...timed, tables, statements };
  }
  const project = () => projectWith({ sources: [{ name: "shop", ...server.settings }] });

  await server.sql("create extension pg_stat_statements");
  for (let n = 0; n < SCHEMAS; n++) await server.sql(`create schema team_${n}`);
  await createTables(server, 0, SMALL);
  const small = await counted(SMALL, () => timeCrawl(project()));
  await createTables(server, SMALL, LARGE);
  const cwd = project();
  const first = await counted(LARGE, () => timeCrawl(cwd));
  const again = await counted(LARGE, () => timeCrawl(cwd));
  if (first.statements !== small.statements) throw new Error("The number of statements grew with the tables");

  const bin = installTool("datahub-postgres", {
    conda: ["python=3.11", "pip"],
    pip: ["acryl-datahub[postgres]==1.7.0.19"],
  });
  const { host, port, database, user, password } = server.settings;
  const source = {
    type: "postgres",
    config: { host_port: `${host}:${port}`, database, username: user, password },
  };
  const dataHub = await counted(LARGE, () => timeDataHub(bin, cwd, source, nameOf(LARGE - 1)));

  const row = ({ tables, statements, seconds, cpuSeconds, megabytes }) => ({
    tables,
    statements,
    seconds: Number(seconds.toFixed(1)),
    "CPU seconds": Number(cpuSeconds.toFixed(1)),
    "peak MB": Math.round(megabytes),
  });
  console.table({
    "datahub ingest, to a file": row(dataHub),
    "Helios, the same database": row(first),
    "Helios, that one unchanged": row(again),
    "Helios, a small database": row(small),
  });
  const speedBy = (measure) => `${(dataHub[measure] / first[measure]).toFixed(1)} times`;
  console.log(
    `Helios has ${speedBy("seconds")} DataHub's speed by the clock, and ${speedBy("cpuSeconds")} by CPU time.`,
  );
}

if (findOnPath("micromamba")) {
  const server = await startPostgres(["shared_preload_libraries=pg_stat_statements"]);
  await compare(server).finally(server.stop);
} else console.log("Skipped: installing PostgreSQL takes micromamba.");
