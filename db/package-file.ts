import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path inside the installed package. It holds in the source tree and in the bundles alike. */
export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("helios-catalog/package.json")), path);
}
