// Lets `npm start` and `npm test` work in a fresh clone, so it may import nothing that needs installing.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

function isInstalled(name, version) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
}

const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
if (!Object.entries({ ...dependencies, ...devDependencies }).every((entry) => isInstalled(...entry))) {
  console.error("Installing packages. This can take a few minutes the first time…");
  execSync("npm ci --include=dev", { stdio: "inherit" });
}
await import("./build.js");
