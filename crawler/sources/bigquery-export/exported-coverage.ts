import { join } from "node:path";
import { z } from "zod";
import { HeliosError, messageOf } from "#catalog/model/errors.ts";
import type { Ref } from "#catalog/model/names.ts";
import { parseInput } from "#catalog/model/validation.ts";
import { coverageOf, selectionSettings } from "../bigquery/selection.ts";
import { SELECTION_FILE } from "./format.ts";
import { readExportedJson } from "./manifest.ts";

const selection = z.object({ projects: z.array(z.string()).optional(), ...selectionSettings });

/** What the export set out to hold, so that narrowing an export is not taken for deletion. */
export async function exportedCoverage(folder: string): Promise<(ref: Ref) => boolean> {
  try {
    const json = await readExportedJson(folder, SELECTION_FILE);
    return json === undefined ? () => true : coverageOf(parseInput(selection, json));
  } catch (error) {
    throw new HeliosError("invalid", `${join(folder, SELECTION_FILE)} cannot be read: ${messageOf(error)}`);
  }
}
