import { existsSync, mkdtempSync, readFileSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MEMORY = "/dev/shm";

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

/** Every commit waits for the disk, so tests keep their files in memory where there is room and programs may run. */
function hasRoomInMemory() {
  if (!existsSync(MEMORY) || /\/dev\/shm .*noexec/.test(readFileSync("/proc/mounts", "utf8"))) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize > 4 * 2 ** 30;
}

function ownRoot(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, "helios-test-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Vitest's global set-up: its workers are killed, so they cannot tidy up themselves. */
export function setup() {
  process.env.HELIOS_TEST_SCRATCH = ownRoot(hasRoomInMemory() ? MEMORY : tmpdir());
}
