import type { Ref } from "#catalog/model/names.ts";
import { matchesAny } from "#catalog/model/patterns.ts";

/** A pattern is `dataset` or `dataset.table`, and may begin with the `project`. A table's name may hold dots. */
export function selectionOf(
  { include, exclude }: { include: string[]; exclude: string[] },
  project: string,
): (ref: Ref) => boolean {
  const rulesOf = (pattern: string) =>
    (pattern.startsWith(`${project}.`) ? [pattern, pattern.slice(project.length + 1)] : [pattern]).map(
      ruleOf,
    );
  const included = (include.length > 0 ? include : ["*"]).flatMap(rulesOf);
  const excluded = exclude.flatMap(rulesOf);
  return (ref) =>
    included.some(({ matches }) => matches(ref)) &&
    !excluded.some(({ matches, isWhole }) => (isWhole || ref.table !== undefined) && matches(ref));
}

function ruleOf(pattern: string) {
  const [dataset, ...rest] = pattern.split(".");
  const table = rest.join(".") || "*";
  const [isDataset, isTable] = [matchesAny([dataset || "*"]), matchesAny([table])];
  return {
    matches: (ref: Ref) => isDataset(ref.dataset) && (ref.table === undefined || isTable(ref.table)),
    isWhole: table === "*",
  };
}
