import type { Column } from "#catalog/model/facts.ts";
import { type WarehouseType, widens } from "#catalog/model/onboarding/warehouse-types.ts";
import type { UpstreamScheme } from "#catalog/model/systems.ts";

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
