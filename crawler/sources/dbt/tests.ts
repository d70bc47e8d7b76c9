import type { DeclaredTest } from "#catalog/model/declared.ts";
import { groupBy } from "#catalog/model/group-by.ts";
import { object, text } from "../shared/json.ts";
import { unquoted } from "./columns.ts";
import { type Entry, type Manifest, parentKeysOf, settingOf } from "./manifest.ts";

const REFERENCE = /\b(?:ref|source)\(([^)]*)\)/;

/** The nodes that a test is about. A `relationships` test has two parents, and the first may be the other one. */
function subjectsOf(manifest: Manifest, test: Entry): string[] {
  const attached = text(test.attached_node);
  if (attached) return [attached];
  const parents = parentKeysOf(test);
  const model = text(test.model) ?? text(object(object(test.test_metadata).kwargs).model) ?? "";
  const quoted = REFERENCE.exec(model)?.[1]?.match(/(?<=^\s*['"]|,\s*['"])[^'"]+/g) ?? [model];
  const named = parents.filter((key) => {
    const { name, source_name } = manifest.entries.get(key) ?? ({} as Entry);
    return name === quoted.at(-1) && (model.includes("source(") ? source_name === quoted[0] : !source_name);
  });
  return named.length > 0 ? named : parents;
}

function testOf(test: Entry): DeclaredTest {
  const { name, kwargs } = object(test.test_metadata);
  const column = text(test.column_name) ?? text(object(kwargs).column_name);
  return {
    key: test.key,
    name: text(test.name) ?? test.key,
    type: text(name) ?? (test.resource_type === "unit_test" ? "unit" : "singular"),
    column: column && unquoted(column),
    severity: /^warn$/i.test(String(settingOf(test, "severity"))) ? "warn" : "error",
  };
}

/** By the key of the node that they test. */
export function testsOf(manifest: Manifest): Map<string, DeclaredTest[]> {
  return groupBy(
    manifest
      .ofType("test", "unit_test")
      .flatMap((test) => subjectsOf(manifest, test).map((key) => [key, testOf(test)] as const)),
  );
}
