// Calls a running portal, for commands that need no data folder.
import { isUnencrypted } from "#catalog/util/encryption.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { call, httpUrl, jsonOf, shownUrl, urlBelow } from "#crawler/sources/shared/http.ts";
import { object, text } from "#crawler/sources/shared/json.ts";

/** Returns a function that calls a path under `/api/v1`, with the token in `HELIOS_TOKEN`. With a body it posts. */
export function portalAt(address: string, { allowUnencrypted = false }) {
  const token = process.env.HELIOS_TOKEN?.trim();
  if (!httpUrl.safeParse(address).success)
    throw new HeliosError("configuration", "--url must be an http or https address, without a password.");
  if (token && isUnencrypted(address) && !allowUnencrypted) {
    throw new HeliosError(
      "configuration",
      "--url would carry the token unencrypted. Use https://, or --allow-unencrypted on a network that you trust.",
    );
  }
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };

  return async <Answer>(path: string, query: Record<string, string | undefined>, body?: unknown) => {
    const url = urlBelow(address, `api/v1/${path}`);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const request = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
    const { status, bytes } = await call(url, { ...request, headers, redirect: "manual" }, {});
    const answer = jsonOf(bytes);
    if (status === 200 && answer) return answer as Answer;
    const cause =
      text(object(answer).detail) ?? `${shownUrl(url)} answered ${status}, and not as Helios does.`;
    throw new HeliosError(
      "unavailable",
      status === 401 ? `${cause} Set HELIOS_TOKEN to a valid token.` : cause,
    );
  };
}
