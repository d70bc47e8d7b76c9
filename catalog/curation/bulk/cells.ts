import { hash } from "node:crypto";
import type { AssetProfile, ColumnProfile } from "#catalog/model/asset.ts";
import type { Curated } from "#catalog/store";
import { splitList } from "#catalog/util/split-list.ts";

export const CSV_FIELDS = ["description", "owners", "tags"] as const;
export type CsvField = (typeof CSV_FIELDS)[number];
type Cells = Record<CsvField, string>;

/** What readers see, whether it was edited, crawled or inherited. */
export function cellsOf(subject: AssetProfile | ColumnProfile): Cells {
  return {
    description: subject.description ?? "",
    owners: "owners" in subject ? subject.owners.map(({ name }) => name).join(", ") : "",
    tags: subject.tags?.join(", ") ?? "",
  };
}

/** Equal for cells that differ only in ways that a spreadsheet or a typist brings about. */
export function plainForm(field: CsvField, cell: string): string {
  if (field === "description") return cell.replace(/\r\n?/g, "\n").trim();
  return splitList(field === "owners" ? cell.toLowerCase() : cell).join();
}

export function digestOf(field: CsvField, cell: string): string {
  const plain = plainForm(field, cell);
  return plain && hash("sha1", plain).slice(0, 8);
}

/**
 * Records what a row's cells held when they were exported, so that an import can tell the cells that someone
 * changed from those that merely grew old. Each part is `e` for an edit or `s` for anything else, then a digest.
 */
export function fingerprintOf(cells: Cells, curated: Curated | undefined): string {
  const part = (field: CsvField) => (curated?.[field]?.value ? "e" : "s") + digestOf(field, cells[field]);
  return CSV_FIELDS.map(part).join("-");
}

export const FINGERPRINT = /^[es]([\da-f]{8})?(-[es]([\da-f]{8})?){2}$/;

export function exportedAs(fingerprint: string, field: CsvField) {
  const part = fingerprint.split("-")[CSV_FIELDS.indexOf(field)] ?? "";
  return { wasEdit: part.startsWith("e"), digest: part.slice(1) };
}
