/** Everything in a message is plain text, and every link is a path within the portal, such as `/inbox`. */
export interface Line {
  title: string;
  text?: string;
  link?: string;
  /** Further links, such as the answers to a question. */
  actions?: { label: string; link: string }[];
}

export interface Message extends Line {
  items: Line[];
  /** How many further items were left out. */
  more: number;
}

export const MOST_ITEMS = 50;

/** Never cuts through a surrogate pair, which some receivers refuse. */
export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

const oneLine = (text: string, most: number) => shorten(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), most);

function portalPath(link: string): string {
  if (/^\/(?![/\\])[^\s\p{Cc}]*$/u.test(link)) return link;
  throw new Error("A notification's link must be an encoded path within the portal.");
}

/** Bounds a line, and leaves nothing in its title that could begin another header. */
export function tidyLine({ title, text, link, actions }: Line, mostText: number): Line {
  return {
    title: oneLine(title, 250),
    text: text ? shorten(text.trim(), mostText) : undefined,
    link: link && portalPath(link),
    actions: actions?.map(({ label, link }) => ({ label: oneLine(label, 60), link: portalPath(link) })),
  };
}
