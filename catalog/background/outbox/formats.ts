import type { Line, Message } from "#catalog/notifications";
import { countOf } from "#catalog/util/format.ts";

/** Who is speaking, and where its links lead. */
export interface Sender {
  name: string;
  /** The portal's address, with a closing slash. */
  url: string;
}

/** A stretch of literal text. Every format is built from these, so none has markup to get wrong. */
interface Run {
  text: string;
  url?: string;
  bold?: boolean;
}

const addressOf = ({ url }: Sender, link: string) => new URL(`.${link}`, url).href;

/** What Slack's plain `text` and HTML both need. */
const escapeMarkup = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function paragraphsOf(message: Message, sender: Sender): Run[][] {
  const runsOf = ({ title, text, link, actions = [] }: Line): Run[] => [
    { text: title, url: link && addressOf(sender, link), bold: true },
    ...(text ? [{ text: `\n${text}` }] : []),
    ...actions.flatMap(({ label, link }) => [{ text: "\n" }, { text: label, url: addressOf(sender, link) }]),
  ];
  const rest = message.more > 0 ? [[{ text: `And ${countOf(message.more, "more", "more")}.` }]] : [];
  return [runsOf(message), ...message.items.map(runsOf), ...rest];
}

export function emailOf(message: Message, sender: Sender) {
  const footer = [
    { text: `${sender.name} sent this because you own, follow or use this data. ` },
    { text: "See what you follow", url: addressOf(sender, "/following") },
  ];
  const asText = ({ text, url }: Run) => (url ? `${text}\n${url}` : text);
  const asHtml = ({ text, url, bold }: Run) => {
    const words = escapeMarkup(text).replaceAll("\n", "<br>");
    const linked = url ? `<a href="${escapeMarkup(url)}">${words}</a>` : words;
    return bold ? `<strong>${linked}</strong>` : linked;
  };
  const paragraphs = paragraphsOf(message, sender);
  const body = paragraphs.map((runs) => `<p>${runs.map(asHtml).join("")}</p>`).join("\n");
  return {
    subject: message.title,
    text: [...paragraphs, footer].map((runs) => runs.map(asText).join("")).join("\n\n"),
    html: `<div style="font:14px/1.5 system-ui,sans-serif;max-width:640px">\n${body}\n<p><small>${footer.map(asHtml).join("")}</small></p></div>`,
  };
}

/** In a `rich_text` block, mentions and links are elements of their own, and text is only text. */
function slackMessage(message: Message, sender: Sender) {
  const element = ({ text, url, bold }: Run) => ({
    type: url ? "link" : "text",
    text,
    url,
    style: bold && { bold },
  });
  return {
    text: escapeMarkup(message.title),
    mrkdwn: false,
    unfurl_links: false,
    blocks: paragraphsOf(message, sender).map((runs) => ({
      type: "rich_text",
      elements: [{ type: "rich_text_section", elements: runs.map(element) }],
    })),
  };
}

/** An Adaptive Card, which Workflows requires. A `TextRun`, unlike a `TextBlock`, reads no Markdown. */
function teamsMessage(message: Message, sender: Sender) {
  const inline = ({ text, url, bold }: Run) => ({
    type: "TextRun",
    text,
    weight: bold && "Bolder",
    ...(url && { color: "Accent", selectAction: { type: "Action.OpenUrl", url } }),
  });
  const body = paragraphsOf(message, sender).map((runs) => ({
    type: "RichTextBlock",
    inlines: runs.map(inline),
  }));
  const content = {
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.2",
    body,
  };
  return {
    type: "message",
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content }],
  };
}

function webhookMessage(message: Message, sender: Sender) {
  const withUrls = ({ title, text, link, actions = [] }: Line) => ({
    title,
    text: text ?? null,
    url: link ? addressOf(sender, link) : null,
    actions: actions.map(({ label, link }) => ({ label, url: addressOf(sender, link) })),
  });
  return { ...withUrls(message), items: message.items.map(withUrls), more: message.more };
}

const CHAT_ITEMS = 10;
// Teams refuses 28 KB, and Slack has been seen to refuse blocks of 13,000 characters.
const CHAT_BYTES = 12_000;

/** The JSON to post. For chat, items are left out from the end until it fits. */
export function payloadOf(type: "slack" | "teams" | "webhook", message: Message, sender: Sender): string {
  if (type === "webhook") return JSON.stringify(webhookMessage(message, sender));
  const format = type === "slack" ? slackMessage : teamsMessage;
  const { items, more } = message;
  for (let kept = Math.min(items.length, CHAT_ITEMS); ; kept--) {
    const shown = { ...message, items: items.slice(0, kept), more: more + items.length - kept };
    const payload = JSON.stringify(format(shown, sender));
    if (kept === 0 || Buffer.byteLength(payload) <= CHAT_BYTES) return payload;
  }
}
