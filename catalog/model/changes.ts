// An edit of several fields at once. An absent field stays; an empty one is withdrawn.
import { z } from "zod";
import { type Field, type Fields, type FieldWith, fieldNamed, fieldsWith } from "./fields/registry.ts";

type List = FieldWith<{ kind: "list" }>;

/** `addTags` for `tags`. */
export const amendmentKey = <Verb extends "add" | "remove", F extends Field>(verb: Verb, field: F) =>
  `${verb}${field.charAt(0).toUpperCase()}${field.slice(1)}` as `${Verb}${Capitalize<F>}`;

/** A source may have given items that nobody could type. */
const removedItems = z.array(z.string()).max(1_000).optional();

type Shape<F extends Field> = { [Name in F]: z.ZodOptional<z.ZodNullable<Fields[Name]["input"]>> } & {
  [Name in F & List as `${"add" | "remove"}${Capitalize<Name>}`]: typeof removedItems;
};

function shapeOf<F extends Field>(fields: F[]): Shape<F> {
  const shape: Record<string, z.ZodType> = {};
  for (const field of fields) {
    const { input, kind } = fieldNamed(field);
    shape[field] = input.nullish();
    if (kind !== "list") continue;
    shape[amendmentKey("add", field)] = input
      .optional()
      .describe("Added to those that it has now, whoever set them");
    shape[amendmentKey("remove", field)] = removedItems;
  }
  return shape as Shape<F>;
}

export const changesInput = z.strictObject({
  ...shapeOf(fieldsWith({})),
  columns: z
    .array(z.strictObject({ path: z.string().min(1), ...shapeOf(fieldsWith({ onColumns: true })) }))
    .max(10_000)
    .optional(),
});

export type Changes = z.input<typeof changesInput>;

/** Whether they add to a list or take from it, rather than replace it. */
export const hasAmendments = (changes: Changes): boolean =>
  [changes, ...(changes.columns ?? [])].some((part) =>
    Object.keys(part).some((key) => /^(add|remove)[A-Z]/.test(key)),
  );
