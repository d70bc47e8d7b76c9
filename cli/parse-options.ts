import type { z } from "zod";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";

/** Like `parseInput`, but a fault is bad usage, and so exits with 2. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  try {
    return parseInput(schema, options);
  } catch (error) {
    throw new HeliosError("configuration", messageOf(error));
  }
}
