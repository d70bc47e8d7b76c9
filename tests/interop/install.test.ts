import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { projectWithExport, startHelios, tableResource } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

// `npm run` describes this checkout in npm_* variables, and an install elsewhere must not inherit them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_ENV)/.test(name),
  ),
);

/** Users download SQLite prebuilt. This checkout's binary stands in, to spare three compilations offline. */
function prebuiltSqlite() {
  const manifest = createRequire(import.meta.url).resolve("better-sqlite3/package.json");
  const { version } = JSON.parse(readFileSync(manifest, "utf8"));
  const { platform, arch, versions } = process;
  const folder = scratchFolder();
  const archive = join(
    folder,
    `better-sqlite3-v${version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`,
  );
  execFileSync("tar", ["-czhf", archive, "build/Release/better_sqlite3.node"], { cwd: dirname(manifest) });
  return folder;
}
env.npm_config_better_sqlite3_local_prebuilds = prebuiltSqlite();

const npm = (args, cwd) =>
  execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

function packed() {
  const folder = scratchFolder();
  return join(folder, npm(["pack", "--silent", "--pack-destination", folder]).trim());
}

test.each([
  ["a packed tarball", packed],
  ["a git URL", () => `git+${pathToFileURL(process.cwd())}`],
])("installed from %s, helios start serves and crawls", { timeout: 900_000 }, async (_, locate) => {
  const home = scratchFolder();
  writeFileSync(join(home, "package.json"), "{}");
  npm(["install", locate()], home);

  const portal = await startHelios({
    command: join(home, "node_modules", ".bin", "helios"),
    cwd: projectWithExport({ tables: [tableResource("acme.shop.orders")] }),
  });
  onTestFinished(() => portal.stop());
  const page = await (await fetch(`${portal.url}assets/orders`)).text();
  expect(page).toContain("acme.shop.orders");
  expect((await fetch(new URL(/href="([^"]+\.css)"/.exec(page)[1], portal.url))).status).toBe(200);
});
