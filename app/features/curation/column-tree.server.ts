import { renderMarkdown } from "#app/ui/markdown.server.ts";
import { listColumns } from "#catalog/presenters";

export function loadColumnTree(...request: Parameters<typeof listColumns>) {
  const tree = listColumns(...request);
  const columns = tree.columns.map((column) => ({
    ...column,
    rendered: column.description ? renderMarkdown(column.description) : null,
  }));
  return { ...tree, columns };
}
