import type { Dialect } from "../dialects.ts";
import { LIMITS, overLimit, SqlError } from "../limits.ts";
import type { Token } from "../tokenise/tokenise.ts";

const DESCRIPTIONS: Record<Token["kind"], string | undefined> = {
  keyword: undefined,
  symbol: undefined,
  word: "a name",
  quoted: "a name",
  string: "a string",
  bytes: "a string",
  integer: "a number",
  float: "a number",
  comment: "a comment",
  unclosed: "a quote or comment that is never closed",
  end: "the end of the text",
};

export const isName = ({ kind }: Token): boolean => kind === "word" || kind === "quoted";

/** Positions of tokens, without the one at `to`. */
export interface Span {
  from: number;
  to: number;
}

/** A place in a list of tokens. The parser never goes back, so its time is linear. */
export class Cursor {
  token: Token;
  index = 0;
  depth = 0;
  /** Numbers that turned out to be parts of names, as in `my-project-7.shop.orders`. */
  readonly numbersInNames = new Set<Token>();
  private readonly end: Token;

  constructor(
    readonly tokens: Token[],
    readonly dialect: Dialect,
    /** Where each expression stands, for those who ask. */
    private readonly spans?: Map<object, Span>,
  ) {
    this.end = tokens[tokens.length - 1] as Token;
    this.token = this.peek(0);
  }

  /** Notes that an expression ends here. Brackets around it are not part of it. */
  mark<Node extends object>(node: Node, from: number): Node {
    if (this.spans?.has(node) === false) this.spans.set(node, { from, to: this.index });
    return node;
  }

  peek(ahead = 1): Token {
    return this.tokens[this.index + ahead] ?? this.end;
  }

  moveTo(index: number): void {
    this.index = Math.min(index, this.tokens.length - 1);
    this.token = this.peek(0);
  }

  next(): Token {
    const { token } = this;
    if (token !== this.end) this.token = this.tokens[++this.index] ?? this.end;
    return token;
  }

  at(key: string, then?: string): boolean {
    return this.token.key === key && (then === undefined || this.peek().key === then);
  }

  /** No space stands between the token `ahead` and the one before it. */
  touches(ahead = 0): boolean {
    return this.peek(ahead).start === this.peek(ahead - 1).end;
  }

  atStatementEnd(): boolean {
    return this.token.key === ";" || this.token === this.end;
  }

  accept(key: string, then?: string): boolean {
    if (this.token.key !== key || (then !== undefined && this.peek().key !== then)) return false;
    this.next();
    if (then !== undefined) this.next();
    return true;
  }

  acceptAny(keys: ReadonlySet<string>): string | undefined {
    return keys.has(this.token.key) ? this.next().key : undefined;
  }

  expect(key: string, then?: string): void {
    if (!this.accept(key)) this.fail(/\w/.test(key) ? key : `"${key}"`);
    if (then !== undefined) this.expect(then);
  }

  name(): string {
    if (!isName(this.token)) this.fail("a name");
    return this.next().text;
  }

  list<Item>(parseItem: (cursor: Cursor) => Item): Item[] {
    const items = [parseItem(this)];
    while (this.accept(",")) items.push(parseItem(this));
    return items;
  }

  /** The list may be empty, and may end in a comma. */
  listUntil<Item>(close: string, parseItem: (cursor: Cursor) => Item): Item[] {
    const items: Item[] = [];
    while (!this.at(close)) {
      items.push(parseItem(this));
      if (!this.accept(",")) break;
    }
    this.expect(close);
    return items;
  }

  bracketedList<Item>(parseItem: (cursor: Cursor) => Item): Item[] {
    this.expect("(");
    return this.listUntil(")", parseItem);
  }

  /** Passes over a bracketed part that can read no table. */
  skipBrackets(open = "(", close = ")"): void {
    this.expect(open);
    for (let depth = 1; depth > 0; this.next()) {
      if (this.atStatementEnd() || this.token.kind === "unclosed") this.fail(`"${close}"`);
      if (this.at(open)) depth++;
      else if (this.at(close)) depth--;
    }
  }

  skipHint(): void {
    if (!this.at("@", "{")) return;
    this.next();
    this.skipBrackets("{", "}");
  }

  /** Callers restore `depth` on the way out. */
  descend(levels = 1): void {
    this.depth += levels;
    if (this.depth > LIMITS.nesting)
      throw new SqlError(overLimit("Nesting", LIMITS.nesting, "levels"), this.token.start);
  }

  fail(expected: string): never {
    const { kind, key, start } = this.token;
    const found = DESCRIPTIONS[kind] ?? (kind === "symbol" ? JSON.stringify(key) : key);
    throw new SqlError(`Expected ${expected} but found ${found}`, start);
  }
}
