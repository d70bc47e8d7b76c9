// How a drop script saves what a snapshot does not hold. For each table it works out the statements that put it
// back, tries them under another name, and stores them in the archive. The last one compares the result.
import { isView, type TableFacts, type TableKind } from "#catalog/model/facts.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { quoteString } from "#catalog/model/quoting.ts";
import { archiveOf, type PlannedDrop, trialRefFor } from "#catalog/model/removal.ts";
import { DAY } from "#catalog/util/time.ts";
import { regionView, timestamp } from "../api/query.ts";
import { KEEP_PARTITIONS, restoreVerbOf, schemaView, sqlName } from "./statements.ts";

/** `kept` names the assets that must stay, and `reasons` says why. */
export const SCRIPT_VARIABLES = `DECLARE probe, comparison STRING;
DECLARE saved, statements ARRAY<STRING>;
DECLARE steps ARRAY<STRUCT<head STRING, tail STRING>>;
DECLARE kept, reasons ARRAY<STRING> DEFAULT [];`;

/** The kind in SQL's words. */
export const keywordOf = (kind: TableKind) =>
  kind === "external" ? "EXTERNAL TABLE" : kind.replace("-", " ").toUpperCase();

export const definitionsOf = (ref: TableRef, location: string): TableRef => ({
  ...archiveOf(ref, location),
  table: "definitions",
});

export const createDefinitions = (ref: TableRef, location: string) =>
  `CREATE TABLE IF NOT EXISTS ${sqlName(definitionsOf(ref, location))}
  (name STRING, snapshot STRING, saved_at TIMESTAMP, statements ARRAY<STRING>);`;

/** Gives one row, or none if no script has saved it. */
export const savedStatements = (ref: TableRef, location: string, snapshot: TableRef | undefined) =>
  `SELECT statements FROM ${sqlName(definitionsOf(ref, location))}
    WHERE name = ${quoteString(fullName(ref))} AND snapshot = ${quoteString(snapshot ? sqlName(snapshot) : "")}
    ORDER BY saved_at DESC LIMIT 1`;

/** SQL as a string, on its own lines so that a reviewer can read it. */
const quoteSql = (sql: string) => `"""${sql.replace(/["\\]/g, "\\$&")}"""`;

/** A date that has passed by the time of the restore would delete the table at once. */
const unlessPast = (time: string) => `IF(${time} > CURRENT_TIMESTAMP(), ${time}, NULL)`;

/** Lists all that SQL can see of the table named `@table`, a line for each trait. */
function probeOf({ ref, facts: { kind }, location }: PlannedDrop): string {
  const from = (view: string) => `FROM ${schemaView(ref, view)} AS t WHERE table_name = @table`;
  const column = (name: string, fields: string) =>
    `CONCAT('column ', ${name}, ' #', LEFT(TO_HEX(MD5(TO_JSON_STRING(${fields}))), 8))`;
  const whole = "(SELECT AS STRUCT t.* EXCEPT (table_name))";
  const traits = [
    `CONCAT('option ', option_name, ' = ', option_value) AS trait ${from("TABLE_OPTIONS")}`,
    `CONCAT('grant ', privilege_type, ' ', grantee) FROM ${regionView(ref.project, location, "OBJECT_PRIVILEGES")}
    WHERE object_schema = ${quoteString(ref.dataset)} AND object_name = @table AND NOT STARTS_WITH(grantee, 'deleted:')`,
    // The types of a view's columns follow from what its tables hold today.
    `${column("field_path", isView(kind) ? "STRUCT(description, policy_tags)" : whole)} ${from("COLUMN_FIELD_PATHS")}`,
    !isView(kind) && `${column("column_name", whole)} ${from("COLUMNS")}`,
    ...(kind === "table"
      ? [
          `CONCAT('key column ', column_name) ${from("KEY_COLUMN_USAGE")}`,
          `TO_JSON_STRING(STRUCT(default_collation_name, is_change_history_enabled, is_fine_grained_mutations_enabled)) ${from("TABLES")}`,
          // BigQuery refuses COUNT(*) on a table that requires a partition filter.
          `CONCAT('a count of ', IFNULL(SUM(total_rows), 0), ' rows') ${from("PARTITIONS")}`,
        ]
      : []),
  ];
  return traits.flatMap((trait) => (trait ? `SELECT ${trait}` : [])).join("\n  UNION ALL ");
}

/** Fails unless `@table` has the traits `@saved`. A view may gain columns, and a changed column is one that it lacks. */
const COMPARISON = `WITH found AS (@probe), saved AS (SELECT trait FROM UNNEST(@saved) AS trait)
  SELECT IF(COUNT(*) = 0, 'As saved', ERROR(CONCAT(@table, ' ', STRING_AGG(difference, '; '), '.'))) FROM (
    SELECT CONCAT('lacks ', trait) AS difference FROM saved WHERE trait NOT IN (SELECT trait FROM found)
    UNION ALL SELECT CONCAT('has gained ', trait) FROM found
    WHERE trait NOT IN (SELECT trait FROM saved) AND NOT STARTS_WITH(trait, 'column '))`;

/** A new table takes its dataset's default expirations, so its own are set even where it has none. */
function expirationsOf({ expiresAt, partitioning, kind }: TableFacts) {
  const table = `expiration_timestamp = ${expiresAt ? unlessPast(timestamp(expiresAt)) : "NULL"}`;
  if (kind !== "table" || !partitioning || partitioning.by === "range")
    return { initial: table, final: table };
  const days = partitioning.expiresAfterMs ? partitioning.expiresAfterMs / DAY : "NULL";
  return { initial: KEEP_PARTITIONS, final: `${table}, partition_expiration_days = ${days}` };
}

