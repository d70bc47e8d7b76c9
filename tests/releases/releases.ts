import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS } from "#db/version.ts";

export const FIXTURES = join(import.meta.dirname, "fixtures");
export const RELEASES_FILE = join(FIXTURES, "releases.json");

export const archiveOf = (release) => join(FIXTURES, `${release}.tar.gz`);

/** By release: `{migrations, secrets}`. */
export const storedReleases = () =>
  existsSync(RELEASES_FILE) ? JSON.parse(readFileSync(RELEASES_FILE, "utf8")) : {};

/** Each migration's name, time and checksum, in order. */
export function currentMigrations() {
  const read = (file) => readFileSync(join(MIGRATIONS, file), "utf8").replaceAll("\r\n", "\n");
  return JSON.parse(read("meta/_journal.json")).entries.map(({ tag, when }) => ({
    tag,
    when,
    sha256: createHash("sha256")
      .update(read(`${tag}.sql`))
      .digest("hex"),
  }));
}
