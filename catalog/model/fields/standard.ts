// The fields that the rest of Helios knows by name.
import { z } from "zod";
import { type Domain, domainKey, domainNameInput } from "../domains.ts";
import { WITHHELD } from "../prose.ts";
import { emailAddress } from "../settings/access.ts";
import {
  type CsvCell,
  type CuratedField,
  type Deprecation,
  distinct,
  LIST,
  LONGEST_LIST,
  listItem,
  type StoredDeprecation,
  TEXT,
  USUAL,
  yesOrNo,
} from "./field.ts";

export const descriptionInput = z.string().max(20_000);

export const description = {
  ...TEXT,
  title: "Description",
  input: descriptionInput,
  isPlain: false,
  onColumns: true,
  overridesSource: true,
  searchedAs: "description",
  csv: {
    ...TEXT.csv,
    headings:
      "desc comment comments tabledescription tablecomment columndescription columncomment fielddescription".split(
        " ",
      ),
  },
} satisfies CuratedField<string, string>;

export const ownerInput = listItem(254).refine(
  (name) => !name.includes("@") || emailAddress.safeParse(name).success,
  "must be one e-mail address or a team's name",
);

export const ownersInput = z.array(ownerInput).max(LONGEST_LIST);

/** E-mail addresses and teams' names. Search gives them a part of their own, with people's full names. */
export const owners = {
  ...LIST,
  title: "Owners",
  input: ownersInput,
  isPlain: false,
  isInherited: true,
  searchedAs: null,
  toStore: (typed, { ownerName }) => distinct(typed.map(ownerName)),
  textsOf: (shown: { name: string }[] | undefined) => shown?.map(({ name }) => name) ?? [],
  csv: { ...LIST.csv, headings: ["owner"], plainForm: (cell) => LIST.csv.plainForm(cell.toLowerCase()) },
} satisfies CuratedField<string[], string[]>;

export const tagsInput = z.array(listItem(100)).max(LONGEST_LIST);

export const tags = {
  ...LIST,
  title: "Tags",
  input: tagsInput,
  isPlain: false,
  onColumns: true,
  searchedAs: "aliases",
  csv: { ...LIST.csv, headings: ["tag"] },
} satisfies CuratedField<string[], string[]>;

export const certified = {
  ...USUAL,
  title: "Certified",
  kind: "flag",
  input: z.boolean(),
  isPlain: false,
  // It is the company's word on an asset, so owners cannot give it to themselves.
  stewardsOnly: "certify assets",
  searchedAs: null,
  toStore: (isCertified) => isCertified || null,
  action: ({ has }) => (has ? "certified it" : "withdrew the certification"),
  csv: { ...yesOrNo(true), headings: ["certification", "iscertified"] },
} satisfies CuratedField<boolean, true>;

export const dayInput = z.iso.date("must be a date such as 2027-03-31");

const deprecationInput = z.strictObject({
  note: z.string().trim().max(2_000).optional(),
  replacement: z.string().trim().max(2_000).nullish().describe("The name of the asset to use instead"),
  date: dayInput.nullish().describe("The day on which the asset may go"),
});

export function adviceOn({ date, replacement, note }: Deprecation): string {
  return [date && `It may be removed from ${date}.`, replacement && `Use ${replacement} instead.`, note]
    .filter(Boolean)
    .join(" ");
}

type DeprecationInput = z.output<typeof deprecationInput>;

/** What a table only has from its dataset stands in the dataset's row. */
const own = (shown: Deprecation | null) => (shown?.from === "dataset" ? null : shown);

/** A spreadsheet would save a bare date in its own order of day and month, so "from" stands before it. */
const dayIn = (cell: string) => cell.trim().replace(/^from\s+/i, "");

const DEPRECATION_CELLS: CsvCell<DeprecationInput>[] = [
  {
    name: "replacement",
    headings: ["useinstead", "replacedby"],
    write: (shown: Deprecation | null) => own(shown)?.replacement ?? "",
    read: (cell) => ({ replacement: cell.trim() || null }),
    plainForm: TEXT.csv.plainForm,
  },
  {
    name: "removal_date",
    headings: [],
    write: (shown: Deprecation | null) => (own(shown)?.date ? `from ${shown?.date}` : ""),
    read: (cell) => ({ date: dayIn(cell) || null }),
    plainForm: dayIn,
  },
  {
    name: "deprecation_note",
    headings: [],
    write: (shown: Deprecation | null) => (shown?.from ? "" : (shown?.note ?? "")),
    read: (cell) => ({ note: TEXT.csv.plainForm(cell) }),
    plainForm: TEXT.csv.plainForm,
  },
];

export const deprecation = {
  ...USUAL,
  title: "Deprecation",
  kind: "record",
  input: deprecationInput,
  isPlain: false,
  isInherited: true,
  searchedAs: null,
  /** An absent part stays as it was. So does what the editor was not shown, unless they put something in its place. */
  toStore({ note, replacement, date }, context): StoredDeprecation {
    const stored = context.stored();
    const isRemoved = replacement !== undefined && stored && context.deprecation(stored).replacement;
    const keptId = isRemoved ? null : (stored?.replacementId ?? null);
    return {
      note: stored && note === WITHHELD ? stored.note : (note ?? stored?.note ?? ""),
      replacementId: replacement ? context.replacementId(replacement) : keptId,
      date: date === undefined ? (stored?.date ?? null) : date,
    };
  },
  inWords: (stored, lookups) => adviceOn(lookups.deprecation(stored)) || "Deprecated.",
  action: ({ had, has }) => (had && has ? undefined : has ? "deprecated it" : "lifted the deprecation"),
  csv: {
    ...yesOrNo({}),
    name: "deprecated",
    headings: ["isdeprecated"],
    write: (shown: Deprecation | null) => (own(shown) ? "yes" : ""),
    parts: DEPRECATION_CELLS,
  },
} satisfies CuratedField<DeprecationInput, StoredDeprecation>;

/** Only a dataset has one of its own. */
export const domain = {
  ...USUAL,
  title: "Domain",
  kind: "text",
  input: domainNameInput,
  isPlain: false,
  isInherited: true,
  searchedAs: null,
  toStore: (typed, { domainToStore }) => domainToStore(typed),
  textsOf: (shown: Domain | null | undefined) => (shown ? [shown.name] : []),
  inWords: (stored, { domainName }) => domainName(stored),
  csv: { ...TEXT.csv, headings: ["domains"], plainForm: domainKey },
} satisfies CuratedField<string, string>;

/** What people call a dashboard, which the job log knows only by an id. */
export const title = {
  ...TEXT,
  title: "Title",
  input: z
    .string()
    .trim()
    .max(200)
    .regex(/^\P{Cc}*$/u, "must be one line")
    .describe("For dashboards only"),
  isPlain: false,
  searchedAs: null,
  inWords: (stored, { shown }) => shown(stored),
  csv: null,
} satisfies CuratedField<string, string>;
