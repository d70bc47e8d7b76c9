import { defineConfig } from "vitest/config";

const patient = { testTimeout: 120_000, hookTimeout: 600_000 };

export default defineConfig({
  cacheDir: ".cache/vite",
  test: {
    // Much of the time is spent waiting for servers and browsers, so no core needs to be held back.
    maxWorkers: "100%",
    globalSetup: "./tests/support/scratch.ts",
    reporters: ["default", "./tests/support/no-skips-in-ci.ts"],
    env: { DO_NOT_TRACK: "1", METADATA_SERVER_DETECTION: "none", NO_PROXY: "127.0.0.1,localhost" },
    projects: [
      {
        extends: true,
        test: {
          ...patient,
          name: "unit",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/portal/**", "tests/interop/**"],
        },
      },
      { extends: true, test: { ...patient, name: "portal", include: ["tests/portal/**/*.test.ts"] } },
      { extends: true, test: { ...patient, name: "interop", include: ["tests/interop/**/*.test.ts"] } },
    ],
  },
});
