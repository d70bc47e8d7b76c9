// Runs a BigQuery script on the fake server's warehouse. ZetaSQL, Google's own engine, parses the script and
// evaluates every query and expression in it. This file supplies the control flow, INFORMATION_SCHEMA and the DDL.
import { DAY } from "#catalog/util/time.ts";
import { clone, deleteTable, insertTable, patchTable } from "#tests/support/fake-bigquery/removal-routes.ts";
import { referenceOf } from "#tests/support/fake-bigquery/warehouse.ts";
import { literalOf, strings } from "./literals.ts";

const QUOTED = /"""(?:\\.|[^\\])*?"""|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`/gs;
/** The same length, with every string and name blanked, so that a pattern sees only code. */
const codeOf = (sql) => sql.replace(QUOTED, (quoted) => "_".repeat(quoted.length));

/** A tree of the statements that hold others. The rest are leaves: `{sql}`. */
function parse(script) {
  let rest = script.replace(/^--.*/gm, "");
  function take(pattern) {
    rest = rest.trimStart();
    const found = pattern.exec(codeOf(rest));
    const parts = found?.indices.map(([from, to]) => rest.slice(from, to));
    if (found) rest = rest.slice(found[0].length);
    return parts;
  }
  function block() {
    const body = [];
    while (rest.trim() && !/^\s*(END|ELSE|EXCEPTION)\b/.test(rest)) body.push(statement());
    return body;
  }
  function statement() {
    const [opening, first, second] =
      take(/^IF (.*?) THEN/ds) ?? take(/^FOR (\w+) IN (.*?) DO\b/ds) ?? take(/^BEGIN/d) ?? [];
    if (!opening) return { sql: take(/^([^;]*);/d)[1] };
    const body = block();
    const otherwise = take(/^(?:ELSE|EXCEPTION WHEN ERROR THEN)/d) ? block() : [];
    take(/^END[ A-Z]*;/d);
    return { word: opening.split(" ")[0], first, second, body, otherwise };
  }
  return block();
}

const text = JSON.stringify;
const pairs = (map) =>
  map && `[${Object.entries(map).map((pair) => `STRUCT(${pair.map((it) => text(it))})`)}]`;

function optionsOf(table) {
  const { expirationTime, timePartitioning, externalDataConfiguration: files } = table;
  return Object.entries({
    description: text(table.description),
    labels: pairs(table.labels),
    kms_key_name: text(table.encryptionConfiguration?.kmsKeyName),
    expiration_timestamp: expirationTime && `TIMESTAMP ${text(new Date(Number(expirationTime)))}`,
    partition_expiration_days: timePartitioning?.expirationMs && `${timePartitioning.expirationMs / DAY}.0`,
    uris: text(files?.sourceUris),
  }).filter(([, value]) => value);
}

/** Null for an option that is set to NULL, as in a patch. */
const FIELDS = {
  description: (description) => ({ description }),
  labels: (labels) => ({ labels: Object.fromEntries(labels) }),
  kms_key_name: (kmsKeyName) => ({ encryptionConfiguration: { kmsKeyName } }),
  expiration_timestamp: (time) => ({ expirationTime: time && String(Date.parse(time)) }),
  partition_expiration_days: (days) => ({ timePartitioning: { expirationMs: days && String(days * DAY) } }),
  uris: (sourceUris) => ({ externalDataConfiguration: { sourceUris } }),
};

function ddlOf(table) {
  const { type, tableReference, view, schema, externalDataConfiguration: files } = table;
  const columns = schema.fields.map(({ name, type }) => (view ? name : `${name} ${type}`));
  return [
    `CREATE ${type === "EXTERNAL" ? "EXTERNAL TABLE" : type} \`${Object.values(tableReference).join(".")}\``,
    (files || view?.useExplicitColumnNames) && `(${columns.join(", ")})`,
    files?.connectionId && `WITH CONNECTION \`${files.connectionId}\``,
    `OPTIONS(\n${optionsOf(table)
      .map((option) => `  ${option.join("=")}`)
      .join(",\n")}\n)`,
    view && `AS ${view.query}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Each view's columns, with the types that Google documents, and its rows for one table. */
const VIEWS = {
  TABLES: [
    {
      ...strings(
        "ddl",
        "default_collation_name",
        "is_change_history_enabled",
        "is_fine_grained_mutations_enabled",
      ),
      creation_time: "TIMESTAMP",
    },
    (table) => [
      {
        ddl: ddlOf(table),
        default_collation_name: table.defaultCollation,
        creation_time: text(new Date(Number(table.creationTime))).slice(1, -1),
      },
    ],
  ],
  VIEWS: [strings("view_definition"), ({ view }) => (view ? [{ view_definition: view.query }] : [])],
  TABLE_OPTIONS: [
    strings("option_name", "option_value"),
    (table) => optionsOf(table).map(([option_name, option_value]) => ({ option_name, option_value })),
  ],
  COLUMNS: [
    strings("column_name", "is_generated"),
    ({ schema }) =>
      schema.fields.map(({ name, generatedColumn }) => ({
        column_name: name,
        is_generated: generatedColumn ? "ALWAYS" : "NEVER",
      })),
  ],
  COLUMN_FIELD_PATHS: [
    { ...strings("column_name", "field_path", "description"), policy_tags: ["STRING"] },
    ({ schema }) =>
      schema.fields.map(({ name, description }) => ({
        column_name: name,
        field_path: name,
        description,
        policy_tags: [],
      })),
  ],
  KEY_COLUMN_USAGE: [strings("column_name"), () => []],
  PARTITIONS: [
    { total_rows: "INT64", last_modified_time: "TIMESTAMP" },
    (table) => [
      {
        total_rows: table.numRows,
        last_modified_time: new Date(Number(table.lastModifiedTime)).toISOString(),
      },
    ],
  ],
  SEARCH_INDEXES: [strings("ddl"), (_, fake, name) => fake.extrasOf(name).indexes.map((ddl) => ({ ddl }))],
  VECTOR_INDEXES: [strings("ddl"), () => []],
  OBJECT_PRIVILEGES: [
    strings("object_schema", "object_name", "privilege_type", "grantee"),
    ({ tableReference: { datasetId, tableId } }, fake, name) =>
      (fake.policies.get(name)?.bindings ?? []).flatMap(({ role, members }) =>
        members.map((grantee) => ({
          object_schema: datasetId,
          object_name: tableId,
          privilege_type: role,
          grantee,
        })),
      ),
  ],
  SCHEMATA_REPLICAS: [strings("schema_name", "location"), () => []],
  SCHEMATA_OPTIONS: [strings("schema_name", "option_name"), () => []],
};

const DEFINITION = { ...strings("name", "snapshot"), saved_at: "TIMESTAMP", statements: ["STRING"] };
const typeOfValue = (value) =>
  Array.isArray(value)
    ? [typeOfValue(value[0] ?? "")]
    : typeof value === "object"
      ? strings(...Object.keys(value))
      : "STRING";

export function scriptRunner(zetaSql, fake) {
  const definitions = [];
  const tableNamed = (name) => fake.warehouse.table(referenceOf(name));

  function rowsOf(view, scope) {
    const [columns, rowsFor] = VIEWS[view];
    const isRegion = scope.includes("region-");
    const { projectId, datasetId } = referenceOf(scope.replaceAll("`", ""));
    const datasets = [...fake.warehouse.project({ projectId })].filter(
      ([id]) => isRegion || id === datasetId,
    );
    const rows = datasets.flatMap(([id, { tables, resource, replicas = [] }]) => [
      ...(view === "SCHEMATA_REPLICAS" ? ["US", ...replicas] : []).map((location) => ({
        schema_name: id,
        location,
      })),
      ...[...tables].flatMap(([table_name, table]) =>
        rowsFor(table, fake, `${projectId}.${id}.${table_name}`).map((row) => ({ table_name, ...row })),
      ),
      ...(view === "OBJECT_PRIVILEGES" && resource.isOpen
        ? [{ object_name: id, grantee: `projectViewer:${projectId}` }]
        : []),
    ]);
    return literalOf([{ table_name: "STRING", ...columns }], rows);
  }

  /** Variables are the columns of an outer query, so that a table's own columns outrank them, as in BigQuery. */
  async function evaluate(expression, variables = {}) {
    const withRows = expression
      .replace(/"""[\s\S]*?"""|((?:`[^`]+`\.)+)INFORMATION_SCHEMA\.(\w+)/g, (whole, scope, view) =>
        scope ? `(SELECT * FROM UNNEST(${rowsOf(view, scope.slice(0, -1))}))` : whole,
      )
      .replace(/`[^`]+\.definitions`/, () => `UNNEST(${literalOf([DEFINITION], definitions)})`)
      .replaceAll("@@error.", "error_.");
    const columns = Object.entries(variables).map(
      ([name, { type, value }]) => `${literalOf(type, value)} AS ${name}`,
    );
    const [[json]] = await zetaSql.ask([
      `SELECT TO_JSON_STRING(${withRows}) FROM (SELECT ${["1", ...columns]})`,
    ]);
    return JSON.parse(json);
  }

  async function fieldsFrom(list = "") {
    const starts = [...codeOf(list).matchAll(/(?:^|,)\s*(\w+)\s*=/g)];
    const fields = {};
    for (const [index, { 0: lead, 1: name, index: at }] of starts.entries()) {
      const value = list.slice(at + lead.length, starts[index + 1]?.index);
      const asPairs = `ARRAY(SELECT AS STRUCT * FROM UNNEST(ARRAY<STRUCT<k STRING, v STRING>>${value}))`;
      const given = name === "labels" ? (await evaluate(asPairs)).map(Object.values) : await evaluate(value);
      Object.assign(fields, FIELDS[name](given));
    }
    return fields;
  }
  const withoutNulls = (fields) => JSON.parse(text(fields), (_, value) => value ?? undefined);

  const STATEMENTS = [
    [/^SET @@query_label|^CREATE TABLE IF NOT EXISTS `\S+\.definitions`/, () => {}],
    [
      /^DECLARE (\w+(?:, \w+)*) (\S+)/,
      (variables, names, type) => {
        const types = {
          STRING: "STRING",
          "ARRAY<STRING>": ["STRING"],
          "ARRAY<STRUCT<head": [strings("head", "tail")],
        };
        for (const name of names.split(", "))
          variables[name] = { type: types[type], value: type === "STRING" ? null : [] };
      },
    ],
    [
      /^SET (\w+) = (.*)/s,
      async (variables, name, value) => {
        variables[name].value = await evaluate(value, variables);
      },
    ],
    // Another test runs the search of the job log.
    [/^ASSERT .*\.JOBS\b/s, () => {}],
    [
      /^ASSERT (.*)\n {2}AS ('.*')$/s,
      (variables, condition, message) => evaluate(`IF(${condition}, 0, ERROR(${message}))`, variables),
    ],
    [/^RAISE USING MESSAGE = (.*)/s, (variables, message) => evaluate(`ERROR(${message})`, variables)],
    [
      /^EXECUTE IMMEDIATE (.*) INTO (\w+)$/s,
      async (variables, sql, name) => {
        variables[name].value = await evaluate(`(${await evaluate(sql, variables)})`);
      },
    ],
    [/^EXECUTE IMMEDIATE (.*)/s, async (variables, sql) => run(await evaluate(sql, variables), {})],
    [/^((?:SELECT|WITH) .*)/s, (_, query) => evaluate(`(${query})`)],
    [
      /^INSERT INTO \S+\s+VALUES (.*)/s,
      async (variables, values) => {
        definitions.push(
          await evaluate(
            `STRUCT<name STRING, snapshot STRING, saved_at TIMESTAMP, statements ARRAY<STRING>>${values}`,
            variables,
          ),
        );
      },
    ],
    [
      /^CREATE SCHEMA IF NOT EXISTS `(.*?)`/,
      (_, name) => {
        const { projectId, datasetId } = referenceOf(name);
        if (!fake.warehouse.project({ projectId }).has(datasetId))
          fake.warehouse.put({ datasetReference: { projectId, datasetId }, location: "US", isOpen: true });
      },
    ],
    [
      /^CREATE (SNAPSHOT )?TABLE `(.*?)`\s+(CLONE|COPY) `(.*?)`\s+OPTIONS \((.*)\)$/s,
      async (_, isSnapshot, to, verb, from, options) => {
        const { timePartitioning, ...fields } = withoutNulls(await fieldsFrom(options));
        const settings = { ...fields, partitionExpirationMs: timePartitioning?.expirationMs };
        clone(
          fake,
          referenceOf(from),
          referenceOf(to),
          isSnapshot ? "SNAPSHOT" : "TABLE",
          settings,
          verb === "COPY",
        );
      },
    ],
    [
      /^CREATE (?:VIEW|EXTERNAL TABLE) `(.*?)`(?:\n\((.*?)\))?\nOPTIONS\((.*)\n\)(?:\nAS (.*))?$/s,
      async (_, name, columns, options, query) => {
        const fields = columns?.split(", ").map((column) => ({ name: column.split(" ")[0], type: "STRING" }));
        const view = query && { query, useLegacySql: false, useExplicitColumnNames: columns && true };
        const body = {
          tableReference: referenceOf(name),
          schema: fields && { fields },
          view,
          ...(await fieldsFrom(options)),
        };
        insertTable(fake, { body: withoutNulls(body) });
      },
    ],
    [/^CREATE SEARCH INDEX \S+ ON `(.*?)`.*/, (_, name, sql) => fake.extrasOf(name).indexes.push(sql)],
    [
      /^ALTER (?:TABLE|VIEW) `([^`]*)` SET OPTIONS \((.*)\)$/s,
      async (_, name, options) =>
        patchTable(fake, { params: referenceOf(name), body: await fieldsFrom(options) }),
    ],
    [
      /^ALTER VIEW `([^`]*)`( ALTER COLUMN .*)/s,
      async (_, name, actions) => {
        for (const [, column, options] of actions.matchAll(
          / ALTER COLUMN `(\w+)` SET OPTIONS \((.*?)\)(?=, ALTER|$)/gs,
        ))
          Object.assign(
            tableNamed(name).schema.fields.find((field) => field.name === column),
            await fieldsFrom(options),
          );
      },
    ],
    [
      /^GRANT `(.*?)` ON (?:TABLE|VIEW|EXTERNAL TABLE) `(.*?)` TO (.*)/s,
      async (_, role, name, list) => {
        const members = await evaluate(`[${list}]`);
        const unknown = members.find(
          (member) => !/^(user|group|serviceAccount|domain|specialGroup):/.test(member),
        );
        if (unknown) throw new Error(`Invalid grantee ${unknown}`);
        fake.policies.set(name, {
          bindings: [...(fake.policies.get(name)?.bindings ?? []), { role, members }],
        });
      },
    ],
    [
      /^DROP [A-Z ]+?( IF EXISTS)? `(.*)`$/,
      (_, ifExists, name) => {
        const params = referenceOf(name);
        if (!ifExists || fake.warehouse.dataset(params).tables.has(params.tableId))
          deleteTable(fake, { params, name });
      },
    ],
  ];

  async function run(sql, variables) {
    await zetaSql.ask({ script: sql });
    const [pattern, handle] = STATEMENTS.find(([pattern]) => pattern.test(sql)) ?? [];
    if (!handle) throw new Error(`Cannot run: ${sql}`);
    await handle(variables, ...pattern.exec(sql).slice(1), sql);
  }

  async function runBlock(statements, variables) {
    for (const { sql, word, first, second, body, otherwise } of statements) {
      const withVariable = (name, value) => ({ ...variables, [name]: { type: typeOfValue(value), value } });
      if (sql) await run(sql, variables);
      else if (word === "IF")
        await runBlock((await evaluate(first, variables)) ? body : otherwise, variables);
      else if (word === "BEGIN")
        await runBlock(body, variables).catch(({ message }) =>
          runBlock(otherwise, withVariable("error_", { message })),
        );
      else {
        const query = second.replace("(SELECT", "(SELECT AS STRUCT");
        for (const row of await evaluate(`ARRAY${query}`, variables))
          await runBlock(body, withVariable(first, row));
      }
    }
  }

  return async (script) => {
    await zetaSql.ask({ script });
    await runBlock(parse(script), {});
  };
}
