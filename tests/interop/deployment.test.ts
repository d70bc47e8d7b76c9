// The deployment files, as far as real tools can check them with no Docker engine and no call to Google.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "#cli/config.ts";
import { lastBackupAt, noteBackup } from "#db/backup/names.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { findOnPath, installTool } from "#tests/support/tools.ts";

const root = resolve(import.meta.dirname, "../..");
const env = { MEILI_MASTER_KEY: "key-for-tests-only" };
const withTools = test.skipIf(!findOnPath("micromamba"));

const tools = () =>
  installTool("deployment", { conda: ["docker-compose", "opentofu", "terraform-provider-google"] });
const run = (tool, args, options) =>
  execFileSync(join(tools(), tool), args, { encoding: "utf8", ...options });

withTools("Compose reads the file, which publishes no port and agrees with the configuration", () => {
  const cwd = scratchFolder();
  cpSync(join(root, "compose.yaml"), join(cwd, "compose.yaml"));
  writeFileSync(
    join(cwd, ".env"),
    `MEILI_MASTER_KEY=${env.MEILI_MASTER_KEY}\nHELIOS_DATA=/mnt/helios/data\n`,
  );
  const { helios, meilisearch } = JSON.parse(
    run("docker-compose", ["config", "--format", "json"], { cwd }),
  ).services;
  const { search, server } = loadConfig(join(root, "deploy/helios.yaml"), helios.environment);
  const { MEILI_HTTP_ADDR, MEILI_MASTER_KEY } = meilisearch.environment;
  expect(search.meilisearch).toMatchObject({ url: `http://${MEILI_HTTP_ADDR}`, key: MEILI_MASTER_KEY });
  expect([server.host, helios.ports, meilisearch.ports]).toEqual(["127.0.0.1", undefined, undefined]);
  expect(helios.volumes[0]).toMatchObject({ source: "/mnt/helios/data", target: "/helios/.helios" });
});

withTools("the Terraform is valid for Google's provider, and the configuration that it writes loads", () => {
  const folder = scratchFolder();
  cpSync(join(root, "deploy"), folder, { recursive: true });
  const plugins = join(tools(), "..", "plugins");
  const provider = readdirSync(plugins, { recursive: true }).find((path) =>
    path.includes("terraform-provider-google"),
  );
  const settings = join(folder, "tofurc");
  writeFileSync(
    settings,
    `provider_installation {\n dev_overrides {\n "hashicorp/google" = "${dirname(join(plugins, provider))}"\n }\n}`,
  );
  const tofu = (cwd, args, input = "") =>
    run("tofu", args, { cwd, input, env: { TF_CLI_CONFIG_FILE: settings, HOME: folder } });
  const module = join(folder, "google-cloud");
  tofu(folder, ["fmt", "-check", "-recursive"]);
  tofu(module, ["get"]);
  expect(JSON.parse(tofu(module, ["validate", "-json"]))).toMatchObject({ valid: true, error_count: 0 });

  const values = {
    host_name: "data.example.com",
    audience: "/projects/1/global/backendServices/2",
    domain: "example.com",
    admins: ["ana@example.com"],
    projects: ["acme-prod"],
    billing_project: "acme-helios",
    job_log_projects: [],
  };
  const template = `base64encode(templatefile("google-cloud/helios.yaml.tftpl", ${JSON.stringify(values)}))`;
  writeFileSync(
    join(folder, "helios.yaml"),
    JSON.parse(tofu(folder, ["console"], template).match(/^".*"$/m)[0]),
    "base64",
  );
  expect(loadConfig(join(folder, "helios.yaml"), env)).toMatchObject({
    server: { signIn: { type: "iap", audience: values.audience }, proxies: 2 },
    sources: [{ type: "bigquery" }],
  });
});

test("a backup that did not reach the bucket does not count in the metrics", () => {
  const unit = readFileSync(join(root, "deploy/vm/helios-backup.service"), "utf8");
  // systemd passes $$ on as $.
  const command = /^ExecStopPost=(.*)/m.exec(unit)[1].replaceAll("$$", "$");
  const HELIOS_DATA = scratchFolder();
  noteBackup(HELIOS_DATA, "backup.tar.gz");
  const counts = (SERVICE_RESULT) => {
    execFileSync("sh", ["-c", command], { env: { ...process.env, HELIOS_DATA, SERVICE_RESULT } });
    return lastBackupAt(HELIOS_DATA) > 0;
  };
  expect(["success", "exit-code"].map(counts)).toEqual([true, false]);
});
