import { renderMarkdown } from "#app/ui/markdown.server.ts";
import { resolveAsset } from "#catalog/access";
import { Formulas, LineageGraph } from "#catalog/lineage";
import { listColumns } from "#catalog/presenters";
import { mapItems } from "#catalog/util/paging.ts";

/** One line's worth. The column's lineage has all of it. */
const EXPRESSION_SHOWN = 160;

export function loadColumnTree(...request: Parameters<typeof listColumns>) {
  const [catalog, name] = request;
  const { id } = resolveAsset(catalog, name);
  const formulas = new Formulas(new LineageGraph(catalog));
  const { parents, ...list } = listColumns(...request);
  return mapItems({ ...list, items: [...parents, ...list.items] }, (column) => {
    const text = formulas.ofComputed(id, column.path)?.expression;
    return {
      ...column,
      isContinued: parents.includes(column),
      rendered: column.description ? renderMarkdown(column.description) : null,
      expression: text && text.length > EXPRESSION_SHOWN ? `${text.slice(0, EXPRESSION_SHOWN)}…` : text,
    };
  });
}
