import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const INTEROP = "tests/interop/**/*.test.ts";

/** A module can be replaced only before it is loaded, so each of these files needs a process of its own. */
const mocking = readdirSync(join(import.meta.dirname, "tests"), { recursive: true, encoding: "utf8" })
  .map((file) => `tests/${file}`)
  .filter(
    (file) =>
      file.endsWith(".test.ts") && readFileSync(join(import.meta.dirname, file), "utf8").includes("vi.mock("),
  );

/** Projects do not extend the root, where `--maxWorkers` would not reach them. */
const project = (name: string, settings: object) => ({
  cacheDir: ".cache/vite",
  test: {
    name,
    // Loading the catalog's modules takes longer than most files' tests, so files share processes.
    isolate: false,
    // The default young generation is so small that a tenth of the time goes into collecting it.
    execArgv: ["--min-semi-space-size=32", "--max-semi-space-size=32"],
    testTimeout: 120_000,
    hookTimeout: 600_000,
    env: { DO_NOT_TRACK: "1", METADATA_SERVER_DETECTION: "none", NO_PROXY: "127.0.0.1,localhost" },
    ...settings,
  },
});

export default defineConfig({
  cacheDir: ".cache/vite",
  test: {
    // Much of the time is spent waiting for servers and browsers, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    globalSetup: "./tests/support/scratch.ts",
    reporters: ["default", "./tests/support/no-skips-in-ci.ts"],
    projects: [
      project("main", {
        include: ["tests/**/*.test.ts"],
        exclude: [INTEROP, ...mocking],
        provide: { screenPasses: ["light"], searchEngines: ["embedded"] },
      }),
      project("mocking", { include: mocking, isolate: true }),
      project("interop", {
        include: [INTEROP, "tests/portal/screens.test.ts", "tests/search/{engines,ranking}.test.ts"],
        exclude: mocking,
        provide: { screenPasses: ["dark", "phone"], searchEngines: ["meilisearch"] },
      }),
    ],
  },
});
