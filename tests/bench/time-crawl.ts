import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const usageHook = join(scratchFolder(), "usage.mjs");
writeFileSync(
  usageHook,
  `import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error("usage", JSON.stringify(process.resourceUsage())));`,
);

/** Times the whole command, from the start of its process to the end. */
export async function timeCrawl(cwd, { only = [], command = undefined } = {}) {
  const startedAt = performance.now();
  const env = { NODE_OPTIONS: `--import=${pathToFileURL(usageHook)}`, NO_PROXY: "127.0.0.1" };
  const { code, stdout, stderr } = await runHelios(["crawl", ...only, "--json"], { cwd, env, command });
  const seconds = (performance.now() - startedAt) / 1000;
  if (code !== 0) throw new Error(`The crawl ended with status ${code}: ${stderr}`);
  const usage = JSON.parse(/^usage (.*)$/m.exec(stderr)[1]);
  const { tables, retries } = JSON.parse(stdout).runs[0];
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return {
    tables,
    seconds,
    cpuSeconds,
    perSecond: tables / seconds,
    megabytes: (usage.maxRSS * 1024) / 1e6,
    retries,
  };
}
