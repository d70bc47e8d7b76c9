import { z } from "zod";
import { BIGQUERY, type Ref } from "#catalog/model/names.ts";
import { matchesAny } from "#catalog/util/patterns.ts";

// A dot before a colon belongs to a project id, as in `example.com:name`.
const partsOf = (pattern: string) => pattern.split(/\.(?![^:]*:)/);

const pattern = z
  .string()
  .max(1024)
  .refine((value) => partsOf(value).length <= 3 && !partsOf(value).includes(""), {
    error: "must be a pattern such as dataset, dataset.table or project.dataset.table",
  });

export const selectionSettings = {
  include: z.array(pattern).default([]).meta({
    title: "Include",
    description: "Patterns such as shop or shop.orders_*. By default, everything.",
  }),
  exclude: z
    .array(pattern)
    .default([])
    .meta({ title: "Exclude", description: "Patterns such as tmp_* or *.*_backup." }),
};

interface Selection {
  projects?: string[];
  include: string[];
  exclude: string[];
}

interface Rule {
  matches(ref: Ref): boolean;
  wholeDataset: boolean;
  namesHiddenDatasets: boolean;
}

export function projectMatcher(patterns: string[]): (project: string) => boolean {
  const isTaken = matchesAny(patterns.filter((pattern) => !pattern.startsWith("!")));
  const isLeftOut = matchesAny(
    patterns.flatMap((pattern) => (pattern.startsWith("!") ? pattern.slice(1) : [])),
  );
  return (project) => isTaken(project) && !isLeftOut(project);
}

/** Whether the settings take in a dataset or table. A dataset is in when any of its tables could be. */
export function coverageOf({ projects, include, exclude }: Selection): (ref: Ref) => boolean {
  const included = (include.length > 0 ? include : ["*"]).flatMap(rulesOf);
  const excluded = exclude.flatMap(rulesOf);
  const hasProject = projects ? projectMatcher(projects) : () => true;
  return (ref) => {
    if (ref.namespace !== BIGQUERY || !hasProject(ref.project)) return false;
    // BigQuery keeps cached results and scripts' temporary tables in datasets that start with `_`.
    const isHidden = ref.dataset.startsWith("_");
    return (
      included.some((rule) => (!isHidden || rule.namesHiddenDatasets) && rule.matches(ref)) &&
      !excluded.some((rule) => (ref.table !== undefined || rule.wholeDataset) && rule.matches(ref))
    );
  };
}

function rulesOf(pattern: string): Rule[] {
  const [first = "*", second, third] = partsOf(pattern);
  if (second === undefined) return [rule("*", first, "*")];
  if (third !== undefined) return [rule(first, second, third)];
  // Two parts are `dataset.table`, and also `project.dataset` unless the first could be any name at all.
  const couldBeProject = !/[*?]/.test(first) || /[-:]/.test(first);
  return [rule("*", first, second), ...(couldBeProject ? [rule(first, second, "*")] : [])];
}

function rule(project: string, dataset: string, table: string): Rule {
  const isProject = matchesAny([project]);
  const isDataset = matchesAny([dataset]);
  const isTable = matchesAny([table]);
  return {
    matches: (ref) =>
      isDataset(ref.dataset) && isProject(ref.project) && (ref.table === undefined || isTable(ref.table)),
    wholeDataset: table === "*",
    namesHiddenDatasets: dataset.startsWith("_"),
  };
}
