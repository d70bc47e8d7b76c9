// What the labels of a table or dataset mean: the usual spellings, and those that the configuration adds.
import { matchesAny } from "#catalog/util/patterns.ts";
import { distinct, LONGEST_LIST, listItem } from "./fields/field.ts";
import { dayInput, ownerInput } from "./fields/standard.ts";
import type { LabelMeaning, LabelSettings } from "./settings/labels.ts";

export type Label = [key: string, value: string];

/** What an asset's labels say of it. A flag holds the label that sets it. */
export interface LabelFacts {
  owners: { label: Label; isTeam: boolean }[];
  tags: string[];
  deprecated?: Label;
  /** As `YYYY-MM-DD`. */
  removalDate?: string;
  certified?: Label;
  hold?: Label;
  domain?: string;
}

interface Rule {
  meaning: LabelMeaning;
  hasKey(key: string): boolean;
  hasValue(value: string): boolean;
}

/** BigQuery calls a label without a value a tag. */
const isYes = (value: string) => /^(|true|yes|y|on|1)$/i.test(value);
const isNo = (value: string) => /^(false|no|n|off|0|none|null|n[_-]?a)$/i.test(value);
const isName = (value: string) =>
  !isYes(value) &&
  !isNo(value) &&
  !/^(unknown|unassigned|unowned|nobody|tbd|todo|[^\p{L}\p{N}]+)$/iu.test(value);

function dayIn(value: string): string | undefined {
  return dayInput.safeParse(value.replace(/^(\d{4})[_-]?(\d\d)[_-]?(\d\d)$/, "$1-$2-$3")).data;
}

/** The values for which a key has its meaning, where the rule names none. */
const VALUES: Record<LabelMeaning, (value: string) => boolean> = {
  owner: isName,
  team: isName,
  domain: isName,
  tag: (value) => !isNo(value),
  deprecated: (value) => isYes(value) || dayIn(value) !== undefined,
  "removal-date": (value) => dayIn(value) !== undefined,
  certified: isYes,
  // It may be the name of a case, and a hold that is missed cannot be made good.
  hold: (value) => !isNo(value),
  ignore: () => true,
};

const usual = (meaning: LabelMeaning, key: RegExp, hasValue = VALUES[meaning]): Rule => ({
  meaning,
  hasKey: (given) => key.test(given.toLowerCase().replaceAll("-", "_")),
  hasValue,
});

/** None certifies: whoever can label a table could then vouch for it, which is for stewards to do. */
const USUAL_RULES = [
  usual(
    "owner",
    /^((data|dataset|table|business|product|technical|tech|primary|secondary)_?)?(owners?|owned_?by)(_?email)?(_?\d+)?$/,
  ),
  usual("team", /^((owner|owning)_?)?team(_?(owner|name|\d+))?$/),
  usual("tag", /^tags?(_?\d+)?$/, isName),
  usual("deprecated", /^(is_?)?deprecated$/),
  usual("deprecated", /^(status|state|lifecycle)$/, (value) => /^deprecated$/i.test(value)),
  usual("removal-date", /^((deletion|removal|deprecation|sunset)_?date|delete_?after)$/),
  usual("hold", /^(legal|litigation)_?hold$/),
  usual("domain", /^((data|business)_?)?domain$/),
];

/** Raise it when a label comes to mean something else with the same settings. */
export const LABEL_RULES_VERSION = 1;

const tagInput = listItem(100);

export class LabelRules {
  private readonly rules: Rule[];
  /** A warehouse has few keys, and every profile asks about each of its own. */
  private readonly byKey = new Map<string, Rule[]>();

  constructor(settings: LabelSettings) {
    const configured = Object.entries(settings).map(([pattern, meaning]): Rule => {
      const [key = "", value] = pattern.split("=");
      const fits = (part: string) => matchesAny([part], { ignoreCase: true });
      return { meaning, hasKey: fits(key), hasValue: value ? fits(value) : VALUES[meaning] };
    });
    this.rules = [...configured, ...USUAL_RULES];
  }

  private rulesFor(key: string): Rule[] {
    const rules = this.byKey.get(key) ?? this.rules.filter(({ hasKey }) => hasKey(key));
    this.byKey.set(key, rules);
    return rules;
  }

  /** What the key means with some value or other. */
  meaningsOfKey(key: string): LabelMeaning[] {
    return this.rulesFor(key).map(({ meaning }) => meaning);
  }

  meaningsOf([key, value]: Label): LabelMeaning[] {
    const rules = this.rulesFor(key);
    if (rules.length === 0) return value === "" ? ["tag"] : [];
    const meanings = rules.filter(({ hasValue }) => hasValue(value)).map(({ meaning }) => meaning);
    return meanings.includes("ignore") ? [] : meanings;
  }

  read(labels: Record<string, string> = {}): LabelFacts {
    const facts: LabelFacts = { owners: [], tags: [] };
    for (const label of Object.entries(labels)) {
      const [key, value] = label;
      const meanings = this.meaningsOf(label);
      const isTeam = meanings.includes("team");
      if ((isTeam || meanings.includes("owner")) && ownerInput.safeParse(value).success)
        facts.owners.push({ label, isTeam });
      for (const meaning of meanings) {
        if (meaning === "tag") facts.tags.push(tagInput.safeParse(isYes(value) ? key : value).data ?? "");
        else if (meaning === "removal-date") facts.removalDate ??= dayIn(value);
        else if (meaning === "domain") facts.domain ??= value;
        else if (meaning === "deprecated" || meaning === "certified" || meaning === "hold")
          facts[meaning] ??= label;
      }
    }
    facts.tags = distinct(facts.tags.filter(Boolean))?.slice(0, LONGEST_LIST) ?? [];
    return facts;
  }
}
