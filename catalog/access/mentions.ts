// Text that names restricted data: how it is recognised, and what its author is told.

import { type Caller, GUEST } from "#catalog/model/caller.ts";
import { fieldsWith } from "#catalog/model/fields/registry.ts";
import { PROSE_FIELDS, WITHHELD } from "#catalog/model/prose.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { assetsById, type Catalog, datasetsWithName, wholeOf } from "#catalog/store";
import { someOf } from "#catalog/util/format.ts";
import { matchAssets } from "./resolve.ts";
import {
  asSeenBy,
  currentRules,
  hiddenByName,
  hiddenDatasets,
  isRestrictedFromAny,
  type VisibleCatalog,
} from "./visibility.ts";

type Guard = (text: string) => boolean;

/** Returns a test for whether text names something that the caller may not see. Such text is withheld whole. */
export function textGuard(catalog: VisibleCatalog): Guard {
  const find = finderOf(catalog, "prose");
  return (text) => !find(text).next().done;
}

/** The same for SQL. Columns do not count there, as an alias may share a hidden column's name by chance. */
export function sqlGuard(catalog: VisibleCatalog): Guard {
  const find = finderOf(catalog, "sql");
  return (sql) => !find(sql).next().done;
}

/** Yields the hidden names in a text, as they are written. */
function finderOf(catalog: VisibleCatalog, kind: "prose" | "sql") {
  if (!isRestrictedFromAny(catalog)) return (_: string) => ([] as string[]).values();
  const hidden = hiddenDatasets(catalog);
  const isHidden = hiddenByName(catalog);
  const hiddenNames = datasetNamesOf(wholeOf(catalog), hidden);

  const isHiddenDataset = (first: string, second: string) =>
    hiddenNames.has(first) ||
    isHidden({ project: "", dataset: first }) ||
    isHidden({ project: first, dataset: second });

  /** Matches `hr.x` or `acme.hr`, crawled or not. In doubt it says yes, although `hr` may be only an alias. */
  function leadsIntoHidden(name: string): boolean {
    const [first = "", second] = name.split(/[.:]/, 2);
    if (second === undefined) return false;
    // Only projects have dashes, so before a dataset one is a minus sign or begins a comment.
    const bare = first.slice(first.lastIndexOf("-") + 1);
    const [, scopedProject, scopedDataset] = /^([^:]+:[^.:]+)[.:]([^.:]+)/.exec(name) ?? [];
    return (
      hiddenNames.has(bare) ||
      isHidden({ project: "", dataset: bare }) ||
      isHidden({ project: first.replace(/^-+/, ""), dataset: second }) ||
      (scopedProject !== undefined && isHidden({ project: scopedProject, dataset: scopedDataset ?? "" }))
    );
  }

  /** A name that an unrestricted dataset has too, such as `created_at`, is no secret. */
  function isOnlyHidden(name: string): boolean {
    let isFound = kind === "prose" && !name.includes(".") && isHidden({ project: "", dataset: name });
    for (const spelling of [name, familyNameOf(name) ?? `${name}*`]) {
      for (const { datasetId, isColumn } of datasetsWithName(wholeOf(catalog), spelling)) {
        if (!hidden.has(datasetId)) return false;
        isFound ||= kind === "prose" || !isColumn;
      }
    }
    return isFound;
  }

  return function* (written: string) {
    const text = kind === "prose" ? withoutMarkup(written) : written;
    // In prose, a dot with a space only after it ends a sentence.
    const spacedDot = kind === "prose" ? / \. ?/g : / ?\. ?/g;
    const joined = text.replace(/[`"]/g, "").replace(/\s+/g, " ").replace(spacedDot, ".");
    const identifiers = new Set<string>(kind === "prose" ? text.match(USED_AS_NAME) : []);
    if (kind === "sql") {
      for (const [name, member] of unusualNamesIn(text)) {
        if (member !== undefined && isHiddenDataset(name.toLowerCase(), member.toLowerCase())) yield name;
        else if (UNUSUAL.test(name)) identifiers.add(name);
      }
    }
    for (const name of new Set(`${joined} ${text}`.match(NAMES))) {
      if (leadsIntoHidden(name.toLowerCase())) yield name;
      else for (const part of [name, ...partsOf(name)].filter(looksLikeIdentifier)) identifiers.add(part);
    }
    for (const name of identifiers) if (isOnlyHidden(name)) yield name;
  };
}

// Readers with the same restrictions share one set, which is replaced when the restrictions change.
const datasetNames = new WeakMap<ReadonlySet<number>, Set<string>>();

function datasetNamesOf(catalog: Catalog, ids: ReadonlySet<number>): Set<string> {
  const names =
    datasetNames.get(ids) ??
    new Set([...assetsById(catalog, ids).values()].map(({ dataset }) => dataset.toLowerCase()));
  datasetNames.set(ids, names);
  return names;
}

const NAMES = /[\p{L}\p{N}_-]+(?:[.:][\p{L}\p{N}_-]+)*/gu;

const UNUSUAL = /[^\p{L}\p{N}_-]/u;
const SQL_NAME = '(?:[Uu]&)?"(?:[^"]|""){1,255}"|`(?:[^`]|``){1,255}`|[\\p{L}\\p{N}_$]{1,255}';
// Only looking ahead, it tries every quote as an opening one, so a stray quote in a string or comment hides nothing.
const SQL_NAME_AND_MEMBER = new RegExp(
  `(?:(?<![\\p{L}\\p{N}_$])|(?=["\`]))(?=(${SQL_NAME})(?:\\s*\\.\\s*(${SQL_NAME}))?)`,
  "gu",
);

/** Each name with the one after its dot, where `NAMES` would break them up: `"Sales Dept"."a.b"`, `pay$eu.rates`. */
function* unusualNamesIn(sql: string): Generator<[name: string, member: string | undefined]> {
  if (!/["`$]/.test(sql)) return;
  for (const match of sql.matchAll(SQL_NAME_AND_MEMBER)) {
    const [name = "", member] = match.slice(1).filter(Boolean).map(unquoted);
    if (UNUSUAL.test(name + (member ?? "")) || /^u&/i.test(match[1] ?? "")) yield [name, member];
  }
}

/** `U&"caf\00e9"` is `café`. */
function unquoted(name: string): string {
  const [, prefix, quote, content] = /^(u&)?(["`])(.*)\2$/is.exec(name) ?? [];
  if (!quote || !content) return name;
  const plain = content.replaceAll(quote + quote, quote);
  return prefix
    ? plain.replace(/\\(\p{AHex}{4})/gu, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : plain;
}

/** Even an ordinary word is a name in backticks, or before `.column`. */
const USED_AS_NAME = /(?<=`)[\p{L}\p{N}]+(?=`)|(?<![\p{L}\p{N}_.-])[\p{L}\p{N}]{2,}(?=\.\p{L})/gu;

/** `gross_margin`, `acme-people`, `costCentre` and `fy26`, but not `budget`, `HR` or `2026`. */
const looksLikeIdentifier = (name: string) => /\p{L}/u.test(name) && /[_.\p{N}-]|\p{Ll}\p{Lu}/u.test(name);

/** A name may stand in a longer one, between Markdown's `_`, or against Japanese with no space. */
function partsOf(name: string): string[] {
  const parts = [/[^.:]+/g, /[^.:-]+/g, /[\w-]+/g].flatMap((part) => name.match(part) ?? []);
  return parts.flatMap((part) => [part, /[^_-](?:.*[^_-])?/.exec(part)?.[0] ?? part]);
}

/** Drops Markdown's escapes, e-mail addresses, and what separates names in a link, such as the console's `!2s`. */
const withoutMarkup = (text: string) =>
  text.replace(/\\(?=[_.-])/g, "").replace(/(?<![\w.+-])[\w.+-]+@[\w.-]+|%[\dA-F]{2}|!\d+s/g, " ");

function textIn(input: unknown, fields: readonly string[]): string[] {
  if (typeof input !== "object" || input === null) return [];
  return Object.entries(input).flatMap(([field, value]) =>
    typeof value === "string" && fields.includes(field) ? value : textIn(value, fields),
  );
}

const NAMES_SHOWN = 5;

interface WarningOptions {
  /** The asset that the text is attached to. Only those who may see that asset will read it. */
  about?: string;
  /**
   * Checking a draft leaves no trace, so only data that its author may see counts. Otherwise anyone could probe for
   * restricted names.
   */
  isDraft?: boolean;
}

/** A warning for the author if any text in `input`, at any depth, names restricted data. */
export function warnAuthor(
  catalog: VisibleCatalog,
  input: unknown,
  { about, isDraft = false }: WarningOptions = {},
): string | undefined {
  const teams = [...new Set(currentRules(catalog).flatMap(({ teams }) => teams))].sort();
  const memberOf = (...teams: string[]): Caller => ({ ...GUEST, teams });
  const namesIn = (text: string, reader: Caller) => [...finderOf(asSeenBy(catalog, reader), "prose")(text)];
  const [asset] = about ? matchAssets(catalog, about) : [];
  const reaches = (reader: Caller) =>
    !asset || !hiddenDatasets(asSeenBy(catalog, reader)).has(asset.datasetId);
  // It is enough to check the readers who may see the least.
  const audience = reaches(GUEST) ? [GUEST] : teams.map((team) => memberOf(team)).filter(reaches);

  /** `names` is empty where the author may not know them all. */
  function check(fields: readonly string[]) {
    const text = textIn(input, fields).join("\n");
    const unseen = new Set(namesIn(text, catalog.caller));
    if (unseen.size > 0 && !isDraft) return { names: [], opening: "This names restricted data." };
    const names = [...new Set(audience.flatMap((it) => namesIn(text, it)))].filter((it) => !unseen.has(it));
    if (names.length === 0) return undefined;
    return { names, opening: `This names restricted data (${someOf(names, NAMES_SHOWN)}).` };
  }

  function readersOf(names: string[]): string {
    const text = names.map((name) => `\`${name}\``).join(" ");
    const maySee = (reader: Caller) => reaches(reader) && namesIn(text, reader).length === 0;
    const able = teams.filter((team) => maySee(memberOf(team)));
    // A reader may need to be in two teams at once.
    if (names.length === 0 || (able.length === 0 && maySee(memberOf(...teams))))
      return "those who may see that data";
    if (able.length === 0) return "administrators";
    return `administrators and the team${able.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(able)}`;
  }

  const withheld = check(PROSE_FIELDS.withheld);
  const shown = check([...PROSE_FIELDS.shown, ...fieldsWith({ kind: "text", isPlain: true })]);
  const sentences = [
    withheld && `${withheld.opening} Only ${readersOf(withheld.names)} will see it.`,
    shown &&
      `${shown.opening} Descriptions and definitions are shown as written, also to people who may not see that data.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** A note as this reader may see it. */
export function shownText(catalog: VisibleCatalog, text: string): string {
  return text && textGuard(catalog)(text) ? WITHHELD : text;
}
