// The staging model that builds a destination from its raw table.
import { stringify } from "yaml";
import { type MappedColumn, type SourceField, typeBeforeCast } from "#catalog/model/onboarding/mapping.ts";
import { REFORMATS } from "#catalog/model/onboarding/reformats.ts";
import type { WarehouseType } from "#catalog/model/onboarding/warehouse-types.ts";
import { quoteIdentifier, quoteString } from "#catalog/model/quoting.ts";
import { type DefinitionVersion, takenFields } from "./store.ts";

// dbt runs both files through Jinja, which would read `{{`, `{%` and `{#` as code.
const inSql = (quoted: string) => quoted.replaceAll("{", "\\u007b");
const inYaml = (text: string) => text.replace(/\{(?=[{%#])/g, "{{ '{' }}");

/** Tools load nested data as a struct or as JSON, and `to_json` takes either. */
function read({ steps: [column = "", ...keys], arrivesAs }: SourceField): string {
  const own = inSql(quoteIdentifier(column));
  if (keys.length === 0 && arrivesAs !== "JSON") return own;
  const nested = `to_json(${own})${keys.map((key) => `[${inSql(quoteString(key))}]`).join("")}`;
  if (arrivesAs === "JSON") return nested;
  const text = `json_value(${nested})`;
  return arrivesAs === "BYTES" ? `from_base64(${text})` : cast(text, "STRING", arrivesAs);
}

function cast(value: string, from: WarehouseType, to: WarehouseType): string {
  if (from === to) return value;
  if (from === "JSON") return `to_json_string(${value})`;
  return to === "JSON" ? `parse_json(${value})` : `cast(${value} as ${to.toLowerCase()})`;
}

function expressionOf(field: SourceField, column: MappedColumn): string {
  const { type, reformat, pattern = "" } = column;
  // Tools differ in the type that they load a plain column as, so it is always cast.
  const isPlain = field.steps.length === 1 && field.arrivesAs !== "JSON";
  const readAs = (wanted: WarehouseType) =>
    isPlain ? `cast(${read(field)} as ${wanted.toLowerCase()})` : read(field);
  if (isPlain && !reformat && type !== "JSON") return readAs(type);
  const arrived = readAs(field.arrivesAs);
  const value = reformat ? REFORMATS[reformat].sql(arrived, inSql(quoteString(pattern))) : arrived;
  return cast(value, typeBeforeCast(field, column), type);
}

export function dbtModel(version: Pick<DefinitionVersion, "content" | "baseline">) {
  const { destination, rawTable, owner, description } = version.content;
  const { primaryKey } = version.baseline;
  const name = destination.table;
  const taken = takenFields(version);

  const sql = [
    `{{ config(database='${destination.project}', schema='${destination.dataset}') }}`,
    "",
    "select",
    taken
      .map(({ field, column }) => `    ${expressionOf(field, column)} as ${quoteIdentifier(column.name)}`)
      .join(",\n"),
    `from {{ source('${rawTable.dataset}', '${rawTable.table}') }}`,
    "",
  ].join("\n");

  const columns = taken.map(({ field, column, isUnchanged }) => {
    const isKey = isUnchanged && primaryKey.length === 1 && primaryKey[0] === field.path;
    const tests = [...(isKey ? ["unique"] : []), ...(field.required ? ["not_null"] : [])];
    return {
      name: column.name,
      quote: quoteIdentifier(column.name) !== column.name || undefined,
      data_type: column.type.toLowerCase(),
      description: inYaml(field.description) || undefined,
      data_tests: tests.length > 0 ? tests : undefined,
    };
  });
  const source = { name: rawTable.dataset, database: rawTable.project, tables: [{ name: rawTable.table }] };
  const config = { meta: { owner: inYaml(owner) } };
  const model = { name, description: inYaml(description) || undefined, config, columns };
  // dbt reads YAML 1.1, in which a bare `on` or `no` is no text.
  const yaml = stringify({ version: 2, sources: [source], models: [model] }, { version: "1.1" });
  return { name, sql, yaml };
}
