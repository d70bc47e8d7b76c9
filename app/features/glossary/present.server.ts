import { renderMarkdown } from "#app/ui/markdown.server.ts";
import type { Answer } from "#catalog/presenters";

export function withRenderedDefinition<Defined extends Answer>(term: Defined) {
  return { ...term, rendered: renderMarkdown(term.definition) };
}

export type RenderedAnswer = ReturnType<typeof withRenderedDefinition<Answer>>;
