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
const RUNS = 3;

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

/** The best of a few runs, each a new process timed from its start to its end. */
function timeFromCold([command, ...args], lines) {
  const input = lines.join("\n");
  let best = { seconds: Number.POSITIVE_INFINITY };
  for (let run = 0; run < RUNS; run++) {
    const startedAt = performance.now();
    const { status, stdout, stderr } = spawnSync(command, args, {
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    const seconds = (performance.now() - startedAt) / 1000;
    if (status !== 0) throw new Error(`${command} ended with status ${status}: ${stderr}`);
    const answered = stdout
      .trim()
      .split("\n")
      .filter((line) => !JSON.parse(line).error).length;
    if (seconds < best.seconds) best = { seconds, answered };
  }
  return best;
}

function compare(title, lines, peers) {
  console.log(`\n${title}: ${lines.length} texts, from cold`);
  const ours = timeFromCold(helios, lines);
  const row = ({ seconds, answered }) => ({
    seconds: Number(seconds.toFixed(2)),
    "texts a second": Math.round(lines.length / seconds),
    answered,
    "Helios is faster by": Number((seconds / ours.seconds).toFixed(1)),
  });
  const rows = peers.map(([name, command]) => [name, row(timeFromCold(command, lines))]);
  console.table(Object.fromEntries([["Helios", row(ours)], ...rows]));
}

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

if (hasTestData) {
  const lines = ["cases.ndjson", "spider2.ndjson"].flatMap((file) =>
    readFileSync(testData("sql-lineage", file), "utf8").trim().split("\n"),
  );
  compare("The lineage cases and Spider 2.0", lines, peers);
  compare("The same, five times over", Array.from({ length: 5 }, () => lines).flat(), peers);
  timeEachFunction(lines.map((line) => JSON.parse(line).sql));
} else {
  console.log("Skipped the comparison: HELIOS_TEST_DATA is not there.");
  timeEachFunction(lineageCases.map(({ sql }) => sql));
}
timeGrowth();
