import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { scratchFolder } from "./scratch.ts";

export const builtCommand = resolve(import.meta.dirname, "../../build/cli/main.js");

export const ADMIN_TOKEN = "token-for-tests";

/** Starts the built command. `done` resolves to `{code, stdout, stderr}`; `output` fills as it runs. */
export function spawnHelios(
  args,
  { cwd = scratchFolder(), env = {}, input = "", command = builtCommand } = {},
) {
  const child = spawn(process.execPath, [command, ...args], {
    cwd,
    env: { ...process.env, METADATA_SERVER_DETECTION: "none", ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.end(input);
  return { child, output, done: once(child, "close").then(([code]) => ({ code, ...output })) };
}

const idleRunners = [];
const SERVERS = ["start", "mcp"];

function startRunner() {
  const child = spawn(process.execPath, [join(import.meta.dirname, "command-runner.js"), builtCommand], {
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const channel = child.stdio[3];
  return { channel, answers: createInterface({ input: channel })[Symbol.asyncIterator]() };
}

/**
 * Runs the built command to its end, and gives `{code, stdout, stderr}`. In tests, commands take turns in a
 * process that stays loaded. A server gets a process of its own, as does any command with an `env`, and a benchmark's.
 */
export async function runHelios(args, options = {}) {
  if (!process.env.VITEST || options.env || options.command || SERVERS.includes(args[0]))
    return spawnHelios(args, options).done;
  const { cwd = scratchFolder(), input = "" } = options;
  const runner = idleRunners.pop() ?? startRunner();
  const request = { args, cwd, env: process.env, input: Buffer.from(input).toString("base64") };
  runner.channel.write(`${JSON.stringify(request)}\n`);
  const { done, value } = await runner.answers.next();
  if (done) throw new Error(`helios ${args.join(" ")} ended its process`);
  idleRunners.push(runner);
  return JSON.parse(value);
}

export async function waitFor(check, what, patienceMs = 300_000) {
  const start = Date.now();
  // Asking often would take the processor from what is waited for.
  const pause = () => sleep(Math.min(10 + (Date.now() - start) / 10, 250));
  for (; Date.now() < start + patienceMs; await pause()) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** A folder with a helios.yaml, for use as a command's `cwd`. Semantic search is off unless asked for. */
export function projectWith(config, folder = scratchFolder()) {
  writeFileSync(join(folder, "helios.yaml"), stringify({ search: { semantic: false }, ...config }));
  return folder;
}

/** Writes an export folder from REST resources; see `tableResource`. */
export function writeExport(
  folder,
  { tables, datasets = datasetsOf(tables), routines = undefined, jobs = undefined, coverage = undefined },
) {
  mkdirSync(folder, { recursive: true });
  const writeLines = (name, rows) =>
    writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  writeLines("datasets.ndjson", datasets);
  writeLines("tables.ndjson", tables);
  if (routines) writeLines("routines.ndjson", routines);
  if (jobs) writeLines("jobs.ndjson", jobs);
  if (coverage) writeFileSync(join(folder, "coverage.json"), JSON.stringify(coverage));
  return folder;
}

function datasetsOf(tables) {
  const references = tables.map(({ tableReference: { projectId, datasetId } }) =>
    JSON.stringify({ projectId, datasetId }),
  );
  return [...new Set(references)].map((reference) => ({
    datasetReference: JSON.parse(reference),
    location: "US",
  }));
}

/** `tableResource("acme.shop.orders", ["id", { name: "total", type: "NUMERIC" }], { numRows: "3" })` */
export function tableResource(name, fields = ["id"], facts = {}) {
  const [projectId, datasetId, tableId] = name.split(".");
  return {
    tableReference: { projectId, datasetId, tableId },
    type: facts.view ? "VIEW" : "TABLE",
    schema: {
      fields: fields.map((field) => (typeof field === "string" ? { name: field, type: "STRING" } : field)),
    },
    ...facts,
  };
}

/** A REST Routine resource: a function in SQL, unless `facts` say otherwise. */
export function routineResource(name, definitionBody, parameters = ["x"], facts = {}) {
  const [projectId, datasetId, routineId] = name.split(".");
  return {
    routineReference: { projectId, datasetId, routineId },
    routineType: "SCALAR_FUNCTION",
    language: "SQL",
    arguments: parameters.map((name) => ({ name, dataType: { typeKind: "STRING" } })),
    definitionBody,
    ...facts,
  };
}

/** A project whose one source, `warehouse`, is an export of these resources in its `export` folder. */
export function projectWithExport(contents, config = {}) {
  const folder = projectWith({
    sources: [{ name: "warehouse", type: "bigquery-export", path: "export" }],
    ...config,
  });
  writeExport(join(folder, "export"), contents);
  return folder;
}

/** Starts the portal on a free port and, unless `waitForCrawl` is false, waits until its first crawl has ended. */
export async function startHelios({ args = [], env = {}, waitForCrawl = true, ...options } = {}) {
  const running = spawnHelios(["start", "--port", "0", ...args], {
    ...options,
    env: { HELIOS_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const url = await waitFor(() => {
    if (running.child.exitCode !== null) throw new Error(`helios start failed: ${running.output.stderr}`);
    return /Portal: +(\S+)\n/.exec(running.output.stdout)?.[1];
  }, "the portal's address");

  /** Calls the API as administrator, or with another `token`; `null` sends none. */
  async function api(path, { method = "GET", body = undefined, token = ADMIN_TOKEN, headers = {} } = {}) {
    const response = await fetch(`${url}api/v1/${path}`, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        "content-type": "application/json",
        ...headers,
      },
      body: body && JSON.stringify(body),
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  }

  const crawled = () =>
    waitFor(
      async () => (await api("sources")).body.items.every(({ busy, lastRun }) => lastRun && !busy),
      "the crawl",
    );
  if (waitForCrawl) await crawled();

  function stop(signal = "SIGTERM") {
    running.child.kill(signal);
    return running.done;
  }
  return { url, api, crawled, stop, output: running.output, pid: running.child.pid };
}

/** For browser tests: under a sub-path, where an address that forgets it fails. */
export const startPortal = ({ args = [], ...options } = {}) =>
  startHelios({ ...options, args: ["--base-path", "/catalog", ...args] });

/** What a command that must succeed prints under `--json`. */
export async function runJson(cwd, ...args) {
  const { code, stdout, stderr } = await runHelios([...args, "--json"], { cwd });
  if (code !== 0) throw new Error(`helios ${args.join(" ")} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
