// Reads REST Routine resources.

import type { Column, Routine, TableFacts } from "#catalog/model/facts.ts";
import { quoteIdentifier } from "#catalog/model/quoting.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { isObject, type JsonObject, object, objects, text } from "../shared/json.ts";
import { commonFactsOf } from "./facts.ts";

// BigQuery nests 15 levels, and an array of structs takes two here.
const MAX_DEPTH = 100;

const TYPES = new Map<unknown, Routine["type"]>([
  ["PROCEDURE", "procedure"],
  ["TABLE_VALUED_FUNCTION", "table function"],
  ["AGGREGATE_FUNCTION", "aggregate function"],
]);

const LANGUAGES = new Map<unknown, string>([
  ["JAVASCRIPT", "JavaScript"],
  ["PYTHON", "Python"],
  ["JAVA", "Java"],
  ["SCALA", "Scala"],
]);

export function routineFactsOf(resource: JsonObject): TableFacts {
  const routine: Routine = {
    type: TYPES.get(resource.routineType) ?? "function",
    language: isObject(resource.remoteFunctionOptions)
      ? "remote"
      : (LANGUAGES.get(resource.language) ?? "SQL"),
    parameters: objects(resource.arguments).map(parameterOf),
    returns: typeOf(resource.returnType) ?? tableTypeOf(resource.returnTableType),
    body: text(resource.definitionBody),
  };
  return { kind: "routine", ...commonFactsOf(resource), routine };
}

/** The columns that a table function declares. */
export function routineColumnsOf(resource: JsonObject): Column[] {
  const flatten = (fields: unknown, prefix: string): Column[] =>
    objects(fields).flatMap(({ name, type }) => {
      const { arrayElementType } = object(type);
      const { typeKind, structType } = object(arrayElementType ?? type);
      const path = prefix + (text(name) ?? "");
      const mode = arrayElementType ? "repeated" : undefined;
      return [
        { path, type: text(typeKind) ?? "UNKNOWN", mode },
        ...flatten(object(structType).fields, `${path}.`),
      ];
    });
  return flatten(object(resource.returnTableType).columns, "");
}

function parameterOf({
  name,
  argumentKind,
  mode,
  dataType,
  tableType,
}: JsonObject): Routine["parameters"][number] {
  const anyType =
    argumentKind === "ANY_TYPE" ? "ANY TYPE" : argumentKind === "ANY_TABLE" ? "ANY TABLE" : undefined;
  return {
    name: text(name) ?? "",
    type: anyType ?? typeOf(dataType) ?? tableTypeOf(tableType),
    mode: mode === "OUT" || mode === "INOUT" ? mode : undefined,
  };
}

const tableTypeOf = (type: unknown) => (isObject(type) ? `TABLE<${fieldsOf(type.columns, 0)}>` : undefined);

/** A StandardSqlDataType in SQL's words. */
function typeOf(type: unknown, depth = 0): string | undefined {
  if (depth > MAX_DEPTH)
    throw new HeliosError("too-large", `A type has more than ${MAX_DEPTH} levels of nesting.`);
  const { typeKind, arrayElementType, rangeElementType, structType } = object(type);
  if (typeKind === "STRUCT") return `STRUCT<${fieldsOf(object(structType).fields, depth)}>`;
  const element = arrayElementType ?? rangeElementType;
  return element ? `${text(typeKind)}<${typeOf(element, depth + 1) ?? "UNKNOWN"}>` : text(typeKind);
}

const fieldsOf = (fields: unknown, depth: number): string =>
  objects(fields)
    .map(({ name, type }) =>
      [text(name) && quoteIdentifier(String(name)), typeOf(type, depth + 1)].filter(Boolean).join(" "),
    )
    .join(", ");
