import { join, resolve } from "node:path";
import { z } from "zod";
import type { Ref } from "#catalog/model/names.ts";
import type { SourceType } from "#catalog/model/source.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { coverageOf, selectionSettings } from "../bigquery/selection.ts";
import { SELECTION_FILE } from "./format.ts";
import { diagnoseJobLog, exportedJobLog } from "./job-log.ts";
import { readExportedJson } from "./manifest.ts";
import { diagnoseExport, readExport } from "./read.ts";

const selection = z.object({ projects: z.array(z.string()).optional(), ...selectionSettings });

/** What the export set out to hold, so that narrowing an export is not taken for deletion. */
async function exportedCoverage(folder: string): Promise<(ref: Ref) => boolean> {
  try {
    const json = await readExportedJson(folder, SELECTION_FILE);
    return json === undefined ? () => true : coverageOf(parseInput(selection, json));
  } catch (error) {
    throw new HeliosError("invalid", `${join(folder, SELECTION_FILE)} cannot be read: ${messageOf(error)}`);
  }
}

const settings = {
  path: z
    .string()
    .min(1)
    .meta({ title: "Folder", description: "Where helios export wrote its files.", path: true }),
  ...selectionSettings,
};

export const bigqueryExport: SourceType<typeof settings> = {
  type: "bigquery-export",
  title: "BigQuery export",
  summary: "A folder of metadata that was exported from BigQuery.",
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
