// Whether a column looks like personal data, from its name, type and description. No row is ever read.
import type { Column } from "#catalog/model/facts.ts";
import { memoize } from "#catalog/util/memoize.ts";

export const CATEGORIES = {
  email: "E-mail address",
  phone: "Phone number",
  name: "Person's name",
  address: "Postal address",
  birth: "Date of birth",
  identity: "Identity number",
  account: "Bank account or card",
  pay: "Pay",
  device: "IP address or device",
} as const;

export type Category = keyof typeof CATEGORIES;

interface Rule {
  category: Category;
  /** Matches the end of the column's path, written as words: `billing address line 1`. */
  name: RegExp;
  /** Matches the opening of the description, where a column says what it holds. */
  description?: RegExp;
  types: RegExp;
}

// As BigQuery and the upstream systems spell them. A field of several types has them all: `int | string`.
const anyOf = (types: string) => new RegExp(`(?:^|\\| )(?:${types})`, "i");
const TEXTS = "string|(?:tiny|medium|long|(?:public\\.)?ci)?text|(?:var)?char|email|inet|ipv[46]";
const TEXT = anyOf(TEXTS);
const TEXT_OR_DIGITS = anyOf(`${TEXTS}|(?:big)?int|long|numeric`);
const AMOUNT = anyOf("(?:big)?int|long$|(?:big)?numeric|number|float|double|decimal|money");
const DAY = anyOf(`${TEXTS}|date|timestamp`);

const PERSON =
  "(customer|user|person|employee|staff|patient|member|contact|recipient|sender|author|committer|applicant|" +
  "candidate|student|driver|passenger|guest|cardholder|holder|subscriber|buyer|agent|manager|spouse|player|inventor)s?";

const ending = (pattern: string) =>
  new RegExp(`(?:^| )(?:${pattern})(?: (?:\\d+|raw|text|value|normali[sz]ed))?$`);
const opening = (pattern: string) => new RegExp(`^(?:(?:the|an?) )?(?:\\S+ ){0,2}?(?:${pattern})\\b`);

const RULES: Rule[] = [
  {
    category: "email",
    name: ending("e ?mails?(?: ?addr(?:ess(?:es)?)?)?"),
    description: opening("e-?mail address"),
    types: TEXT,
  },
  {
    category: "phone",
    name: ending(
      "(?:tele|cell|mobile)?phone(?: ?(?:number|num|no))?|(?:mobile|fax|tel) (?:number|num|no)|msisdn",
    ),
    description: opening("(?:tele)?phone number"),
    types: TEXT_OR_DIGITS,
  },
  {
    category: "name",
    name: ending(
      `(?:first|last|middle|maiden|given) ?name|(?:sur|fore)name|[fl]name|${PERSON} (?:(?:full|family|display) )?name`,
    ),
    description: opening(
      `(?:first|last) name|surname|(?:full )?name of (?:the |an? )?${PERSON}(?=$|[.,]| who)`,
    ),
    types: TEXT,
  },
  {
    category: "address",
    name: ending(
      `(?:${PERSON}|home|billing|shipping|delivery|mailing|postal|residential) (?:street )?addr(?:ess)?(?: (?:line|street))?`,
    ),
    description: opening("(?:home|billing|shipping|delivery|residential) address"),
    types: TEXT,
  },
  {
    category: "birth",
    name: ending("dob|birth ?(?:date|day|datetime)|date of birth|born on"),
    description: opening("date of birth|birth ?date"),
    types: DAY,
  },
  {
    category: "identity",
    name: ending(
      "ssn|nino|(?:social security|national insurance|passport|drivers? licen[sc]e)(?: (?:number|num|no|id))?|national id(?: number)?",
    ),
    description: opening("(?:social security|passport|national insurance) number"),
    types: TEXT,
  },
  {
    category: "account",
    name: ending(
      "iban|(?:credit ?card|card|cc) (?:number|num|no)|bank account(?: (?:number|num|no))?|cvv|cvc",
    ),
    description: opening("iban|(?:credit card|bank account) number"),
    types: TEXT_OR_DIGITS,
  },
  {
    category: "pay",
    name: ending("salary(?: (?:amount|usd|eur|gbp))?|(?:gross|net|base) pay"),
    types: AMOUNT,
  },
  {
    category: "device",
    name: ending(
      "ip(?: ?v[46])? ?addr(?:ess)?|(?:client|remote|user|visitor|login|signup) ip|imei|idfa|advertising id|mac address",
    ),
    description: opening("ip address"),
    types: TEXT,
  },
];

/** Names that mean a person's data only in a table about people: a shop has an address and a full name too. */
const AMONG_PEOPLE: Rule[] = [
  { category: "name", name: /^(?:(?:full|display|legal|family) ?)?name$/, types: TEXT },
  { category: "address", name: ending("^(?:street(?: address)?|address(?: (?:line|street))?)"), types: TEXT },
];

const ABOUT_PEOPLE = new RegExp(`(?:^| )(?:${PERSON}|people)(?: (?:\\d+|v\\d+|backup|copy|old))*$`);

/** Flags, totals and digests are about such data, and do not hold it. */
const NOT_THE_VALUE =
  /(?:^| )(?:is|has|accepts?|allows?|num|count|total|avg|average|mean|median|min|max|pct|hashed|masked|sha\d*|md5)(?: |$)/;
const SAYS_NOT_THE_VALUE = /\b(?:hash(?:ed)?|masked|redacted|whether|deprecated|domain|type)\b/;
const AN_ORGANISATION =
  /(?:^| )(?:company|business|office|store|shop|facility|hospital|organi[sz]ation|support|user agent)(?: |$)/;

const DESCRIPTION_READ = 120;

const asWords = memoize((name) =>
  name
    .replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")
    .replace(/[\W_]+/g, " ")
    .trim()
    .toLowerCase(),
);

const ALL_RULES = [...RULES, ...AMONG_PEOPLE];

// Most columns match no rule, and have a name and a description that many others have.
const rulesByName = memoize((name) => ALL_RULES.filter((rule) => rule.name.test(name)));
const rulesByDescription = memoize((said) => RULES.filter((rule) => rule.description?.test(said)));

/** Returns the test for the columns of one table. */
export function personalDataIn(tableName: string): (column: Column) => Category | undefined {
  const rules = ABOUT_PEOPLE.test(asWords(tableName)) ? ALL_RULES : RULES;
  return ({ path, type, description = "" }) => {
    const name = asWords(path);
    const said = description.slice(0, DESCRIPTION_READ).toLowerCase();
    const matching = rulesByName(name).concat(rulesByDescription(said));
    const rule = rules.find((rule) => matching.includes(rule) && rule.types.test(type));
    if (!rule || NOT_THE_VALUE.test(name) || AN_ORGANISATION.test(name)) return undefined;
    return SAYS_NOT_THE_VALUE.test(said) ? undefined : rule.category;
  };
}
