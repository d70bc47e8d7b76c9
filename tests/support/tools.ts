import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const toolsFolder = process.env.HELIOS_TEST_TOOLS ?? join(homedir(), ".cache", "helios-test-tools");

export function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * Installs a peer or server once per user, from conda-forge and then PyPI, and returns its `bin` folder.
 * Returns undefined where micromamba is absent, so that the suite can report itself as skipped.
 */
export function installTool(name, { conda, pip = [], folder = toolsFolder }) {
  const prefix = join(folder, name);
  const stamp = join(prefix, "installed.json");
  const wanted = JSON.stringify({ conda, pip });
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return join(prefix, "bin");
  const micromamba = findOnPath("micromamba");
  if (!micromamba) return undefined;

  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const run = (command, args) => execFileSync(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  run(micromamba, ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...conda]);
  if (pip.length > 0) run(join(prefix, "bin", "python"), ["-m", "pip", "install", "-q", ...pip]);
  writeFileSync(stamp, wanted);
  return join(prefix, "bin");
}
