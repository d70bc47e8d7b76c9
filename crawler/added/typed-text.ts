// Text that is typed into the portal is stored and shown, and its author need not be the server's operator.

const LONGEST_TEXT = 1_024;

/** Why an ordinary setting may not hold this text, if it may not. */
export function faultOfText(key: string, text: string): string | undefined {
  if (text.length > LONGEST_TEXT) return `must be at most ${LONGEST_TEXT} characters`;
  if (text.includes("${")) return "is stored and shown, so it takes no variable. Only secrets and paths do";
  if (/\p{Cc}/u.test(text)) return "must not hold line breaks or control characters";
  if (/:\/\/.*@/.test(text)) return "must not hold a user name or password";
  if (/^[a-z][\w+.-]*:\/\/.*[?#]/i.test(text))
    return "must not have a query, which may hold a secret. Such an address belongs in the configuration file";
  // Google's credentials go to any host of this domain, and customers control some of them.
  if (key === "endpoint" && /\.googleapis\.com\.?$/.test(URL.parse(text)?.hostname ?? ""))
    return "must be left empty for Google's own service. A private endpoint belongs in the configuration file";
  return undefined;
}

/** Pasted text brings spaces at its ends, and no-break spaces that a configuration file would not keep. */
export const tidy = (text: string): string => text.replaceAll("\u00a0", " ").trim();
