import { fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { SourceControls } from "#catalog/crawls/sources.ts";
import { HeliosError } from "#catalog/model/errors.ts";
import { packageFile } from "#db/package-file.ts";
import { memoryFaultOf, tailOf } from "./child-output.ts";

/** Checks each upload as `helios receive` in a child process, one at a time, since parsing takes seconds. */
export function receiveInChildProcess(
  workspace: {
    configFile: string;
    dataFolder: string;
  },
  logger: Logger,
): SourceControls["receive"] {
  const inTurn = pLimit(1);
  return (source, file, bytes) =>
    inTurn(async () => {
      const args = [
        "receive",
        "--config",
        workspace.configFile,
        "--data",
        workspace.dataFolder,
        "--",
        source,
        file,
      ];
      const child = fork(packageFile("build/cli/main.js"), args, {
        stdio: ["pipe", "pipe", "pipe", "ipc"],
      });
      // A child that ends early is told by its exit status.
      child.stdin?.on("error", () => {}).end(bytes);
      const [answer, output, [status]] = await Promise.all([
        child.stdout && text(child.stdout),
        tailOf(child.stderr),
        once(child, "close"),
      ]);
      if (status !== 0) {
        logger.error({ source, status, output }, "upload could not be checked");
        const fault = memoryFaultOf(child);
        if (fault) throw new HeliosError("too-large", `${file} was not stored: its check ${fault}.`);
        throw new HeliosError("unavailable", `${file} could not be checked. The portal's log says why.`);
      }
      if (!answer) return;
      const { code, message } = JSON.parse(answer);
      throw new HeliosError(code, message);
    });
}
