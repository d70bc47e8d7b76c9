import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt();

/** What a Markdown description says, on one line and without its marks, for a list or a snippet. */
export function textOfMarkdown(source: string): string {
  return markdown
    .parse(source, {})
    .map(
      (block) =>
        block.children?.map(({ type, content }) => (type.endsWith("break") ? " " : content)).join("") ??
        block.content,
    )
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();
}

/** People's words on one line, where they cannot become markup, links or table cells, or steer a terminal. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\`*_[\]<>|~#&!]/g, "\\$&");
}
