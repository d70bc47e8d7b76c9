import { existsSync } from "node:fs";
import { resolve } from "node:path";

const folder = resolve(process.env.HELIOS_TEST_DATA ?? "../shared/data");

/** Real inventories and SQL that belong to others. Suites that read them use `skipIf(!hasTestData)`. */
export const hasTestData = existsSync(folder);
export const testData = (...parts) => resolve(folder, ...parts);
