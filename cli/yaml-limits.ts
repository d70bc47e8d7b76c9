import { Lexer, Parser } from "yaml";
import { HeliosError } from "#catalog/model/errors.ts";
import { formatNumber } from "#catalog/model/format.ts";

const DEEPEST_NESTING = 50;
const MOST_ENTRIES = 10_000;

/** Deep nesting would fill the memory, and the parser compares each key of a map with every other. */
export function requireModestYaml(file: string, text: string): void {
  const refusal = (excess: string) => new HeliosError("configuration", `${file} ${excess}.`);
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    const open = parser.stack.filter((token) => "items" in token);
    if (open.length > DEEPEST_NESTING) throw refusal(`is nested over ${DEEPEST_NESTING} levels deep`);
    if (open.some(({ items }) => items.length > MOST_ENTRIES))
      throw refusal(`has a list or map of over ${formatNumber(MOST_ENTRIES)} entries`);
  }
}
