import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { redactSql, shapeOf } from "#crawler/sql/redact.ts";
import { lineageCases } from "#tests/sql/ferry.ts";
import { GROWING, largeOptions } from "#tests/sql/large-texts.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";
import { installTool } from "#tests/support/tools.ts";

const SQLGLOT = "30.35.0";
const RUNS = 2;

const helios = [
  process.execPath,
  join(import.meta.dirname, "../../build/cli/main.js"),
  "sql-lineage",
  "--ndjson",
];

function sqlglot(name, requirement) {
  const bin = installTool(name, { conda: ["python=3.12", "pip"], pip: [`${requirement}==${SQLGLOT}`] });
  return bin && [join(bin, "python"), join(import.meta.dirname, "sqlglot-lineage.py")];
}

/** A new process, from its start to its end. The shell's `times` gives the CPU time of all its threads. */
function timeFromCold(command, input) {
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync("sh", ["-c", '"$@" && times >&2', "sh", ...command], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const wall = (performance.now() - startedAt) / 1000;
  if (status !== 0) throw new Error(`${command[0]} ended with status ${status}: ${stderr}`);
  const [user, system] = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)]
    .slice(-2)
    .map(([, minutes, seconds]) => minutes * 60 + Number(seconds));
  const answered = stdout
    .trim()
    .split("\n")
    .filter((line) => !JSON.parse(line).error).length;
  return { wall, cpu: user + system, answered };
}

function compare(title, lines, peers) {
  console.log(`\n${title}: ${lines.length} texts, from cold, best of ${RUNS}`);
  const contenders = [["Helios", helios], ...peers].map(([name, command]) => ({ name, command, runs: [] }));
  for (let run = 0; run < RUNS; run++) {
    for (const { command, runs } of contenders) runs.push(timeFromCold(command, lines.join("\n")));
  }
  const best = ({ runs }, measure) => Math.min(...runs.map((run) => run[measure]));
  const ratio = (contender, measure) =>
    Number((best(contender, measure) / best(contenders[0], measure)).toFixed(1));
  const rows = contenders.map((contender) => [
    contender.name,
    {
      answered: contender.runs[0].answered,
      "wall s": Number(best(contender, "wall").toFixed(2)),
      "× Helios, wall": ratio(contender, "wall"),
      "CPU s": Number(best(contender, "cpu").toFixed(2)),
      "× Helios, CPU": ratio(contender, "cpu"),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

const linesOf = (path) => readFileSync(path, "utf8").trim().split("\n");

function milliseconds(work) {
  const startedAt = performance.now();
  work();
  return performance.now() - startedAt;
}

function timeEachFunction(texts) {
  console.log("\nIn process, warm");
  const repeated = Array.from({ length: 20 }, () => texts).flat();
  const rows = Object.entries({ analyseSql, redactSql, shapeOf }).map(([name, run]) => {
    const elapsed = milliseconds(() => repeated.map((sql) => run(sql)));
    return [name, { "texts a second": Math.round((repeated.length * 1000) / elapsed) }];
  });
  console.table(Object.fromEntries(rows));
}

function timeGrowth() {
  console.log("\nLarge texts, in milliseconds");
  const time = ([sql]) => Math.round(milliseconds(() => analyseSql(sql, largeOptions)));
  const rows = Object.entries(GROWING).map(([name, make]) => [
    name,
    { "1,000 long": time(make(1_000)), "10,000 long": time(make(10_000)) },
  ]);
  console.table(Object.fromEntries(rows));
}

const peers = [
  ["sqlglot", sqlglot("sqlglot", "sqlglot")],
  ["sqlglot, compiled", sqlglot("sqlglot-compiled", "sqlglot[c]")],
].filter(([, command]) => command);
if (peers.length === 0) console.log("Skipped sqlglot: micromamba is not installed.");

// Any other SQL, as lines for `helios sql-lineage --ndjson`.
if (process.env.HELIOS_BENCH_SQL) compare("HELIOS_BENCH_SQL", linesOf(process.env.HELIOS_BENCH_SQL), peers);
if (hasTestData) {
  const lines = ["cases.ndjson", "spider2.ndjson"].flatMap((file) => linesOf(testData("sql-lineage", file)));
  compare("The lineage cases and Spider 2.0", lines, peers);
  compare(
    "The same ten times over, the size of a large code base",
    Array.from({ length: 10 }, () => lines).flat(),
    peers,
  );
  timeEachFunction(lines.map((line) => JSON.parse(line).sql));
} else {
  console.log("Skipped the comparison: HELIOS_TEST_DATA is not there.");
  timeEachFunction(lineageCases.map(({ sql }) => sql));
}
timeGrowth();
