import { z } from "zod";
import { HeliosError } from "./errors.ts";
import { illFormedPath } from "./text.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a set of keys and values",
  record: "a set of keys and values",
};

/** Messages that read well after the key's name: "port must be a number". */
export const plainMessages: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      if (issue.origin === "number")
        return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
      return issue.minimum === 1 ? "must not be empty" : undefined;
    case "too_big": {
      const unit = issue.origin === "string" ? " characters" : issue.origin === "array" ? " items" : "";
      return `must be at most ${issue.maximum.toLocaleString("en")}${unit}`;
    }
    case "unrecognized_keys":
      return `has no key named ${issue.keys.join(" or ")}`;
    default:
      return undefined;
  }
};

/** `sources[0].path` */
export function keyPath(path: PropertyKey[]): string {
  return path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .replace(/^\./, "");
}

/** A list of a million wrong items would otherwise give a million messages, and fill the memory. */
const UP_TO_FIRST_FAULT = { error: plainMessages, abortEarly: true };

export function illFormedIssues(input: unknown) {
  const path = illFormedPath(input);
  return path ? [{ path, message: "must not hold half of a character (a lone surrogate)" }] : [];
}

/** Checks what a person or program sent, and names the first field at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, UP_TO_FIRST_FAULT);
  const issues = result.success ? illFormedIssues(result.data) : result.error.issues;
  if (result.success && issues.length === 0) return result.data;
  const faults = issues.slice(0, 5).map(({ path, message }) => `${keyPath(path) || "The input"} ${message}.`);
  throw new HeliosError("invalid", faults.join(" "));
}

// Fields of a query string, shared by the pages and the API.
export const pageParam = z.coerce.number().int().min(1).max(1_000_000).default(1);
export const filterParam = z.string().trim().max(1_024).default("");
export const flagParam = z.stringbool().default(false);

export const filterQuery = z.object({ filter: filterParam });
