import { fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { SourceControls } from "#catalog/sources";
import type { Catalog } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { sourceForms } from "#crawler/added/forms.ts";
import { withAddedSources } from "#crawler/added/merge-sources.ts";
import { readDraft } from "#crawler/added/read-draft.ts";
import { sourceVariables } from "#crawler/added/variables.ts";
import { descriptionWritersOf } from "#crawler/description-writers.ts";
import type { Scheduler } from "#crawler/scheduler.ts";
import { packageFile } from "#db/package-file.ts";
import { memoryFaultOf, tailOf } from "./child-output.ts";
import { probeInChildProcess } from "./probe-process.ts";

/** Checks each upload as `helios receive` in a child process, one at a time, since parsing takes seconds. */
function receiveInChildProcess(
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
      // If the child ends early, its exit status reports that.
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

interface Parts {
  catalog: Catalog;
  scheduler: Scheduler;
  workspace: { configFile: string; dataFolder: string };
  logger: Logger;
  stopping: AbortSignal;
  /** Called after a source was added, changed or removed in the portal. */
  onChange(): void;
  leaveDemo?(): void;
}

export function sourceControls({
  catalog,
  scheduler,
  workspace,
  logger,
  stopping,
  onChange,
  leaveDemo,
}: Parts): SourceControls {
  return {
    list: () => scheduler.list(),
    crawlNow: (name, request) => scheduler.crawlNow(name, request),
    receive: receiveInChildProcess(workspace, logger),
    descriptionWriters: () => descriptionWritersOf(scheduler.sources),
    setup: {
      ...probeInChildProcess(workspace.dataFolder, stopping),
      forms: sourceForms,
      variables: () => [...sourceVariables().keys()],
      namesInFile: () => scheduler.sources.filter(({ added }) => !added).map(({ name }) => name),
      check: (draft) => readDraft(draft),
      reload() {
        scheduler.replaceSources(withAddedSources(catalog, scheduler.sources));
        onChange();
      },
      leaveDemo,
    },
  };
}
