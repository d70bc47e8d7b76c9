import { renderMarkdown } from "#app/ui/markdown.server.ts";
import type { Term } from "#catalog/curation/glossary/terms.ts";

export function withRenderedDefinition(term: Term) {
  return { ...term, rendered: renderMarkdown(term.definition) };
}

export type RenderedTerm = ReturnType<typeof withRenderedDefinition>;
