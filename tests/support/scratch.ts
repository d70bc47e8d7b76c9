import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let root;

/** The same for all processes of a test run. */
export function scratchRoot() {
  root ??= process.env.HELIOS_TEST_SCRATCH ?? ownRoot();
  return root;
}

/** An empty folder that is removed when the test run or benchmark ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratchRoot(), "case-"));
}

function ownRoot() {
  const folder = mkdtempSync(join(tmpdir(), "helios-test-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Vitest's global set-up: its workers are killed, so they cannot tidy up themselves. */
export function setup() {
  process.env.HELIOS_TEST_SCRATCH = ownRoot();
}
