import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join } from "node:path";

// `npm run bench -- crawl search` runs the benchmarks whose file names hold one of those words.
const words = process.argv.slice(2);
const files = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".bench.ts"))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)));

// These time nothing. They come last, so that the machine is free for other work sooner.
const isUntimed = (file) => /^(faults|search-relevance|zetasql)\./.test(file);
files.sort((a, b) => isUntimed(a) - isUntimed(b));

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} × ${cpus()[0].model}, ${memory}, Node ${process.version}`);
const failed = files.filter((file) => {
  console.log(`\n## ${file.replace(".bench.ts", "")}`);
  const args = ["--import", "tsx", join(import.meta.dirname, file)];
  return spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0;
});
if (failed.length > 0) throw new Error(`These failed: ${failed.join(", ")}`);
