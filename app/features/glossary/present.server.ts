import { renderMarkdown } from "#app/ui/markdown.server.ts";
import type { GlossaryAnswer } from "#catalog/presenters";

export function withRenderedDefinition<Defined extends GlossaryAnswer>(term: Defined) {
  return { ...term, rendered: renderMarkdown(term.definition || "*Not defined yet.*") };
}

export type RenderedAnswer = ReturnType<typeof withRenderedDefinition<GlossaryAnswer>>;
