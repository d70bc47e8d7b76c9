import { ancestorsOf } from "#catalog/model/column-names.ts";
import { spellType } from "#catalog/model/column-types.ts";
import type { Column } from "#catalog/model/facts.ts";
import type { SourceField } from "#catalog/model/onboarding/mapping.ts";
import { systemOf, type UpstreamScheme } from "#catalog/model/systems.ts";
import { arrivalType } from "./arrival-type.ts";

/** What a definition can take. Objects are flattened into their fields, and a list or a map is taken whole. */
export function sourceFields(system: UpstreamScheme, columns: Column[]): SourceField[] {
  const byPath = new Map(columns.map((column) => [column.path, column]));
  const parentsOf = (path: string) =>
    systemOf(system).hasFlatColumns ? [] : ancestorsOf(path).flatMap((above) => byPath.get(above) ?? []);
  const isWhole = ({ path, mode }: Column) => mode === "repeated" || byPath.has(`${path}.*`);
  const objects = new Set(columns.flatMap(({ path }) => parentsOf(path)));

  return columns.flatMap((column) => {
    const parents = parentsOf(column.path);
    if (parents.some(isWhole) || (objects.has(column) && !isWhole(column))) return [];
    const line = [...parents, column];
    return {
      path: column.path,
      steps: line.map(({ path }, depth) => path.slice((line[depth - 1]?.path.length ?? -1) + 1)),
      type: spellType(column),
      arrivesAs: arrivalType(system, column),
      required: line.every(({ mode }) => mode === "required"),
      description: column.description ?? "",
    };
  });
}
