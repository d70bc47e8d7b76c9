// Which datasets a restriction's pattern names, and which it may have meant if it names none.
import { and, eq, gt, sql } from "drizzle-orm";
import type { DatasetRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import type { Catalog } from "#catalog/store";
import { isMisspelt } from "#catalog/util/edit-distance.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { param, preparedFor, unindexed } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";

export type DatasetName = Pick<DatasetRef, "project" | "dataset">;

const statements = preparedFor((db) => ({
  datasetsAfter: db
    .select({ id: assets.id, project: assets.project, dataset: assets.dataset })
    .from(assets)
    .where(and(eq(assets.kind, sql`'dataset'`), gt(unindexed(assets.id), param("after")))),
  holdersOfTable: db
    .$prepare<[string, string], number>(
      "select dataset_id from assets where short_name collate nocase in (?, ?) and kind <> 'dataset'",
    )
    .pluck(),
}));

export const datasetsAfter = ({ db }: Catalog, after: number) => statements(db).datasetsAfter.all({ after });

/** `bq` writes `project:dataset`, and people write `hr.*` for everything in `hr`. */
export function datasetMatcher(pattern: string): (name: DatasetName) => boolean {
  const spellings = [pattern, pattern.replace(/\.\*$/, "")].filter(Boolean);
  const readings = spellings.flatMap((spelling) => [spelling, spelling.replace(/:([^.:]*)$/, ".$1")]);
  const matches = matchesAny(readings, { ignoreCase: true });
  return ({ project, dataset }) => matches(dataset) || matches(`${project}.${dataset}`);
}

/** For a pattern that matches nothing: the datasets that hold a table of that name, and those with a name like it. */
export function datasetsMeantBy(catalog: Catalog, pattern: string) {
  const parts = pattern.toLowerCase().replace(/\.\*$/, "").split(".");
  const last = (parts.at(-1) ?? "").replace(/^.*:/, "");
  const datasets = datasetsAfter(catalog, 0);

  const holders = new Set(
    parts.length === 1 ? statements(catalog.db).holdersOfTable.all(last, familyNameOf(last) ?? last) : [],
  );
  // `hr.salaries` begins with a dataset. The first part of `*.hr` says nothing.
  const beginnings = parts
    .map((_, length) => parts.slice(0, length).join("."))
    .filter((beginning) => /[^*.]/.test(beginning) && !beginning.endsWith("*"))
    .map(datasetMatcher);
  const holding = datasets.filter((it) => holders.has(it.id) || beginnings.some((matches) => matches(it)));

  const typed = last.replaceAll("*", "");
  const resembles = ({ project, dataset }: DatasetName) =>
    isMisspelt(typed, dataset.toLowerCase()) ||
    dataset.toLowerCase().split("_").includes(typed) ||
    (parts.length === 1 && isMisspelt(typed, project.toLowerCase()));
  return { holding, resembling: holding.length > 0 || !typed ? [] : datasets.filter(resembles) };
}
