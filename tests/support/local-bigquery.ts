import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { BigQuery } from "@google-cloud/bigquery";
import { PassThroughClient } from "google-auth-library";
import { waitFor } from "./helios.ts";
import { scratchFolder } from "./scratch.ts";
import { installTool } from "./tools.ts";

const conda = ["python=3.13", "pip"];
// The emulator asks for DuckDB 2, whose extensions PyPI lacks, so it is given the newest DuckDB that has them.
const duckdbPackages = ["duckdb", "duckdb-extension-ducklake", "duckdb-extension-spatial"];

/** Starts the local-bigquery emulator on loopback. `client` is Google's, for setting the scene. */
export async function startLocalBigQuery(projectId) {
  const emulator = installTool("local-bigquery", { conda, pip: ["local-bigquery==0.4.0"] });
  const duckdb = installTool("duckdb", { conda, pip: duckdbPackages.map((name) => `${name}==1.5.5`) });
  const sitePackages = execFileSync(join(duckdb, "python"), [
    "-c",
    "import site; print(site.getsitepackages()[0])",
  ]);

  const place = ["--host", "127.0.0.1", "--port", "0", "--grpc-port", "0", "--data-dir", "data"];
  const child = spawn(
    join(emulator, "python"),
    [join(import.meta.dirname, "local-bigquery.py"), ...place, "--project", projectId],
    {
      cwd: scratchFolder(),
      env: { ...process.env, DO_NOT_TRACK: "1", PYTHONPATH: String(sitePackages).trim() },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const exited = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const url = await waitFor(() => {
    if (child.exitCode !== null) throw new Error(`local-bigquery did not start: ${log}`);
    return /running on (http:\S+) /.exec(log)?.[1];
  }, "local-bigquery");

  return {
    url,
    client: new BigQuery({
      projectId,
      apiEndpoint: url,
      authClient: new PassThroughClient(),
      autoRetry: false,
    }),
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
