import { z } from "zod";
import { HeliosError } from "#catalog/util/errors.ts";
import { splitList } from "#catalog/util/split-list.ts";

/** All that Helios asks about a field that people edit. Spread `TEXT` or `LIST` for the usual answers. */
export type CuratedField<Input = unknown, Stored = unknown> = Traits<Input, Stored> & (Plain | Bespoke);

interface Traits<Input, Stored> {
  title: string;
  /** What people may enter, whether by form, API or CSV. Null withdraws any field. */
  input: z.ZodType<Input>;
  /** Where owners may not edit it, what the refusal says that only stewards can do. */
  stewardsOnly: string | null;
  /** The part of an asset's search document that it joins. */
  searchedAs: "aliases" | "description" | null;
  /** Null withdraws the edit. */
  toStore(
    input: Input,
    context: Lookups & { stored(): Stored | null; sourceText?: string | null },
  ): Stored | null;
  /** Its text or items, from its value in a profile. */
  textsOf(shown: unknown): string[];
  /** A value as the history shows it. */
  inWords(stored: Stored, lookups: Lookups): string;
  /** What an edit did, where "set", "changed" or "withdrew" will not do. */
  action(change: { had: boolean; has: boolean }): string | undefined;
  /** A record has further columns, each of which reads as some of its keys. */
  csv: (CsvCell<Input> & { parts?: readonly CsvCell<Input>[] }) | null;
}

export interface CsvCell<Input> {
  /** The column's heading, where that is not the field's name. */
  name?: string;
  /** Other headings, in lower case without spaces or punctuation. */
  headings: readonly string[];
  /** From the field's value in a profile, where `textsOf` will not do. */
  write?(shown: unknown): string;
  read(cell: string): Input | null;
  /** Normalises away the differences that a spreadsheet or a typist introduces. */
  plainForm(cell: string): string;
}

/** Only people say it, and only of assets. Profiles hold it as stored, and the asset's page gives it an editor. */
interface Plain {
  isPlain: true;
  /** A list also takes `add…` and `remove…` in the API. */
  kind: "text" | "list";
  onColumns: false;
  isInherited: false;
  overridesSource: false;
}

/** `readProfiles` works out what is shown, and it has an editor of its own. */
interface Bespoke {
  isPlain: false;
  kind: "text" | "list" | "flag" | "record";
  onColumns: boolean;
  /** A dataset's tables take it from the dataset. */
  isInherited: boolean;
  /** It stands in for the source's description, which is kept beside it to notice a change. */
  overridesSource: boolean;
}

export interface Deprecation {
  note: string;
  /** Full name. Null too where the reader may not see it. */
  replacement: string | null;
  /** The day on which the asset may go, as `YYYY-MM-DD`. */
  date: string | null;
  /** Absent where people deprecated the asset itself. */
  from?: "dataset" | "label";
}

/** The replacement is kept by id, so that it follows a rename and can be hidden. */
export type StoredDeprecation = Pick<Deprecation, "note" | "date"> & { replacementId: number | null };

/** What a field may ask of the catalog, which answers as the editor or reader may see it. */
export interface Lookups {
  /** The address or team that someone means. */
  ownerName(typed: string): string;
  replacementId(name: string): number;
  /** What to store for the domain that someone means. */
  domainToStore(typed: string): string;
  domainName(stored: string): string;
  deprecation(stored: StoredDeprecation): Deprecation;
  /** Withheld if it names restricted data. */
  shown(text: string): string;
}

export const USUAL = {
  isPlain: true,
  onColumns: false,
  isInherited: false,
  overridesSource: false,
  stewardsOnly: null,
  textsOf: (shown: unknown) => [shown || []].flat().map(String),
  inWords: (stored: unknown) => [stored].flat().join(", "),
  action: () => undefined,
} as const;

const withPlainBreaks = (cell: string) => cell.replace(/\r\n?/g, "\n");

export const TEXT = {
  ...USUAL,
  kind: "text",
  /** Blank text, or the source's own, withdraws the edit, so that the source's later changes show. */
  toStore: (text: string, { sourceText }: { sourceText?: string | null }) =>
    text.trim() && text !== sourceText ? text : null,
  csv: {
    headings: [],
    read: (cell: string) => (cell.trim() ? withPlainBreaks(cell) : null),
    plainForm: (cell: string) => withPlainBreaks(cell).trim(),
  },
} as const;

const YES = /^(yes|y|true|x|1)$/i;
const NO = /^(no|n|false|0|)$/i;

/** Written as "yes", since a spreadsheet would save "true" in its own language. */
export const yesOrNo = <Input>(yes: Input): CsvCell<Input> => ({
  headings: [],
  write: (shown) => (shown ? "yes" : ""),
  read(cell) {
    if (YES.test(cell.trim())) return yes;
    if (NO.test(cell.trim())) return null;
    throw new HeliosError("invalid", `"${cell.slice(0, 200)}" is neither "yes" nor "no".`);
  },
  plainForm: (cell) => cell.trim().replace(YES, "yes").replace(NO, ""),
});

export const LONGEST_LIST = 50;

export const listItem = (longest: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(longest)
    .regex(/^[^,;\p{Cc}]*$/u, "must not hold a comma, a semicolon or a line break");

/** Whatever their case. Null where there are none. */
export function distinct(items: string[]): string[] | null {
  const byKey = new Map<string, string>();
  for (const item of items) if (!byKey.has(item.toLowerCase())) byKey.set(item.toLowerCase(), item);
  return byKey.size > 0 ? [...byKey.values()] : null;
}

export const LIST = {
  ...USUAL,
  kind: "list",
  toStore: distinct,
  csv: { headings: [], read: splitList, plainForm: (cell: string) => splitList(cell).join() },
} as const;
