import { json } from "node:stream/consumers";
import { serveOnLoopback } from "#tests/support/receivers.ts";

export const TOKEN = { tokenName: "helios", tokenSecret: "secret-for-tests" };

const warning = (code) => ({
  message: `Showing partial results (${code}).`,
  extensions: { severity: "WARNING", code },
});

/**
 * A Tableau site, as its REST sign-in and Metadata API are documented. `content` holds the nodes of each
 * connection. A page of more than `nodeLimit` nodes is cut short, with a warning, as Tableau does.
 */
export async function startFakeTableau(content) {
  const site = {
    content,
    nodeLimit: 1_000,
    warnings: [],
    siteRole: "Explorer",
    sessions: new Set(),
    signIns: 0,
    expireAfter: Number.POSITIVE_INFINITY,
  };

  function signIn({ credentials }) {
    const isKnown =
      credentials.personalAccessTokenName === TOKEN.tokenName &&
      credentials.personalAccessTokenSecret === TOKEN.tokenSecret &&
      credentials.site.contentUrl === "acme";
    if (!isKnown)
      return [
        401,
        {
          error: {
            summary: "Signin Error",
            detail: "The personal access token you provided is invalid.",
            code: "401001",
          },
        },
      ];
    const token = `session-${++site.signIns}`;
    site.sessions.add(token);
    return [
      200,
      { credentials: { token, site: { id: "site-luid", contentUrl: "acme" }, user: { id: "user-luid" } } },
    ];
  }

  function answer({ query, variables: { first = 100, after = "cursor-0" } }) {
    const connection = /\w+Connection/.exec(query)[0];
    const all = site.content[connection] ?? [];
    const start = Number(after.replace("cursor-", ""));
    const page = all.slice(start, start + first);
    const isCut = page.length > site.nodeLimit;
    const errors = [...site.warnings, ...(isCut ? ["NODE_LIMIT_EXCEEDED"] : [])].map(warning);
    const end = start + page.length;
    const nodes = errors.length > 0 ? page.map((node) => ({ ...node, upstreamTables: [] })) : page;
    const pageInfo = { hasNextPage: end < all.length, endCursor: `cursor-${end}` };
    return [
      200,
      {
        data: { [connection]: { nodes, pageInfo, totalCount: all.length } },
        ...(errors.length > 0 && { errors }),
      },
    ];
  }

  async function route(request) {
    if (/^\/api\/3\.\d+\/auth\/signin$/.test(request.url)) return signIn(await json(request));
    const token = request.headers["x-tableau-auth"];
    if (site.expireAfter-- === 0) site.sessions.delete(token);
    if (!site.sessions.has(token))
      return [401, { error: { summary: "Unauthorized Access", code: "401002" } }];
    if (request.url.endsWith("/sites/site-luid/users/user-luid"))
      return [200, { user: { id: "user-luid", siteRole: site.siteRole } }];
    if (request.url === "/api/metadata/graphql") return answer(await json(request));
    return request.url.endsWith("/auth/signout") && site.sessions.delete(token) ? [204] : [404];
  }

  const server = await serveOnLoopback(async (request, response) => {
    const [status, body] = await route(request);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  return Object.assign(site, server);
}
