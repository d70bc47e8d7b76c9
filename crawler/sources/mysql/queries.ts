// Rows are joined here and not in SQL, since information_schema compares names without their case.
import type mysql from "mysql2/promise";
import type { TableRef } from "#catalog/model/names.ts";
import { quoteMysql } from "#catalog/model/quoting.ts";
import type { RunRequest } from "../upstream/database-source.ts";

export type RunQuery = RunRequest<mysql.Connection>;

export async function rowsOf<Row>(ask: RunQuery, sql: string, values?: unknown[]): Promise<Row[]> {
  const [rows] = await ask((client) => client.query<(Row & mysql.RowDataPacket)[]>(sql, values));
  return rows;
}

export const tableName = ({ dataset, table }: TableRef) => `${quoteMysql(dataset)}.${quoteMysql(table)}`;

export interface DatabaseRow {
  SCHEMA_NAME: string;
  /** MariaDB alone has it. */
  SCHEMA_COMMENT?: string;
}

export const DATABASES = "select * from information_schema.schemata";

export interface OfTable {
  db: string;
  tbl: string;
}

const aboutTables = (view: string, fields: string, rest = "") =>
  `select table_schema as db, table_name as tbl, ${fields} from information_schema.${view} where table_schema in (?) ${rest}`;

export interface TableRow extends OfTable {
  type: string;
  comment: string | null;
  rowCount: number | null;
  bytes: number | null;
}

export const TABLES = aboutTables(
  "tables",
  "table_type as type, table_comment as comment, table_rows as rowCount, data_length as bytes",
  "and table_type in ('BASE TABLE', 'SYSTEM VERSIONED', 'VIEW') order by 1, 2",
);

export interface ColumnRow extends OfTable {
  name: string;
  type: string;
  nullable: "YES" | "NO";
  comment: string;
}

export const COLUMNS = aboutTables(
  "columns",
  "column_name as name, column_type as type, is_nullable as nullable, column_comment as comment",
  "order by ordinal_position",
);

export interface KeyRow extends OfTable {
  name: string;
  source: string;
  targetDb: string | null;
  targetTable: string;
  target: string;
}

export const KEYS = aboutTables(
  "key_column_usage",
  `constraint_name as name, column_name as source, referenced_table_schema as targetDb,
    referenced_table_name as targetTable, referenced_column_name as target`,
  "order by constraint_name, ordinal_position",
);

export interface ViewRow extends OfTable {
  /** Empty without the SHOW VIEW privilege. */
  definition: string;
}

export const VIEWS = aboutTables("views", "view_definition as definition");

export interface PartitionRow extends OfTable {
  method: string;
  expression: string | null;
}

export const PARTITIONS = aboutTables(
  "partitions",
  "partition_method as method, partition_expression as expression",
  "and partition_name is not null",
);
