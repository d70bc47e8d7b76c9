// The part of the Logging query language that Helios uses, by the rules of its reference.

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|=~|[<>]=?|[=:()*]|[\w.]+)/gy;

/** Strings compare without case, except in a regular expression. */
const OPERATORS = {
  "=": (field, value) => field === value,
  ":": (field, value) => field.includes(value),
  "<": (field, value) => field < value,
  "<=": (field, value) => field <= value,
  ">=": (field, value) => field >= value,
};

function comparison(path, operator, values) {
  const patterns = operator === "=~" ? values.map((value) => new RegExp(value)) : [];
  const normal = path === "timestamp" ? Date.parse : (text) => text.toLowerCase();
  const wanted = values.map(normal);
  const keys = path.split(".");
  return (entry) => {
    const field = keys.reduce((parent, key) => parent?.[key], entry);
    // Every comparison with a missing field fails.
    if (field === undefined || values.length === 0) return field !== undefined;
    if (operator === "=~") return patterns.some((pattern) => pattern.test(field));
    const found = normal(field);
    return wanted.some((value) => OPERATORS[operator](found, value));
  };
}

export function matcherOf(filter) {
  const found = [...filter.matchAll(TOKEN)];
  if (found.map(([text]) => text).join("") !== filter) throw new Error(`Unparseable filter: ${filter}`);
  const tokens = found.map(([, token]) => token).reverse();
  const accept = (token) => tokens.at(-1) === token && tokens.pop();
  const list = (item, separator) => {
    const items = [item()];
    while (accept(separator)) items.push(item());
    return items;
  };
  const string = () => /^"(.*)"$/s.exec(tokens.pop())[1].replace(/\\(.)/g, "$1");

  function values() {
    if (accept("*")) return [];
    if (!accept("(")) return [string()];
    const all = list(string, "OR");
    accept(")");
    return all;
  }

  function term() {
    const isNegated = Boolean(accept("NOT"));
    const holds = comparison(tokens.pop(), tokens.pop(), values());
    return (entry) => holds(entry) !== isNegated;
  }

  const terms = list(term, "AND");
  if (tokens.length > 0) throw new Error(`Unparseable filter: ${filter}`);
  return (entry) => terms.every((holds) => holds(entry));
}
