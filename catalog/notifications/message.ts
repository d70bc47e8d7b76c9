/** Everything in a message is plain text, and every link is a path within the portal, such as `/inbox`. */
export interface Line {
  title: string;
  text?: string;
  link?: string;
  /** Further links, such as the answers to a question. */
  actions?: { label: string; link: string }[];
}

/**
 * A line as it is stored. The note is appended to its text for each reader, unless it names something that they may not
 * see.
 */
export interface NotedLine extends Line {
  /** Someone's own words, such as the reason for a decision. */
  note?: string;
}

export interface Message<Item extends Line = Line> extends Line {
  items: Item[];
  /** How many further items were left out. */
  more: number;
}

export type StoredMessage = Message<NotedLine> & NotedLine;

export const MAX_ITEMS = 50;

/** Never cuts through a surrogate pair, which some receivers refuse. */
export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

const oneLine = (text: string, most: number) => shorten(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), most);

function portalPath(link: string): string {
  if (/^\/(?![/\\])[^\s\p{Cc}]*$/u.test(link)) return link;
  throw new Error("A notification's link must be an encoded path within the portal.");
}

/** Never cuts through a name, since half of a restricted name would not be recognised and redacted. */
function atWordEnd(text: string | undefined, most: number): string | undefined {
  if (!text) return undefined;
  const whole = text.trim();
  return whole.length <= most ? whole : shorten(whole, Math.max(1, most)).replace(/[\w.-]{1,200}…$/, "…");
}

/** Limits a line's length, and removes from its title anything that could start another e-mail header. */
export function tidyLine({ title, text, note, link, actions }: NotedLine, mostText: number): NotedLine {
  return {
    title: oneLine(title, 250),
    text: atWordEnd(text, mostText),
    note: atWordEnd(note, mostText - (text?.length ?? 0)),
    link: link && portalPath(link),
    actions: actions?.map(({ label, link }) => ({ label: oneLine(label, 60), link: portalPath(link) })),
  };
}
