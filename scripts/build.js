// Builds whichever of the portal and the command line is out of date. `node scripts/build.js cli` builds one.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

process.chdir(join(import.meta.dirname, ".."));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const shared = ["package-lock.json", "scripts", "catalog", "app"];
const pages = "build/portal/server/index.js";

// Remix loads this only in `installGlobals`, which Helios never calls.
const unusedPolyfill = "@remix-run/web-fetch";

const targets = {
  portal: {
    output: pages,
    inputs: [...shared, "public", "docs/manual.md", "vite.config.ts"],
    run: buildPortal,
  },
  cli: {
    output: "build/cli/main.js",
    inputs: [...shared, "db", "cli", "crawler", "demo", pages],
    run: buildCommandLine,
  },
};

async function buildCommandLine() {
  rmSync("build/cli", { recursive: true, force: true });
  await build({
    entryPoints: {
      main: "cli/main.ts",
      worker: "cli/worker.ts",
      "crawl-helper-thread": "cli/crawl-helper-thread.ts",
      "model-process": "catalog/search/meaning/model-process.ts",
      ...(existsSync(pages) && { pages }),
    },
    outdir: "build/cli",
    bundle: true,
    splitting: true,
    platform: "node",
    target: "node20",
    format: "esm",
    external: [...Object.keys(dependencies), unusedPolyfill],
    define: { "process.env.NODE_ENV": '"production"' },
    // A server holds its source in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: "linked",
    // Bundled CommonJS packages still call `require` for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  // The model's runtime loads these from beside its own code. They are a tenth of its package.
  for (const file of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
    copyFileSync(join("node_modules/onnxruntime-web/dist", file), join("build/cli", file));
  }
}

function buildPortal() {
  const remix = "node_modules/@remix-run/dev/dist/cli.js";
  execFileSync(process.execPath, [remix, "vite:build", "--logLevel", "warn"], {
    stdio: ["ignore", process.stderr, process.stderr],
    env: { ...process.env, NODE_ENV: "production" },
  });
}

function changedSince(time, path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  return (
    stats.mtimeMs > time ||
    (stats.isDirectory() && readdirSync(path).some((name) => changedSince(time, join(path, name))))
  );
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(targets)) {
  const { output, inputs, run } = targets[name];
  const builtAt = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  if (!inputs.some((path) => changedSince(builtAt, path))) continue;
  console.error(`Building the ${name === "cli" ? "command line" : name}…`);
  const startedAt = new Date();
  await run();
  // A file saved while the build ran must count as newer than it.
  utimesSync(output, startedAt, startedAt);
}
