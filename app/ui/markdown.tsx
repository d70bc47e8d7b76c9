/** Takes only what `renderMarkdown` made. */
export function Markdown({ safeHtml }: { safeHtml: string }) {
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the renderer escapes all HTML and allows only web links
  return <div className="markdown" dangerouslySetInnerHTML={{ __html: safeHtml }} />;
}
