import type { Filter, TableName } from "../analysis.ts";
import type { Value } from "./values.ts";

/** What one statement touches, apart from its output. */
export class StatementUsage {
  readonly tables = new Set<TableName>();
  /** Values that it names, though it may go on to take only a field of them. */
  readonly named: Value[] = [];
  /** Values that it uses whole, such as conditions and keys. */
  readonly consumed: Value[] = [];
  readonly joins: [Value, Value][] = [];
  readonly filters: { value: Value; comparison: Filter["comparison"] }[] = [];
  /** That of the statements which filled the temporary tables, variables and functions it reads. */
  readonly inherited = new Set<StatementUsage>();
}
