// The browser loads this file too.
import { INSTANTS, type WarehouseType } from "./warehouse-types.ts";

interface Reformat {
  title: string;
  takes: WarehouseType[];
  gives: WarehouseType;
  /** Present where it needs a pattern. */
  examplePattern?: string;
  /** Both are SQL already. */
  sql(value: string, pattern: string): string;
}

const onText = (title: string, sql: Reformat["sql"]): Reformat => ({
  title,
  takes: ["STRING"],
  gives: "STRING",
  sql,
});

const ALL = {
  trim: onText("Trim spaces", (value) => `trim(${value})`),
  lower: onText("Lower case", (value) => `lower(${value})`),
  upper: onText("Upper case", (value) => `upper(${value})`),
  sha256: onText("Hash (SHA-256)", (value) => `to_hex(sha256(${value}))`),
  cents: {
    title: "Cents to units",
    takes: ["INT64"],
    gives: "NUMERIC",
    sql: (value) => `cast(${value} as numeric) / 100`,
  },
  "epoch-seconds": {
    title: "Seconds since 1970",
    takes: ["INT64"],
    gives: "TIMESTAMP",
    sql: (value) => `timestamp_seconds(${value})`,
  },
  "epoch-millis": {
    title: "Milliseconds since 1970",
    takes: ["INT64"],
    gives: "TIMESTAMP",
    sql: (value) => `timestamp_millis(${value})`,
  },
  "parse-time": {
    title: "Read as a time",
    takes: ["STRING"],
    gives: "TIMESTAMP",
    examplePattern: "%d/%m/%Y %H:%M",
    sql: (value, pattern) => `parse_timestamp(${pattern}, ${value})`,
  },
  "format-time": {
    title: "Write as text",
    takes: INSTANTS,
    gives: "STRING",
    examplePattern: "%Y-%m",
    sql: (value, pattern) => `format_timestamp(${pattern}, timestamp(${value}))`,
  },
} satisfies Record<string, Reformat>;

export type ReformatName = keyof typeof ALL;
export const REFORMATS: Record<ReformatName, Reformat> = ALL;
export const REFORMAT_NAMES = Object.keys(ALL) as [ReformatName, ...ReformatName[]];
