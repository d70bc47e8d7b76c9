/** In order of precedence: an asset gets the first that fits. */
export const VERDICTS = ["used", "periodic", "new", "unknown", "dead-end", "unused"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const isRemovable = (verdict: Verdict): boolean => verdict === "dead-end" || verdict === "unused";

/** The reasons for a verdict, each with the verdict that it implies. The key is stored as `ground`. */
export const GROUNDS = {
  read: ["used", "It was read recently."],
  dashboard: ["used", "A dashboard or other exposure is declared to depend on it."],
  builds: ["used", "It was read recently to build something that is needed."],
  "has-view": ["used", "A view or routine that is needed depends on it."],
  monthly: ["periodic", "It has a monthly reader whose next visit is not overdue."],
  quarterly: ["periodic", "It has a quarterly reader whose next visit is not overdue."],
  "half-yearly": ["periodic", "It has a half-yearly reader whose next visit is not overdue."],
  regular: ["periodic", "It has a reader at even intervals whose next visit is not overdue."],
  yearly: ["periodic", "It has a yearly reader whose next visit is not overdue."],
  young: ["new", "It is too new to judge."],
  "not-seen": ["unknown", "The last crawl did not see it."],
  "no-log": ["unknown", "The job log does not reach back far enough for every project in its region."],
  replicated: ["unknown", "It has a replica, whose reads may be logged in another region."],
  "no-replica-list": ["unknown", "The last crawl could not tell whether it has a replica in another region."],
  "no-rewrites": [
    "unknown",
    "BigQuery may have answered queries from it on days that an earlier release stored.",
  ],
  "no-sources": [
    "unknown",
    "A copy or extract in its region is logged without its sources, and may have read it.",
  ],
  "no-age": ["unknown", "The source gave no creation time, so it may be new."],
  "no-readers": [
    "unknown",
    "Nothing in its project has a reader, which suggests that readers are billed to another project.",
  ],
  "no-text": [
    "unknown",
    "A query whose text does not account for all its tables may have read them through this view.",
  ],
  "builds-dead": ["dead-end", "It was read only to build other candidates."],
  unread: ["unused", "Nothing has read it for a long time."],
} as const satisfies Record<string, [Verdict, string]>;

export type Ground = keyof typeof GROUNDS;

export const verdictOn = (ground: Ground): Verdict => GROUNDS[ground][0];

/** Of two reasons, the one whose verdict takes precedence; the first if they are equal. */
export function strongerGround(first: Ground | undefined, second: Ground): Ground {
  return first && VERDICTS.indexOf(verdictOn(first)) <= VERDICTS.indexOf(verdictOn(second)) ? first : second;
}

/** Why an asset that nothing uses is no candidate. */
export const PROTECTIONS = {
  hold: "It is under a legal hold.",
  certified: "It is certified.",
  keep: "Someone decided to keep it.",
};

export type Protection = keyof typeof PROTECTIONS;
