// Finds the asset or column that each row of a file is about.
import { matchAssets, resolveAsset, type VisibleCatalog } from "#catalog/access";
import { readColumns, readProfiles } from "#catalog/inventory";
import type { Asset, AssetProfile } from "#catalog/model/asset.ts";
import { columnFinder, findColumn } from "#catalog/model/column-names.ts";
import { fullName, qualifiedName } from "#catalog/model/names.ts";
import { systemOf } from "#catalog/model/systems.ts";
import {
  assetByName,
  type Catalog,
  curatedAssets,
  curatedColumns,
  sourceColumns,
  sourceDescription,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import type { Subject } from "./cells.ts";
import { noting, type Problem, type SheetRow } from "./read-sheet.ts";
import { linkedTerms } from "./term-links.ts";

export interface RowSubject extends Subject {
  sourceText: string | undefined;
  /** Throws if a row without a column name seems to be about a column after all. */
  requireMeant?(): void;
}

const ASSETS_PER_BATCH = 100;

export async function groupByAsset(catalog: VisibleCatalog, rows: SheetRow[], problems: Problem[]) {
  const idsByName = new Map<string, number>();
  const rowsByAsset = new Map<number, SheetRow[]>();
  await forEachPaced(rows, (row) =>
    noting(problems, row.row, () => {
      const { namespace, project, dataset, name } = row.cells;
      const key = [namespace, project, dataset, name].join("\n");
      const id = idsByName.get(key) ?? assetIdOf(catalog, row);
      idsByName.set(key, id);
      if (!rowsByAsset.get(id)?.push(row)) rowsByAsset.set(id, [row]);
    }),
  );
  return rowsByAsset;
}

/** The name may be short or full. The row's project, dataset and namespace complete it, and must not contradict it. */
function assetIdOf(catalog: VisibleCatalog, row: SheetRow): number {
  const { name = "", project = "", dataset = "", namespace = "" } = row.cells;
  if (!name.trim()) throw new HeliosError("invalid", "The name is empty.");
  const completed = fullName({ project, dataset, table: project || dataset ? name.trim() : name });
  const agrees = (cell: string, part: string) =>
    !cell || `.${part}`.toLowerCase().endsWith(`.${cell}`.toLowerCase());
  const fits = (asset: Asset) =>
    agrees(project, asset.project) &&
    agrees(dataset, fullName({ project: asset.project, dataset: asset.dataset })) &&
    (!namespace || systemOf(namespace) === systemOf(asset.namespace));

  for (const spelling of new Set([
    namespace ? qualifiedName(namespace, completed) : completed,
    completed,
    name,
  ])) {
    const [first, ...others] = matchAssets(catalog, spelling).filter(fits);
    if (first) return others.length === 0 ? first.id : resolveAsset(catalog, spelling).id;
  }
  const place = namespace && ` in ${namespace}`;
  throw new HeliosError("not-found", `Nothing in the catalog is named "${completed.slice(0, 200)}"${place}.`);
}

/** Reads each asset once, however its rows are scattered through the file. */
export function* withSubjects(catalog: Catalog, rowsByAsset: Map<number, SheetRow[]>) {
  for (const ids of inGroups([...rowsByAsset.keys()], ASSETS_PER_BATCH)) {
    const curated = curatedAssets(catalog, ids);
    const termsOf = linkedTerms(catalog, ids);
    for (const asset of readProfiles(catalog, ids)) {
      const whole = { asset, curated: curated.get(asset.id), terms: termsOf(asset) };
      yield { rows: rowsByAsset.get(asset.id) ?? [], subjectOf: subjectFinder(catalog, whole, termsOf) };
    }
  }
}

function subjectFinder(catalog: Catalog, whole: Subject, termsOf: ReturnType<typeof linkedTerms>) {
  const { asset } = whole;
  let known: ReturnType<typeof columnsOf> | undefined;
  const columns = () => (known ??= columnsOf(catalog, asset));

  function requireMeant({ cells: { type }, unread = [] }: SheetRow): void {
    if (
      type &&
      type !== asset.kind &&
      columns().all.some((column) => column.type.toLowerCase() === type.toLowerCase())
    ) {
      throw new HeliosError(
        "invalid",
        `"${type}" is the type of a column, but it names no column. Add the name under "column".`,
      );
    }
    const isDataset = asset.kind === "dataset";
    const stray = unread.find(({ cell }) =>
      isDataset
        ? assetByName(catalog, asset.namespace, fullName({ ...asset, table: cell }))
        : columns().find(cell).length > 0,
    );
    if (!stray) return;
    const [part, headings] = isDataset ? ["table", '"dataset" and "table"'] : ["column", '"column"'];
    throw new HeliosError(
      "invalid",
      `"${stray.cell}" under "${stray.heading}" is a ${part} of ${asset.name}. If the row is about that ${part}, use ${headings} in the header. If not, delete "${stray.heading}".`,
    );
  }

  return (row: SheetRow): RowSubject => {
    const path = row.cells.column ?? "";
    const exists = path !== "" && columns().find(path).length > 0;
    // Spaces alone are an empty cell, unless a column has that name.
    if (!exists && !path.trim())
      return {
        ...whole,
        sourceText: sourceDescription(catalog, asset.id),
        requireMeant: () => requireMeant(row),
      };
    if (!exists) throw new HeliosError("not-found", `${asset.name} has no column named "${path}".`);
    const column = findColumn(asset, columns().find, path);
    const sourceText = columns().crawled(column.path)[0]?.description;
    return {
      asset,
      column,
      curated: columns().curated?.(column.path),
      terms: termsOf(asset, column),
      sourceText,
    };
  };
}

function columnsOf(catalog: Catalog, { id }: AssetProfile) {
  const all = readColumns(catalog, id);
  const crawled = columnFinder(sourceColumns(catalog, id));
  return { all, find: columnFinder(all), crawled, curated: curatedColumns(catalog, id) };
}
