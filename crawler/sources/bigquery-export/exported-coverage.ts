import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { HeliosError, messageOf } from "#catalog/model/errors.ts";
import { readJsonFile } from "#catalog/model/json-file.ts";
import type { Ref } from "#catalog/model/names.ts";
import { parseInput } from "#catalog/model/validation.ts";
import { coverageOf, selectionSettings } from "../bigquery/selection.ts";
import { SELECTION_FILE } from "./format.ts";

const selection = z.object({ projects: z.array(z.string()).optional(), ...selectionSettings });

/** What the export set out to hold, so that narrowing an export is not taken for deletion. */
export async function exportedCoverage(folder: string): Promise<(ref: Ref) => boolean> {
  const path = join(folder, SELECTION_FILE);
  if (!existsSync(path)) return () => true;
  try {
    return coverageOf(parseInput(selection, await readJsonFile(path)));
  } catch (error) {
    throw new HeliosError("invalid", `${path} cannot be read: ${messageOf(error)}`);
  }
}
