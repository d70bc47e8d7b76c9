// What sets one SQL dialect apart from another. The stages ask these entries, and never a dialect's name.
import type { SqlDialect } from "#catalog/model/systems.ts";
import { byWord, RESERVED, wordSet } from "./tokenise/keywords.ts";

/** Syntax that would mean something else, or be a name, in a dialect that lacks it. */
type Feature =
  /** `'it\'s'`, also without an `E` before it. */
  | "backslash-escapes"
  | "nested-comments"
  /** `// comment` */
  | "slash-comments"
  /** `payload:customer.name` */
  | "colon-paths"
  /** `SELECT total: price * count` */
  | "prefix-aliases"
  /** `name.upper()` */
  | "chained-calls"
  /** `SELECT COLUMNS('^price')` */
  | "column-patterns"
  /** `FROM orders o, o.items` */
  | "array-paths"
  /** `SELECT a + 1 AS b, b * 2 … WHERE b > 0` */
  | "lateral-aliases"
  /** A subquery in FROM sees the items to its left without LATERAL. */
  | "implicit-lateral"
  /** `SELECT TOP 10` */
  | "top"
  /** `CONVERT(integer, price)` */
  | "convert-casts"
  /** A CTE may read itself without RECURSIVE. */
  | "implicit-recursion"
  /** The columns of `count(*)` and `price::text` are `count` and `price`. */
  | "implied-names"
  /** `"Total"` and `total` are two columns. */
  | "case-sensitive-columns";

export interface Dialect {
  /**
   * It has the standard's quotes (`"name"`, `'it''s'`) and the grammar that PostgreSQL's relatives share, and a column
   * has no nested columns. Otherwise it is GoogleSQL.
   */
  isStandard: boolean;
  features: ReadonlySet<Feature>;
  /** The name that a word stands for, without quotes or with them. */
  fold(word: string, isQuoted: boolean): string;
  /** Never names, unless quoted. */
  reserved: ReadonlySet<string>;
  /** They are names, but begin a clause where an alias could stand. */
  clauseWords: ReadonlySet<string>;
  /** Operators that are words and work as LIKE does. */
  matchers: ReadonlySet<string>;
  /** Functions without brackets. */
  constants: ReadonlySet<string>;
  /** Qualifiers of built-in functions. */
  builtInSchemas: ReadonlySet<string>;
  /** The GoogleSQL function through which values pass in the same way. */
  synonyms: ReadonlyMap<string, string>;
  /** The position of an argument that is a bare word, such as `MONTH` or `NFKC`, and no column. */
  wordArguments: ReadonlyMap<string, number>;
  /** In their arguments `->` makes a lambda. Elsewhere it takes a field of JSON. */
  higherOrder: ReadonlySet<string>;
  /** Built-in functions that make rows of their arguments, with their columns. An empty name takes the alias. */
  generators: ReadonlyMap<string, string[]>;
  /** Tables of the server itself, as `schema.table` or `table`. INFORMATION_SCHEMA goes without saying. */
  systemTables?: RegExp;
  /** The index of an array's first element. */
  countsFrom: 0 | 1;
  /** The name of a column of VALUES, counted from 0. */
  valuesColumn(position: number): string;
  /** The name of a column that the query does not name, given how many came before it. */
  unnamedColumn(earlier: number): string;
  /** The name that PIVOT gives, from a value as it is written and the aggregate's alias. */
  pivotColumn?(value: string, aggregate: string | undefined): string;
}

const features = (...list: Feature[]): ReadonlySet<Feature> => new Set(list);
const lowerAscii = (word: string): string => word.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export const GOOGLE_SQL: Dialect = {
  isStandard: false,
  features: features("array-paths"),
  fold: (word) => word,
  reserved: RESERVED,
  clauseWords: new Set(),
  matchers: new Set(),
  constants: new Set(),
  builtInSchemas: new Set(),
  synonyms: new Map(),
  wordArguments: byWord([
    ["DATE_TRUNC DATETIME_TRUNC TIME_TRUNC TIMESTAMP_TRUNC LAST_DAY NORMALIZE NORMALIZE_AND_CASEFOLD", 1],
    ["DATE_DIFF DATETIME_DIFF TIME_DIFF TIMESTAMP_DIFF", 2],
  ]),
  higherOrder: new Set(),
  generators: new Map(),
  countsFrom: 0,
  valuesColumn: () => "",
  unnamedColumn: (earlier) => `f${earlier}_`,
};

