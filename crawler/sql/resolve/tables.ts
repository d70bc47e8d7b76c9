import type { AnalysisOptions, StoredRoutine, TableName } from "../analysis.ts";
import type { Dialect } from "../dialects.ts";
import type { TablePath } from "../parse/ast.ts";
import { type Shape, shapeOfSchema, structShape } from "./shapes.ts";
import { type TableColumn, tableRow } from "./values.ts";

const METADATA_TABLE = /^__(?:TABLES|TABLES_SUMMARY|PARTITIONS_SUMMARY|DATASETS|ALL_TABLES)__$/;

export function isMetadataView({ parts }: TablePath, { systemTables }: Dialect): boolean {
  if (systemTables?.test(parts.slice(-2).join("."))) return true;
  return parts.some((part, index) =>
    index < parts.length - 1 ? part.toUpperCase() === "INFORMATION_SCHEMA" : METADATA_TABLE.test(part),
  );
}

/** The real tables that a text names, each as one object. */
export class Tables {
  defaultProject: string;
  defaultDataset: string;
  private readonly names = new Map<string, TableName>();
  private readonly rows = new Map<TableName, TableColumn>();

  constructor(
    private readonly options: AnalysisOptions,
    private readonly dialect: Dialect,
  ) {
    this.defaultProject = options.defaultProject ?? "";
    this.defaultDataset = options.defaultDataset ?? "";
  }

  nameOf({ parts }: TablePath): TableName {
    const { isStandard } = this.dialect;
    const last = parts.at(-1) ?? "";
    const table = isStandard ? last : last.replace(/[$@].*/s, "");
    const { project, dataset } = isStandard
      ? { project: parts.at(-3) ?? this.defaultProject, dataset: parts.at(-2) ?? this.defaultDataset }
      : this.datasetOf(parts.slice(0, -1).join("."));
    return this.intern({ project, dataset, table });
  }

  routineNamed(parts: string[]): StoredRoutine | undefined {
    if (!this.options.routineOf) return undefined;
    const name = this.nameOf({ parts, isDotted: true });
    return name.dataset ? this.options.routineOf(name) : undefined;
  }

  intern({ project, dataset, table }: TableName): TableName {
    const name = { project, dataset, table };
    const key = `${project}\n${dataset}\n${table}`;
    if (!this.names.has(key)) this.names.set(key, name);
    return this.names.get(key) ?? name;
  }

  /** The dataset follows the last dot or colon, since a project may hold either: `example.com:name.shop`. */
  private datasetOf(qualifier: string): Omit<TableName, "table"> {
    const text = qualifier || this.defaultDataset;
    const split = Math.max(text.lastIndexOf("."), text.lastIndexOf(":"));
    if (split >= 0) return { project: text.slice(0, split), dataset: text.slice(split + 1) };
    return { project: this.defaultProject, dataset: text };
  }

  rowOf(name: TableName): TableColumn {
    const row =
      this.rows.get(name) ??
      tableRow(name, shapeOfSchema(this.options.columnsOf?.(name)), this.dialect.isStandard);
    this.rows.set(name, row);
    return row;
  }

  /** Later statements see the table as the script left it. Names made from literals are not passed on. */
  redefine(name: TableName, { fields, open }: Shape): void {
    const kept = fields.filter((field) => !field.fromLiteral);
    this.rows.set(
      name,
      tableRow(name, structShape(kept, open || kept.length < fields.length), this.dialect.isStandard),
    );
  }
}
