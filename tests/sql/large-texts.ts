const times = (count, make, separator = ", ") =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);
const chain = (count, first, step, last = "*") =>
  `WITH c0 AS (${first}), ${times(count, (n) => `c${n + 1} AS (${step(`c${n}`, n)})`)} SELECT ${last} FROM c${count}`;

/** The table `wide` has this schema; no other has one. */
const WIDE = Array.from({ length: 10_000 }, (_, index) => ({ path: `a${index}`, type: "INT64" }));
export const largeOptions = {
  defaultProject: "p",
  defaultDataset: "d",
  columnsOf: ({ table }) => (table === "wide" ? WIDE : undefined),
};

/** Texts that grow with `n`, each with the number of sources that its first column then has. */
export const GROWING = {
  "chain of ORs": (n) => [`SELECT a FROM t WHERE ${times(n, (i) => `a = ${i} AND b = 'x'`, " OR ")}`, 1],
  "long sum": (n) => [`SELECT ${times(n, (i) => `a${i} * 2`, " + ")} FROM t`, n],
  "long IN list": (n) => [`SELECT a FROM t WHERE a IN (${times(n * 10, String)})`, 1],
  "long CASE": (n) => [`SELECT CASE ${times(n, (i) => `WHEN a = ${i} THEN b`, " ")} END FROM t`, 2],
  "many UNIONs": (n) => [times(n, (i) => `SELECT a, b FROM t${i} WHERE c = 1`, " UNION ALL "), n],
  "many UNIONs by name, each with a column of its own": (n) => [
    times(n, (i) => `SELECT a, b AS b${i} FROM t${i}`, " FULL UNION ALL BY NAME "),
    n,
  ],
  "many columns": (n) => [`SELECT ${times(n, (i) => `a${i % 10_000} AS b${i}`)} FROM wide`, 1],
  "many joins": (n) => [
    `SELECT t0.a FROM t0 ${times(n, (i) => `JOIN t${i + 1} ON t${i}.a = t${i + 1}.a`, " ")}`,
    1,
  ],
  "many rows": (n) => [`INSERT t (a, b) VALUES ${times(n, (i) => `(${i}, 'x')`)}`, 0],
  "chain of CTEs": (n) => [
    chain(n, "SELECT a, b FROM t", (from) => `SELECT a + b AS a, COALESCE(b, 0) b FROM ${from} WHERE b > 0`),
    2,
  ],
  "chain of stars over 10,000 columns": (n) => [
    chain(n, "SELECT * FROM wide", (from) => `SELECT * FROM ${from}`),
    1,
  ],
  "chain of unions": (n) => [
    chain(n, "SELECT a FROM t", (from, i) => `SELECT a FROM ${from} UNION ALL SELECT a FROM t${i}`),
    n + 1,
  ],
  "diamonds of joins": (n) => [
    chain(
      n,
      "SELECT a, k FROM t",
      (from) => `SELECT IF(l.a, r.a, l.a) a, k FROM ${from} l JOIN ${from} r USING (k)`,
    ),
    1,
  ],
  "diamonds of unions": (n) => [
    chain(n, "SELECT s FROM t", (from) => `SELECT * FROM ${from} UNION ALL SELECT * FROM ${from}`, "s.x.y"),
    1,
  ],
  "many columns from one long chain": (n) => [
    chain(
      n,
      "SELECT a, b FROM t",
      (from) => `SELECT a + b AS a, b FROM ${from}`,
      times(n, (i) => `ABS(a + ${i}) * b`),
    ),
    2,
  ],
  "chain of pipes": (n) => [
    `FROM t |> SELECT a, b ${times(n, () => "|> SET a = a + b |> WHERE a > 0", " ")}`,
    2,
  ],
  "chain of EXTENDs": (n) => [
    `FROM t |> SELECT a AS x0 ${times(n, (i) => `|> EXTEND x${i} + 1 AS x${i + 1}`, " ")}`,
    1,
  ],
  "chain of temporary tables": (n) => [
    `CREATE TEMP TABLE c0 AS SELECT a FROM t; ${times(n, (i) => `CREATE TEMP TABLE c${i + 1} AS SELECT IFNULL(a, 0) a FROM c${i};`, " ")} FROM c${n}`,
    1,
  ],
  "many inserts into one temporary table": (n) => [
    `CREATE TEMP TABLE c (a INT64); ${times(n, () => "INSERT c SELECT a FROM t;", " ")} FROM c`,
    1,
  ],
  "many statements": (n) => [times(n, (i) => `INSERT u${i} (a) SELECT a FROM t${i}`, ";\n"), 1],
};

/** Texts nested `n` deep, each with the levels that one step counts for. */
export const NESTED = {
  brackets: [1, (n) => `SELECT ${"(".repeat(n)}a${")".repeat(n)} FROM t`],
  calls: [1, (n) => `SELECT ${"IF(a, 1, ".repeat(n)}a${")".repeat(n)} FROM t`],
  cases: [1, (n) => `SELECT ${"CASE WHEN a THEN ".repeat(n)}a${" END".repeat(n)} FROM t`],
  structs: [1, (n) => `SELECT ${"STRUCT(".repeat(n)}a${")".repeat(n)} FROM t`],
  windows: [3, (n) => `SELECT ${"RANK() OVER (ORDER BY ".repeat(n)}a${")".repeat(n)} FROM t`],
  negations: [1, (n) => `SELECT ${"NOT ".repeat(n)}a FROM t`],
  subscripts: [1, (n) => `SELECT a${"[0]".repeat(n)} FROM t`],
  types: [1, (n) => `SELECT CAST(a AS ${"STRUCT<a ".repeat(n)}INT64${">".repeat(n)}) FROM t`],
  conditions: [1, (n) => `SELECT a FROM t WHERE ${"(".repeat(n)}a = 1${" OR b)".repeat(n)}`],
  "subqueries in FROM": [3, (n) => `${"SELECT a FROM (".repeat(n)}SELECT a FROM t${")".repeat(n)}`],
  "scalar subqueries": [3, (n) => `${"SELECT (".repeat(n)}SELECT a FROM t${")".repeat(n)}`],
  "nested CTEs": [3, (n) => `${"WITH c AS (".repeat(n)}FROM t${") FROM c".repeat(n)}`],
  "bracketed joins": [3, (n) => `SELECT 1 FROM ${"(t JOIN ".repeat(n)}t${" ON TRUE)".repeat(n)}`],
};

/** Short texts whose meaning doubles at each step. */
export const EXPLODING = {
  columns: chain(60, "SELECT a FROM t", (from) => `SELECT * FROM ${from} l, ${from} r`),
  structs: chain(60, "SELECT a AS s FROM t", (from) => `SELECT STRUCT(s AS l, s AS r) AS s FROM ${from}`),
  paths: chain(60, "SELECT s FROM t", (from) => `SELECT IF(TRUE, s.l, s.r) AS s FROM ${from}`),
  "wide unions": chain(
    2_000,
    "SELECT * FROM wide, t",
    (from) => `SELECT *, 1 FROM ${from} UNION ALL SELECT *, 2 FROM ${from}`,
  ),
};
