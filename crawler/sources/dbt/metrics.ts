import { type JsonObject, object, objects, text } from "../shared/json.ts";
import { type Manifest, parentKeysOf } from "./manifest.ts";

const nameOf = (input: unknown) => text(input) ?? text(object(input).name);

function aggregation(method: unknown, expression: unknown): string | undefined {
  if (!text(expression)) return undefined;
  return !text(method) || /^(derived|expression)$/.test(String(method))
    ? text(expression)
    : `${method}(${expression})`;
}

/** `sum(amount)`, from any of the three ways in which dbt has spelled a metric. */
export function formulaOf(manifest: Manifest, metric: JsonObject): string | undefined {
  if (!metric.type_params) {
    return aggregation(metric.calculation_method ?? metric.type, metric.expression ?? metric.sql);
  }
  const { measure, numerator, denominator, expr, metric_aggregation_params } = object(metric.type_params);
  if (numerator) return `${nameOf(numerator)} / ${nameOf(denominator)}`;
  const declared = parentKeysOf(metric)
    .flatMap((key) => objects(manifest.entries.get(key)?.measures))
    .find(({ name }) => name === nameOf(measure));
  const { agg, expr: measured, name } = declared ?? object(metric_aggregation_params);
  return aggregation(agg, measured ?? name ?? expr) ?? nameOf(measure);
}
