import { readFileSync } from "node:fs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Remix loads these only in `installGlobals`, which Helios never calls.
const polyfills = ["undici", "@remix-run/web-fetch"];

export const notBundled = [...Object.keys(dependencies), ...polyfills];