const CLAUSES = "LIMIT OFFSET FETCH WINDOW TABLESAMPLE SET RETURNING";
const CONSTANTS = `CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_USER`;
const POSTGRES_CONSTANTS = `${CONSTANTS} SESSION_USER CURRENT_ROLE CURRENT_CATALOG CURRENT_SCHEMA`;

const POSTGRES: Dialect = {
  isStandard: true,
  features: features("nested-comments", "implied-names", "case-sensitive-columns"),
  fold: (word, isQuoted) => (isQuoted ? word : lowerAscii(word)),
  reserved: wordSet(`
    ALL AND ANY AS CASE CAST CREATE CROSS DISTINCT ELSE EXCEPT FALSE FOR FROM FULL GROUP HAVING IN INNER INTERSECT
    INTO IS JOIN LATERAL LEFT LIKE NATURAL NOT NULL ON OR ORDER RIGHT SELECT SOME THEN TRUE UNION USING WHEN WHERE WITH
  `),
  clauseWords: wordSet(CLAUSES),
  matchers: wordSet("LIKE ILIKE SIMILAR OVERLAPS"),
  constants: wordSet(`${POSTGRES_CONSTANTS} USER SYSTEM_USER`),
  builtInSchemas: wordSet("PG_CATALOG"),
  synonyms: byWord([
    ["IFF", "IF"],
    ["NVL ZEROIFNULL", "COALESCE"],
    ["ARRAY_CAT LIST_CONCAT", "ARRAY_CONCAT"],
    ["ARG_MAX ARG_MIN ARBITRARY MODE", "ANY_VALUE"],
    ["NULLIFZERO", "NULLIF"],
    ["LIST_FILTER LIST_SORT LIST_DISTINCT ARRAY_DISTINCT", "ARRAY_FILTER"],
    ["LIST ARRAYAGG ARRAY_UNIQUE_AGG", "ARRAY_AGG"],
    ["UNNEST", "ARRAY_LAST"],
    ["LIST_TRANSFORM TRANSFORM", "ARRAY_TRANSFORM"],
    ["LISTAGG JSON_AGG JSONB_AGG JSON_OBJECT_AGG JSONB_OBJECT_AGG OBJECT_AGG GROUP_CONCAT", "STRING_AGG"],
    ["MEDIAN PERCENTILE_CONT", "AVG"],
    ["BOOL_AND BOOLAND_AGG EVERY", "LOGICAL_AND"],
    ["BOOL_OR BOOLOR_AGG", "LOGICAL_OR"],
    ["COUNT_IF", "COUNTIF"],
    ["HASH HASHTEXT SHA2 SHA224 SHA384 MD5_HEX SHA1_HEX SHA2_HEX FNV_HASH FUNC_SHA1 DIGEST HMAC", "SHA256"],
    ["LEN CARDINALITY ARRAY_SIZE JSON_ARRAY_LENGTH JSONB_ARRAY_LENGTH", "LENGTH"],
    ["POSITION CHARINDEX", "STRPOS"],
    ["REGEXP_LIKE CONTAINS STARTSWITH ENDSWITH", "REGEXP_CONTAINS"],
  ]),
  wordArguments: byWord([["NORMALIZE", 1]]),
  higherOrder: new Set(),
  generators: byWord([
    [
      `UNNEST GENERATE_SERIES GENERATE_SUBSCRIPTS REGEXP_SPLIT_TO_TABLE REGEXP_MATCHES STRING_TO_TABLE
       JSON_OBJECT_KEYS JSONB_OBJECT_KEYS JSONB_PATH_QUERY JSON_TO_RECORD JSONB_TO_RECORD JSON_TO_RECORDSET
       JSONB_TO_RECORDSET JSON_POPULATE_RECORD JSONB_POPULATE_RECORD JSON_POPULATE_RECORDSET JSONB_POPULATE_RECORDSET`,
      [""],
    ],
    [
      "JSON_ARRAY_ELEMENTS JSONB_ARRAY_ELEMENTS JSON_ARRAY_ELEMENTS_TEXT JSONB_ARRAY_ELEMENTS_TEXT",
      ["value"],
    ],
    ["JSON_EACH JSONB_EACH JSON_EACH_TEXT JSONB_EACH_TEXT", ["key", "value"]],
  ]),
  systemTables: /^(?:pg_catalog\.|pg_[^.]*$)/i,
  countsFrom: 1,
  valuesColumn: (position) => `column${position + 1}`,
  unnamedColumn: (earlier) => (earlier === 0 ? "?column?" : `?column?_${earlier}`),
};

