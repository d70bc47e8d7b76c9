// Run once for each release, after `npm run build`, and commit what it writes: npx tsx tests/releases/store.ts
import { mkdirSync, writeFileSync } from "node:fs";
import { version } from "../../package.json";
import { fillAndBackUp } from "./fill.ts";
import { archiveOf, currentMigrations, FIXTURES, RELEASES_FILE, storedReleases } from "./releases.ts";

mkdirSync(FIXTURES, { recursive: true });
const secrets = await fillAndBackUp(archiveOf(version));
const releases = { ...storedReleases(), [version]: { migrations: currentMigrations(), secrets } };
writeFileSync(RELEASES_FILE, `${JSON.stringify(releases, null, 2)}\n`);
console.log(`Stored ${archiveOf(version)}. Its migrations may never change again.`);
