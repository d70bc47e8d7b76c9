import { renderMarkdown } from "#app/ui/markdown.server.ts";
import { listColumns } from "#catalog/presenters";
import { mapItems } from "#catalog/util/paging.ts";

export function loadColumnTree(...request: Parameters<typeof listColumns>) {
  return mapItems(listColumns(...request), (column) => ({
    ...column,
    rendered: column.description ? renderMarkdown(column.description) : null,
  }));
}
