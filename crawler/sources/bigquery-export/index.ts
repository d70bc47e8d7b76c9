import { resolve } from "node:path";
import { z } from "zod";
import type { Ref } from "#catalog/model/names.ts";
import type { SourceType } from "#catalog/model/source.ts";
import { coverageOf, selectionSettings } from "../bigquery/selection.ts";
import { exportedCoverage } from "./exported-coverage.ts";
import { diagnoseJobLog, exportedJobLog } from "./job-log.ts";
import { diagnoseExport, readExport } from "./read.ts";

const settings = { path: z.string().min(1), ...selectionSettings };

export const bigqueryExport: SourceType<typeof settings> = {
  type: "bigquery-export",
  settings,
  async open({ path, include, exclude }, configFolder) {
    const folder = resolve(configFolder, path);
    const isWanted = coverageOf({ include, exclude });
    const wasExported = await exportedCoverage(folder);
    const covers = (ref: Ref) => isWanted(ref) && wasExported(ref);
    return {
      covers,
      inventory: ({ signal }) => readExport(folder, covers, signal),
      jobLog: exportedJobLog(folder),
      diagnose: async () => [...(await diagnoseExport(folder, covers)), ...(await diagnoseJobLog(folder))],
    };
  },
};
