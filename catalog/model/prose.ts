/** The fields of forms and calls that hold people's words, by what becomes of those that name restricted data. */
export const PROSE_FIELDS = {
  withheld: ["title", "body", "note", "reason", "reply"],
  shown: ["description", "definition"],
} as const;

export const ALL_PROSE_FIELDS = [...PROSE_FIELDS.withheld, ...PROSE_FIELDS.shown];

export const WITHHELD = "(Not shown, because it names restricted data.)";
