import { join } from "node:path";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import type { SourceControls } from "./controls.ts";

export const MAX_UPLOAD_BYTES = 256 * 1024 * 1024;

/** A source's name begins with a letter, digit or underscore and holds no slash, so it is a safe folder name. */
export const uploadFolderOf = (dataFolder: string, source: string): string =>
  join(dataFolder, "uploads", source);

/** Resolves once the file is checked and kept. The crawl that reads it is queued then. */
export async function uploadArtifact(
  caller: Caller,
  controls: SourceControls,
  { source, file, bytes }: { source: string; file: string; bytes: Buffer },
): Promise<void> {
  requireRole(caller, "steward", "upload artifacts");
  if (!controls.list().some(({ name }) => name === source)) {
    throw new HeliosError("not-found", `No source is named "${source}".`);
  }
  await controls.receive(source, file, bytes);
  controls.crawlNow(source, {});
}
