// The fallback: finds tables by the words before them. In doubt it reports a read.

import type { StatementKind } from "../analysis.ts";
import type { Dialect } from "../dialects.ts";
import { wordSet } from "../tokenise/keywords.ts";
import type { Token } from "../tokenise/tokenise.ts";
import type { TablePath } from "./ast.ts";
import { Cursor, isName } from "./cursor.ts";
import { TABLE_QUALIFIERS, TEMPORARY } from "./ddl.ts";
import { LEGACY_FUNCTIONS } from "./legacy.ts";
import { parseTablePath, startsTablePath } from "./names.ts";
import type { TableScan } from "./statement-ast.ts";

const WRITES = new Map<string, StatementKind>([
  ["CREATE", "create-table"],
  ["INSERT", "insert"],
  ["UPDATE", "update"],
  ["DELETE", "delete"],
  ["MERGE", "merge"],
  ["TRUNCATE", "truncate"],
  ["LOAD", "load"],
  ["ALTER", "alter"],
  ["DROP", "drop"],
]);
const BEFORE_A_TARGET = wordSet("OR REPLACE TABLE VIEW IF NOT EXISTS INTO FROM DATA OVERWRITE");
const BEFORE_A_SOURCE = wordSet("USING TABLE CLONE COPY");
const AFTER_FROM = wordSet(
  "SELECT WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT UNION INTERSECT EXCEPT SET OMIT |>",
);

const TAKE_FROM = wordSet("EXTRACT SUBSTRING TRIM OVERLAY");

const BEFORE_A_STATEMENT = [";", "THEN", "DO"];
const LEGACY_NAME_PIECE = /^[\p{L}\p{N}_.:$@*-]+$/u;

interface Bracket {
  /** The word before the bracket. */
  opener: string;
  inFrom: boolean;
  /** The CTE whose body it holds. */
  cte?: string;
  /** The CTEs that were defined directly inside it. */
  defined?: string[];
  /** Of its FROM clause so far, since `o.items` after `orders AS o` is no table. */
  aliases?: Set<string>;
}

export function scanTables(tokens: Token[], dialect: Dialect): TableScan {
  return new TableScanner(tokens, dialect).run();
}

class TableScanner {
  private readonly cursor: Cursor;
  private readonly scan: TableScan = { kind: "other", isTemporary: false, reads: [] };
  private readonly cteNames = new Set<string>();
  private readonly outerBrackets: Bracket[] = [];
  private bracket: Bracket = { opener: "", inFrom: false };

  constructor(tokens: Token[], dialect: Dialect) {
    this.cursor = new Cursor([...tokens, { kind: "end", text: "", key: "", start: -1, end: -1 }], dialect);
  }

  run(): TableScan {
    while (this.cursor.token.kind !== "end") this.step();
    return this.scan;
  }

  private step(): void {
    const { cursor, scan } = this;
    const previous = cursor.index > 0 ? cursor.peek(-1).key : ";";
    const token = cursor.next();
    const { key } = token;
    if (previous === "." && token.kind === "word") return;
    if (key === "(" || key === "[") this.open(previous);
    else if (key === ")" || key === "]") this.close();
    else if (key === "FROM" && (previous === "DISTINCT" || TAKE_FROM.has(this.bracket.opener))) return;
    else if (key === "FROM" || key === "JOIN" || (key === "," && this.bracket.inFrom)) {
      this.bracket.inFrom = true;
      this.readSource();
    } else if (AFTER_FROM.has(key) || (key === "WITH" && !cursor.at("OFFSET"))) {
      this.bracket.inFrom = false;
      this.bracket.aliases = undefined;
      if (key === "SELECT" && scan.kind === "other") scan.kind = "query";
    } else if (BEFORE_A_SOURCE.has(key) || (key === "LIKE" && scan.kind === "create-table")) {
      if (!cursor.at("(")) this.readSource();
    } else if (!scan.target && WRITES.has(key) && BEFORE_A_STATEMENT.includes(previous)) {
      this.readTarget(WRITES.get(key) ?? "other");
    }
  }

  private open(opener: string): void {
    const { cursor } = this;
    const name = cursor.peek(-3);
    const definesCte =
      opener === "AS" && isName(name) && ["WITH", "RECURSIVE", ","].includes(cursor.peek(-4).key);
    this.outerBrackets.push(this.bracket);
    this.bracket = { opener, inFrom: false, cte: definesCte ? name.text.toUpperCase() : undefined };
  }

  /** A CTE hides a table only after its own body, which may read the table of the same name. */
  private close(): void {
    const { cte, defined = [] } = this.bracket;
    for (const name of defined) this.cteNames.delete(name);
    this.bracket = this.outerBrackets.pop() ?? { opener: "", inFrom: false };
    if (!cte || this.cteNames.has(cte)) return;
    this.cteNames.add(cte);
    this.bracket.defined ??= [];
    this.bracket.defined.push(cte);
  }

  private readTarget(kind: StatementKind): void {
    const { cursor, scan } = this;
    let namesTable = kind !== "create-table" && kind !== "alter" && kind !== "drop";
    let isView = false;
    for (;;) {
      if (cursor.acceptAny(TEMPORARY)) scan.isTemporary = true;
      const word =
        cursor.peek().key === "."
          ? undefined
          : (cursor.acceptAny(BEFORE_A_TARGET) ?? cursor.acceptAny(TABLE_QUALIFIERS));
      if (!word) break;
      isView ||= word === "VIEW";
      namesTable ||= word === "TABLE" || word === "VIEW";
    }
    if (!namesTable || cursor.at("FUNCTION")) return;
    scan.target = this.readPath();
    scan.kind = isView && kind === "create-table" ? "create-view" : kind;
  }

  private readSource(): void {
    const { cursor } = this;
    let suffix = "";
    cursor.accept("EACH");
    if (cursor.dialect.isStandard && isName(cursor.peek())) cursor.accept("ONLY");
    while (cursor.at("(") || (LEGACY_FUNCTIONS.has(cursor.token.key) && cursor.peek().key === "(")) {
      if (!cursor.at("(")) suffix = LEGACY_FUNCTIONS.get(cursor.next().key) ?? "";
      const isJoins = cursor.peek(-1).kind !== "word" || cursor.peek(-1).key === "EACH";
      cursor.next();
      this.open("");
      this.bracket.inFrom = isJoins;
    }
    const path = cursor.at("[") ? this.readLegacyPath() : this.readPath();
    if (!path || cursor.at("(")) return;
    if (!this.isLocal(path))
      this.scan.reads.push({ ...path, parts: (path.parts.join(".") + suffix).split(".") });
    cursor.accept("AS");
    if (!isName(cursor.token)) return;
    this.bracket.aliases ??= new Set();
    this.bracket.aliases.add(cursor.token.text);
  }

  private isLocal({ parts: [first = "", second], isDotted }: TablePath): boolean {
    if (second === undefined) return this.cteNames.has(first.toUpperCase());
    return isDotted && this.bracket.aliases?.has(first) === true;
  }

  private readPath(): TablePath | undefined {
    if (!startsTablePath(this.cursor)) return undefined;
    try {
      return parseTablePath(this.cursor);
    } catch {
      return undefined;
    }
  }

  /** `[project:dataset.table@decorator]` */
  private readLegacyPath(): TablePath | undefined {
    const { cursor } = this;
    let text = "";
    cursor.next();
    while (!cursor.accept("]") && LEGACY_NAME_PIECE.test(cursor.token.text) && (!text || cursor.touches()))
      text += cursor.next().text;
    return text ? { parts: text.split("."), isDotted: false } : undefined;
  }
}
