import { ancestorsOf } from "#catalog/model/column-names.ts";
import { spellType } from "#catalog/model/column-types.ts";
import type { Column } from "#catalog/model/facts.ts";
import type { SourceField } from "#catalog/model/onboarding/mapping.ts";
import { type WarehouseType, widens } from "#catalog/model/onboarding/warehouse-types.ts";
import { systemOf, type UpstreamScheme } from "#catalog/model/systems.ts";

/** Tried in order, on the type in lower case. Whatever fits none arrives as text. */
type Rules = [RegExp, WarehouseType][];

const RULES: Record<UpstreamScheme, Rules> = {
  postgres: [
    [/^(smallint|integer|bigint|oid)$/, "INT64"],
    [/^(real|double precision)$/, "FLOAT64"],
    [/^boolean$/, "BOOL"],
    [/^date$/, "DATE"],
    [/^time(\(\d\))? without time zone$/, "TIME"],
    [/^timestamp(\(\d\))? without time zone$/, "DATETIME"],
    [/^timestamp(\(\d\))? with time zone$/, "TIMESTAMP"],
    [/^bytea$/, "BYTES"],
    [/^(jsonb?|hstore)$/, "JSON"],
  ],
  mysql: [
    [/^bigint\b.*unsigned/, "NUMERIC"],
    [/^((tiny|small|medium|big)?int|year)\b/, "INT64"],
    [/^(float|double)\b/, "FLOAT64"],
    [/^date$/, "DATE"],
    [/^time\b/, "TIME"],
    [/^datetime\b/, "DATETIME"],
    [/^timestamp\b/, "TIMESTAMP"],
    [/^((var)?binary|(tiny|medium|long)?blob|bit)\b/, "BYTES"],
    [/^json$/, "JSON"],
  ],
  mongodb: [
    [/^(int|long)$/, "INT64"],
    [/^(double|number)$/, "FLOAT64"],
    [/^bool(ean)?$/, "BOOL"],
    [/^(date|timestamp)$/, "TIMESTAMP"],
    [/^bindata$/, "BYTES"],
    [/^(object|array|map)$/, "JSON"],
  ],
  kafka: [
    [/^(int|long|integer)$/, "INT64"],
    [/^(float|double|number)$/, "FLOAT64"],
    [/^boolean$/, "BOOL"],
    [/^date$/, "DATE"],
    [/^time(-\w+)?$/, "TIME"],
    [/^local-timestamp-/, "DATETIME"],
    [/^(timestamp-|date-time$)/, "TIMESTAMP"],
    [/^(bytes|fixed)\b/, "BYTES"],
    [/^(record|map|object|array)$/, "JSON"],
  ],
};

/** `NUMERIC` holds 29 digits before the point and 9 after it. */
function decimalType(type: string): WarehouseType | undefined {
  const match = /^(?:numeric|decimal)(?:\((\d+)(?:, ?(-?\d+))?\))?(?: |$)/.exec(type);
  if (!match) return undefined;
  const [, precision, scale = 0] = match;
  return Number(precision) - Number(scale) <= 29 && Number(scale) <= 9 ? "NUMERIC" : "BIGNUMERIC";
}

/** The type in which an upstream column is expected to land in the warehouse. */
export function arrivalType(
  system: UpstreamScheme,
  { type, mode }: Pick<Column, "type" | "mode">,
): WarehouseType {
  if (mode === "repeated") return "JSON";
  const types = type
    .toLowerCase()
    .split(" | ")
    .map((one) => decimalType(one) ?? RULES[system].find(([pattern]) => pattern.test(one))?.[1] ?? "STRING");
  const widest = types.find((wide) => types.every((other) => widens(other, wide)));
  return widest ?? (types.includes("JSON") ? "JSON" : "STRING");
}

/** What a definition can take. Objects are flattened into their fields, and a list or a map is taken whole. */
export function sourceFields(system: UpstreamScheme, columns: Column[]): SourceField[] {
  const byPath = new Map(columns.map((column) => [column.path, column]));
  const parentsOf = (path: string) =>
    systemOf(system).hasFlatColumns ? [] : ancestorsOf(path).flatMap((above) => byPath.get(above) ?? []);
  const isWhole = ({ path, mode }: Column) => mode === "repeated" || byPath.has(`${path}.*`);
  const objects = new Set(columns.flatMap(({ path }) => parentsOf(path)));

  return columns.flatMap((column) => {
    const parents = parentsOf(column.path);
    if (parents.some(isWhole) || (objects.has(column) && !isWhole(column))) return [];
    const line = [...parents, column];
    return {
      path: column.path,
      steps: line.map(({ path }, depth) => path.slice((line[depth - 1]?.path.length ?? -1) + 1)),
      type: spellType(column),
      arrivesAs: arrivalType(system, column),
      required: line.every(({ mode }) => mode === "required"),
      description: column.description ?? "",
    };
  });
}
