import type { Logger } from "pino";
import type { Catalog } from "#catalog/catalog.ts";
import type { SourceControls } from "#catalog/crawls/sources.ts";
import { sourceForms } from "#crawler/added/forms.ts";
import { withAddedSources } from "#crawler/added/join.ts";
import { readDraft } from "#crawler/added/read-draft.ts";
import { sourceVariables } from "#crawler/added/variables.ts";
import { descriptionWritersOf } from "#crawler/description-writers.ts";
import type { Scheduler } from "#crawler/scheduler.ts";
import { probeInChildProcess } from "./probe-process.ts";
import { receiveInChildProcess } from "./upload-process.ts";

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

/** What the portal may ask of the sources. */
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
