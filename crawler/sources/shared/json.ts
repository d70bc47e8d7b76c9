// Readers for what outside systems send, in which any fact may be absent. One of the wrong type counts as absent.

import { parseTime } from "#catalog/util/time.ts";

export type JsonObject = Record<string, unknown>;

const LAST_INSTANT = Date.UTC(10_000, 0) - 1;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const object = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const objects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export const text = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export const flag = (value: unknown): true | undefined => value === true || undefined;

export const nonEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export const texts = (value: unknown): string[] | undefined =>
  Array.isArray(value) ? nonEmpty(value.flatMap((item) => text(item) ?? [])) : undefined;

/** BigQuery writes 64-bit integers as strings; other tools write them as numbers. */
export function count(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isInteger(number) && number >= 0 ? number : undefined;
}

/** From epoch milliseconds or RFC 3339. */
export function instant(value: unknown): number | undefined {
  const time = count(value) ?? (typeof value === "string" ? parseTime(value) : undefined);
  return time && time <= LAST_INSTANT ? time : undefined;
}
