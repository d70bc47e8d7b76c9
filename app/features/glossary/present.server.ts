import { renderMarkdown } from "#app/ui/markdown.server.ts";
import type { Answer } from "#catalog/curation/glossary/answers.ts";

export function withRenderedDefinition<Defined extends Answer>(term: Defined) {
  return { ...term, rendered: renderMarkdown(term.definition) };
}

export type RenderedAnswer = ReturnType<typeof withRenderedDefinition<Answer>>;
