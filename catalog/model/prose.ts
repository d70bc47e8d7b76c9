/** The form and API fields that hold free text, grouped by how text that names restricted data is treated. */
export const PROSE_FIELDS = {
  withheld: ["title", "body", "note", "reason", "reply"],
  shown: ["description", "definition"],
} as const;

export const ALL_PROSE_FIELDS = [...PROSE_FIELDS.withheld, ...PROSE_FIELDS.shown];

export const WITHHELD = "(Not shown, because it names restricted data.)";
