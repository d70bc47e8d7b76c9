import { renderMarkdown } from "#app/ui/markdown.server.ts";
import { listAnnouncements } from "#catalog/curation";

export function loadAnnouncements(...request: Parameters<typeof listAnnouncements>) {
  return listAnnouncements(...request).items.map(({ body, ...item }) => ({
    ...item,
    rendered: renderMarkdown(body),
  }));
}
