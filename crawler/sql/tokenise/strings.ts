const ESCAPE = /\\(?:([0-7]{3})|[xX](\p{AHex}{2})|u(\p{AHex}{4})|U(00(?:0\p{AHex}|10)\p{AHex}{4})|(.))/gsu;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

export function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(ESCAPE, (_, octal, byte, short, long, other) => {
    if (other) return CONTROLS[other] ?? other;
    return String.fromCodePoint(
      octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? short ?? long, 16),
    );
  });
}

/** What a string literal holds, given its text with prefix and quotes. */
export function stringValueOf(literal: string): string {
  const opening = literal.search(/['"]/);
  const quotes = literal.startsWith(literal.charAt(opening).repeat(3), opening) ? 3 : 1;
  const content = literal.slice(opening + quotes, -quotes);
  return /r/i.test(literal.slice(0, opening)) ? content : unescaped(content);
}
