import { renderMarkdown } from "#app/ui/markdown.server.ts";
import manual from "../../../docs/manual.md?raw";

function splitHeading(text: string) {
  const [heading = "", ...lines] = text.split("\n");
  return { heading: heading.trim(), rest: lines.join("\n").trim() };
}

/** docs/manual.md, cut at its first- and second-level headings. */
export function readManual() {
  const [opening, ...sections] = manual.split(/^##? /m).slice(1).map(splitHeading);
  return {
    title: opening?.heading,
    summary: opening?.rest,
    sections: sections.map(({ heading, rest }) => ({
      id: heading.toLowerCase().replaceAll(" ", "-"),
      heading,
      body: renderMarkdown(rest),
    })),
  };
}
