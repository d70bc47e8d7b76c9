// The types that a destination's column can have. Shared with the browser, so it imports nothing.

export const WAREHOUSE_TYPES = [
  "STRING",
  "INT64",
  "NUMERIC",
  "BIGNUMERIC",
  "FLOAT64",
  "BOOL",
  "DATE",
  "TIME",
  "DATETIME",
  "TIMESTAMP",
  "BYTES",
  "JSON",
] as const;
export type WarehouseType = (typeof WAREHOUSE_TYPES)[number];

const NUMBERS: WarehouseType[] = ["INT64", "NUMERIC", "BIGNUMERIC", "FLOAT64"];
export const INSTANTS: WarehouseType[] = ["DATE", "DATETIME", "TIMESTAMP"];

/** GoogleSQL's conversion rules, and text to and from JSON. */
export const CASTS: Record<WarehouseType, readonly WarehouseType[]> = {
  STRING: WAREHOUSE_TYPES,
  INT64: [...NUMBERS, "BOOL", "STRING"],
  NUMERIC: [...NUMBERS, "STRING"],
  BIGNUMERIC: [...NUMBERS, "STRING"],
  FLOAT64: [...NUMBERS, "STRING"],
  BOOL: ["BOOL", "INT64", "STRING"],
  DATE: [...INSTANTS, "STRING"],
  TIME: ["TIME", "STRING"],
  DATETIME: [...INSTANTS, "TIME", "STRING"],
  TIMESTAMP: [...INSTANTS, "TIME", "STRING"],
  BYTES: ["BYTES", "STRING"],
  JSON: ["JSON", "STRING"],
};

/** Whether old rows and queries survive the change, as with BigQuery's `SET DATA TYPE`. */
export function widens(from: WarehouseType, to: WarehouseType): boolean {
  return from === to || (NUMBERS.includes(from) && NUMBERS.indexOf(from) < NUMBERS.indexOf(to));
}