/** Queries for `(position, head, tail)`. The table's name goes between the two halves of a statement. */
function stepsOf({ ref, facts: { kind } }: PlannedDrop): string[] {
  const keyword = keywordOf(kind);
  const from = (view: string) => `FROM ${schemaView(ref, view)} WHERE table_name = item.id`;
  const clone = `CONCAT(' ', item.verb, ' ', item.snapshot, ' OPTIONS (', ARRAY_TO_STRING(ARRAY_CONCAT([item.initial], ARRAY(
          SELECT SUBSTR(trait, 8) FROM UNNEST(saved) AS trait
          WHERE STARTS_WITH(trait, 'option ') AND NOT REGEXP_CONTAINS(trait, '^option (partition_)?expiration_'))), ', '), ')') AS tail`;
  // SQL can neither see row access policies, which a table with a connection may have, nor keep a privacy budget.
  const ddl = `IF(REGEXP_CONTAINS(ddl, r'(?m)^\\s*(WITH CONNECTION|privacy_policy\\s*=)'), ERROR('It has a connection or a privacy policy.'),
        REGEXP_REPLACE(REGEXP_REPLACE(ddl, '^CREATE [A-Z ]+\`[^\`]+\`', ''),
          r'(?m)^(\\s*expiration_timestamp\\s*=\\s*)(TIMESTAMP "[^"]+")', r'\\1${unlessPast("\\2")}')) AS tail
        ${from("TABLES")}`;
  const steps = [
    `1 AS position, 'CREATE ${keyword} ' AS head, ${kind === "table" ? clone : ddl}`,
    // An external table cannot be altered.
    kind !== "external" && `2, 'ALTER ${keyword} ', CONCAT(' SET OPTIONS (', item.final, ')')`,
    kind === "view" &&
      `3, 'ALTER VIEW ', STRING_AGG(FORMAT(' ALTER COLUMN \`%s\` SET OPTIONS (description = %T)', column_name, description))
        ${from("COLUMN_FIELD_PATHS")} AND field_path = column_name AND description != ''`,
    `4, FORMAT('GRANT \`%s\` ON ${keyword} ', SPLIT(trait, ' ')[OFFSET(1)]) AS head,
        CONCAT(' TO ', STRING_AGG(FORMAT('%T', SPLIT(trait, ' ')[OFFSET(2)]), ', '))
        FROM UNNEST(saved) AS trait WHERE STARTS_WITH(trait, 'grant ') GROUP BY head`,
  ];
  return steps.flatMap((step) => (step ? `SELECT ${step}` : []));
}

function itemOf({ asset, ref, facts, snapshot }: PlannedDrop): string {
  const fields = {
    asset,
    id: ref.table,
    name: fullName(ref),
    path: sqlName(ref),
    snapshot: snapshot ? sqlName(snapshot) : "",
    verb: restoreVerbOf(facts),
    ...expirationsOf(facts),
  };
  return `STRUCT(${Object.entries(fields)
    .map(([name, value]) => `${quoteString(value)} AS ${name}`)
    .join(", ")})`;
}

/** For tables of one dataset and kind. It is a loop, since a script may hold a thousand shards in one megabyte. */
export function tryAndSave(drops: PlannedDrop[]): string {
  const first = drops[0] as PlannedDrop;
  const { ref, facts, location } = first;
  const trial = trialRefFor({ ...ref, table: facts.kind });
  const dropTrial = `DROP ${keywordOf(facts.kind)} IF EXISTS ${sqlName(trial)};`;
  const about = (sql: string, table: string) => `REPLACE(${sql}, '@table', FORMAT('%T', ${table}))`;
  const compare = (table: string) => `REPLACE(${about("comparison", table)}, '@saved', FORMAT('%T', saved))`;
  const stepsFor = (path: string) =>
    `SELECT CONCAT(head, ${path}, tail) AS statement FROM UNNEST(steps) WITH OFFSET AS position ORDER BY position`;
  const indexes = (facts.kind === "table" ? ["SEARCH_INDEXES", "VECTOR_INDEXES"] : []).map(
    (view) => `ARRAY(SELECT ddl FROM ${schemaView(ref, view)} WHERE table_name = item.id)`,
  );

  return `SET probe = ${quoteSql(probeOf(first))};
SET comparison = REPLACE(${quoteSql(COMPARISON)}, '@probe', probe);
${dropTrial}
FOR item IN (SELECT * FROM UNNEST([
  ${drops.map(itemOf).join(",\n  ")}])) DO
  BEGIN
    EXECUTE IMMEDIATE CONCAT('SELECT ARRAY(', ${about("probe", "item.id")}, ')') INTO saved;
    SET steps = ARRAY(SELECT AS STRUCT head, tail FROM (
      ${stepsOf(first).join("\n      UNION ALL ")})
      WHERE tail IS NOT NULL ORDER BY position);
    FOR step IN (${stepsFor(quoteString(sqlName(trial)))}) DO
      EXECUTE IMMEDIATE step.statement;
    END FOR;
    EXECUTE IMMEDIATE ${compare(quoteString(trial.table))};
    SET statements = ARRAY_CONCAT(
      ${[`ARRAY(${stepsFor("item.path")})`, ...indexes, `[${compare("item.id")}]`].join(",\n      ")});
    INSERT INTO ${sqlName(definitionsOf(ref, location))}
      VALUES (item.name, item.snapshot, CURRENT_TIMESTAMP(), statements);
  EXCEPTION WHEN ERROR THEN
    SET kept = ARRAY_CONCAT(kept, [item.asset]);
    SET reasons = ARRAY_CONCAT(reasons, [CONCAT(item.name, ' would not come back whole: ', @@error.message)]);
  END;
  ${dropTrial}
END FOR;`;
}
