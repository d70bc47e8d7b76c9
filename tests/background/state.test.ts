import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

// The pages and the command are bundled apart and share one catalog, so state goes by name and not by identity.
test("no two pieces of a catalog's state or progress have the same name", () => {
  const root = join(import.meta.dirname, "../../catalog");
  const names = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [
      ...readFileSync(join(root, file), "utf8").matchAll(
        /(ofDatasets|tateOf|progressOf|feedConsumer)(?:<[^(]*>)?\(\s*("[^"]+")/g,
      ),
    ])
    .map(([, kind, name]) => `${kind} ${name}`);
  expect(names.length).toBeGreaterThan(20);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