const REDSHIFT: Dialect = {
  ...POSTGRES,
  features: features(
    "backslash-escapes",
    "nested-comments",
    "array-paths",
    "lateral-aliases",
    "top",
    "convert-casts",
    "implied-names",
  ),
  fold: lowerAscii,
  countsFrom: 0,
  clauseWords: wordSet(`${CLAUSES} MINUS START CONNECT AT`),
  constants: wordSet(`${POSTGRES_CONSTANTS} USER SYSDATE CURRENT_USER_ID CURRENT_AWS_ACCOUNT`),
  wordArguments: byWord([["DATEADD DATEDIFF DATE_ADD DATE_DIFF DATE_PART PGDATE_PART", 0]]),
  systemTables: /^(?:pg_catalog\.|(?:pg|stl|stv|svl|svv|svcs|sys)_[^.]*$)/i,
  pivotColumn: (value, aggregate) => lowerAscii(withSuffix(unquoted(value), aggregate)),
};

const SNOWFLAKE: Dialect = {
  ...POSTGRES,
  features: features(
    "backslash-escapes",
    "slash-comments",
    "colon-paths",
    "lateral-aliases",
    "top",
    "implicit-recursion",
    "case-sensitive-columns",
  ),
  fold: (word, isQuoted) => (isQuoted ? word : word.toUpperCase()),
  clauseWords: wordSet(`${CLAUSES} MINUS START CONNECT SAMPLE ASOF MATCH_CONDITION`),
  matchers: wordSet("LIKE ILIKE RLIKE REGEXP"),
  constants: wordSet(CONSTANTS),
  builtInSchemas: wordSet("SNOWFLAKE"),
  wordArguments: byWord([
    ["DATEADD DATEDIFF TIMEADD TIMEDIFF TIMESTAMPADD TIMESTAMPDIFF DATE_PART DATE_TRUNC", 0],
    ["LAST_DAY", 1],
  ]),
  higherOrder: wordSet("FILTER TRANSFORM REDUCE"),
  generators: byWord([
    ["FLATTEN", ["SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS"]],
    ["SPLIT_TO_TABLE STRTOK_SPLIT_TO_TABLE", ["SEQ", "INDEX", "VALUE"]],
    ["GENERATOR", []],
  ]),
  systemTables: undefined,
  countsFrom: 0,
  valuesColumn: (position) => `COLUMN${position + 1}`,
  unnamedColumn: GOOGLE_SQL.unnamedColumn,
  pivotColumn: (value, aggregate) => withSuffix(value, aggregate),
};

const DUCKDB: Dialect = {
  ...POSTGRES,
  features: features(
    "nested-comments",
    "prefix-aliases",
    "chained-calls",
    "column-patterns",
    "implicit-lateral",
    "lateral-aliases",
  ),
  fold: (word) => word,
  clauseWords: wordSet(`${CLAUSES} ASOF POSITIONAL SEMI ANTI`),
  matchers: wordSet("LIKE ILIKE SIMILAR GLOB"),
  constants: wordSet(POSTGRES_CONSTANTS),
  wordArguments: new Map(),
  higherOrder: wordSet(`
    LIST_TRANSFORM LIST_APPLY LIST_FILTER LIST_REDUCE ARRAY_TRANSFORM ARRAY_APPLY ARRAY_FILTER ARRAY_REDUCE APPLY
    FILTER REDUCE
  `),
  generators: byWord([
    ["UNNEST", ["unnest"]],
    ["RANGE", ["range"]],
    ["GENERATE_SERIES", ["generate_series"]],
    ["JSON_EACH JSON_TREE", ["key", "value", "type", "atom", "id", "parent", "fullkey", "path"]],
  ]),
  systemTables: /^(?:pg_catalog\.|(?:pg|duckdb|sqlite)_[^.]*$)/i,
  valuesColumn: (position) => `col${position}`,
  unnamedColumn: GOOGLE_SQL.unnamedColumn,
  pivotColumn: (value, aggregate) => withSuffix(unquoted(value), aggregate),
};

const unquoted = (value: string): string => value.replace(/^'(.*)'$/s, "$1").replaceAll("''", "'");
const withSuffix = (name: string, suffix: string | undefined): string =>
  suffix ? `${name}_${suffix}` : name;

export const DIALECTS: Record<SqlDialect, Dialect> = {
  bigquery: GOOGLE_SQL,
  postgres: POSTGRES,
  redshift: REDSHIFT,
  snowflake: SNOWFLAKE,
  duckdb: DUCKDB,
};
