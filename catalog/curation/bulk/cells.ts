import { hash } from "node:crypto";
import type { AssetProfile, ColumnProfile } from "#catalog/model/asset.ts";
import { FIELDS, type FieldWith, fieldNamed, fieldsWith, textsOf } from "#catalog/model/fields/registry.ts";
import type { Curated } from "#catalog/store";

export type CsvField = FieldWith<{ csv: object }>;
export const CSV_FIELDS = fieldsWith({}).filter((field): field is CsvField => fieldNamed(field).csv !== null);

export const cellOf = (subject: AssetProfile | ColumnProfile, field: CsvField): string =>
  textsOf(subject, field).join(", ");

export const plainForm = (field: CsvField, cell: string): string => FIELDS[field].csv.plainForm(cell);

export function digestOf(field: CsvField, cell: string): string {
  const plain = plainForm(field, cell);
  return plain && hash("sha1", plain).slice(0, 8);
}

/**
 * Records what a row's cells held when they were exported, so that an import can tell the cells that someone
 * changed from those that merely grew old. Each part is `e` for an edit or `s` for anything else, then a digest.
 */
export function rowFingerprintOf(
  subject: AssetProfile | ColumnProfile,
  curated: Curated | undefined,
): string {
  const part = (field: CsvField) =>
    (curated?.[field]?.value ? "e" : "s") + digestOf(field, cellOf(subject, field));
  return CSV_FIELDS.map(part).join("-");
}

/** The first release wrote three parts. A field that is newer than the file has none, and counts as empty. */
export const FINGERPRINT = /^[es]([\da-f]{8})?(-[es]([\da-f]{8})?){2,}$/;

export function exportedAs(fingerprint: string, field: CsvField) {
  const part = fingerprint.split("-")[CSV_FIELDS.indexOf(field)] ?? "";
  return { wasEdit: part.startsWith("e"), digest: part.slice(1) };
}
