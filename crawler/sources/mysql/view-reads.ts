const NAME = "`((?:[^`]|``)+)`";

// Strings, other names and the FROM of `extract` or `trim` are matched too, so that none is taken for a table.
const STRING = String.raw`'(?:[^'\\]|\\.)*'`;
const FUNCTION = String.raw`(?:extract\(\w+|trim\(\w+ ${STRING}) from`;
const TOKENS = new RegExp(
  String.raw`${FUNCTION}|${STRING}|(?:from|join) \(*${NAME}\.${NAME}(?!\.)|${NAME}`,
  "gis",
);

/** The server stores a view in one form, in which every table is `db`.`table` after FROM or JOIN. */
export function tablesNamedIn(definition: string): { dataset: string; table: string }[] {
  const unquote = (name: string) => name.replaceAll("``", "`");
  const found = [...definition.matchAll(TOKENS)].flatMap(([, dataset, table]) =>
    dataset && table ? { dataset: unquote(dataset), table: unquote(table) } : [],
  );
  return [...new Map(found.map((name) => [JSON.stringify(name), name])).values()];
}
