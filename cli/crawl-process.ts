import { fork } from "node:child_process";
import type { RunCrawl } from "#crawler/scheduler.ts";
import { packageFile } from "#db/package-file.ts";

/** Runs each crawl as `helios crawl` in a child process, so that it can never stall or crash the portal. */
export function crawlInChildProcess({
  configFile,
  dataFolder,
}: {
  configFile: string;
  dataFolder: string;
}): RunCrawl {
  return ({ source, trigger, fullSweep, confirmedMissing }, signal) => {
    const args = ["crawl", source, "--config", configFile, "--data", dataFolder, "--trigger", trigger];
    if (fullSweep) args.push("--full");
    if (confirmedMissing) args.push("--confirm-up-to", String(confirmedMissing));

    return new Promise((resolve) => {
      const child = fork(packageFile("build/cli/main.js"), args, {
        signal,
        stdio: ["ignore", "inherit", "inherit", "ipc"],
      });
      child.on("exit", () => resolve());
      child.on("error", (error) => {
        if (signal.aborted) return;
        console.error(`helios: cannot start a crawl of ${source}: ${error.message}`);
        resolve();
      });
    });
  };
}
