import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitFor } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { findOnPath, installTool } from "#tests/support/tools.ts";

const NOBODY = 65534;

export const canInstallServers = findOnPath("micromamba") !== undefined;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs a server until it answers at `healthUrl`, and returns the function that stops it. */
async function launch(command, args, options, healthUrl) {
  const child = spawn(command, args, { ...options, stdio: "ignore" });
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  await waitFor(async () => {
    if (child.exitCode !== null) throw new Error(`${command} did not start`);
    return (await fetch(healthUrl).catch(() => undefined))?.ok;
  }, command);
  return async () => {
    process.off("exit", kill);
    kill();
    await exited;
  };
}

/** `settings` go under `search.meilisearch`. After `stop`, `start` brings it back with its data. */
export async function startMeilisearch() {
  const command = join(installTool("meilisearch", { conda: ["meilisearch"] }), "meilisearch");
  const address = `127.0.0.1:${await freePort()}`;
  const settings = { url: `http://${address}`, key: "key-for-tests-only" };
  const args = ["--no-analytics", "--http-addr", address, "--master-key", settings.key];
  const cwd = scratchFolder();
  const server = {
    settings,
    stop: async () => {},
    async start() {
      server.stop = await launch(command, args, { cwd }, `${settings.url}/health`);
    },
  };
  await server.start();
  return server;
}

/** OpenSearch does not run as root. There it runs as `nobody`, from a copy which that user owns. */
export async function startOpenSearch() {
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const prefix = mkdtempSync(join(tmpdir(), "helios-opensearch-"));
  process.on("exit", () => rmSync(prefix, { recursive: true, force: true, maxRetries: 5 }));
  const installed = join(installTool("opensearch", { conda: ["opensearch"] }), "..");
  cpSync(installed, prefix, { recursive: true, verbatimSymlinks: true });
  if (user) execFileSync("chown", ["-hR", `${NOBODY}:${NOBODY}`, prefix]);

  const port = await freePort();
  const settings = [
    "discovery.type=single-node",
    "network.host=127.0.0.1",
    `http.port=${port}`,
    `transport.port=${await freePort()}`,
    "cluster.routing.allocation.disk.threshold_enabled=false",
  ];
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: join(prefix, "lib/jvm"),
    OPENSEARCH_JAVA_OPTS: "-Xms2g -Xmx2g",
  };
  const url = `http://127.0.0.1:${port}`;
  const command = join(prefix, "libexec/opensearch/bin/opensearch");
  const args = settings.map((setting) => `-E${setting}`);
  return { url, stop: await launch(command, args, { env, cwd: prefix, ...user }, `${url}/_cluster/health`) };
}
