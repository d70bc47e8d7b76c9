// The cells that a row has for an asset or column, and the fingerprint that tells what they held at the export.
import { hash } from "node:crypto";
import type { AssetProfile, ColumnProfile } from "#catalog/model/asset.ts";
import type { CsvCell } from "#catalog/model/fields/field.ts";
import { type Field, fieldNamed, fieldsWith, textsOf } from "#catalog/model/fields/registry.ts";
import { spellingKey } from "#catalog/model/terms.ts";
import type { Curated } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { splitList } from "#catalog/util/split-list.ts";

export interface SheetColumn {
  name: string;
  plainForm(cell: string): string;
}

export interface FieldColumn extends CsvCell<unknown> {
  name: string;
  field: Field;
}

export const FIELD_COLUMNS = fieldsWith({}).flatMap((field): FieldColumn[] => {
  const { csv } = fieldNamed(field);
  return csv ? [csv, ...(csv.parts ?? [])].map((cell) => ({ name: field, ...cell, field })) : [];
});

/** The glossary terms that link to the asset or column. */
export const TERMS = {
  name: "terms",
  headings: ["term", "glossaryterm", "glossaryterms"],
  plainForm: (cell: string) =>
    splitList(cell)
      .map((name) => spellingKey(name))
      .sort()
      .join(),
};

/** Fingerprints count on this order. A new field comes last. */
export const COLUMNS = FIELD_COLUMNS.flatMap((column): (FieldColumn | typeof TERMS)[] =>
  column.field === "tags" ? [column, TERMS] : [column],
);

/** What a row is about. */
export interface Subject {
  asset: AssetProfile;
  column?: ColumnProfile;
  curated: Curated | undefined;
  terms: string[];
}

export function cellOf({ asset, column, terms }: Subject, heading: (typeof COLUMNS)[number]): string {
  if (!("field" in heading)) return terms.join("\n");
  const { field, write } = heading;
  // A table's domain stands in its dataset's row.
  if (field === "domain" && asset.kind !== "dataset") return "";
  const profile: Partial<Record<Field, unknown>> = column ?? asset;
  return write ? write(profile[field]) : textsOf(profile, field).join(", ");
}

function digestOf({ plainForm }: SheetColumn, cell: string): string {
  const plain = cell && plainForm(cell);
  return plain && hash("sha1", plain).slice(0, 8);
}

/** A cell's part of its row's fingerprint: `e` for an edit or `s` for anything else, then a digest. */
export const partOf = (column: SheetColumn, cell: string, isEdit: boolean): string =>
  (isEdit ? "e" : "s") + digestOf(column, cell);

/** The first release wrote three parts. A column that is newer than the file has none, and counts as empty. */
const FINGERPRINT = /^[es]([\da-f]{8})?(-[es]([\da-f]{8})?){2,}$/;

export function partsOf(cell: string | undefined): string[] | undefined {
  const fingerprint = cell?.trim().toLowerCase();
  if (!fingerprint) return undefined;
  if (FINGERPRINT.test(fingerprint)) return fingerprint.split("-");
  throw new HeliosError("invalid", "The fingerprint is not one that an export wrote. Clear that cell.");
}

interface Comparison {
  cell: string;
  current: string;
  /** The cell's part of the fingerprint. */
  exported: string | undefined;
  /** Whether anyone has ever edited it in this catalog. */
  wasEdited: boolean;
  /** The last edit came from a file of the same person, who is now mending that file. */
  isOwnImport(): boolean;
}

/** For a cell that differs from the catalog: was it the file that changed, or the catalog, or both? */
export function isOutdated(column: SheetColumn, comparison: Comparison): boolean {
  const { cell, current, exported = "", wasEdited, isOwnImport } = comparison;
  const digest = exported.slice(1);
  // An edit that this catalog never had must come from another catalog, or from before a restore.
  if (digest === digestOf(column, cell)) return wasEdited || !exported.startsWith("e");
  if (!wasEdited || digest === digestOf(column, current) || isOwnImport()) return false;
  throw new HeliosError(
    "conflict",
    `Someone changed the ${column.name} to "${current.slice(0, 200)}" after this file was exported. To replace that, clear the row's fingerprint.`,
  );
}
