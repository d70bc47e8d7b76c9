import MarkdownIt from "markdown-it";

// No raw HTML, and no images, which would tell another site who reads what.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("image");
// Without this, `shop.orders.id` would link to a site in Indonesia.
markdown.linkify.set({ fuzzyLink: false });
markdown.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);

/** HTML that is safe to put in a page. Rendering in the loader keeps the parser out of the browser. */
export function renderMarkdown(text: string): { safeHtml: string } {
  return { safeHtml: markdown.render(text) };
}
