import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { startHelios, waitFor } from "./helios.ts";
import { serveOnLoopback } from "./receivers.ts";

const LONG_ADMIN_TOKEN = "a-token-for-tests-with-sign-in";

/** `startHelios` for a configuration with sign-in, which refuses the usual short token. */
export async function startWithSignIn({ env = {}, ...options }) {
  const portal = await startHelios({
    ...options,
    env: { HELIOS_ADMIN_TOKEN: LONG_ADMIN_TOKEN, ...env },
    waitForCrawl: false,
  });
  const api = (path, call = {}) => portal.api(path, { token: LONG_ADMIN_TOKEN, ...call });
  await waitFor(
    async () => (await api("sources")).body.items.every(({ busy, lastRun }) => lastRun && !busy),
    "the crawl",
  );
  return { ...portal, api, adminToken: LONG_ADMIN_TOKEN };
}

/** Sends `path` and `headers` exactly as given, which `fetch` would not. */
export function rawRequest(portal, path, { method = "GET", headers = {}, body = undefined } = {}) {
  return new Promise((resolve, reject) => {
    httpRequest(
      { host: "127.0.0.1", port: new URL(portal.url).port, path, method, headers },
      async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, text: await text(response) }),
    )
      .on("error", reject)
      .end(body);
  });
}

/** A reverse proxy that keeps its address while the portal behind it, `target.url`, comes and goes. */
export async function startProxy() {
  const target = { url: "" };
  const proxy = await serveOnLoopback((request, response) => {
    const { port, host } = new URL(target.url);
    const headers = { ...request.headers, host, "x-forwarded-host": request.headers.host };
    const onward = httpRequest(
      { host: "127.0.0.1", port, path: request.url, method: request.method, headers },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  return { ...proxy, target };
}

/** A real OpenID provider. Its login page takes the name of one of `accounts`, whose values are their claims. */
export async function startProvider({ accounts, redirectUri }) {
  const { default: Provider } = await import("oidc-provider");
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const served = await serveOnLoopback();
  const settings = {
    type: "oidc",
    issuer: served.url,
    clientId: "helios",
    clientSecret: "a secret, for tests",
  };
  const provider = new Provider(served.url, {
    clients: [
      { client_id: settings.clientId, client_secret: settings.clientSecret, redirect_uris: [redirectUri] },
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ["for tests"] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    ttl: Object.fromEntries(
      ["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((kind) => [kind, 600]),
    ),
    // Its own pages would load a font from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (context, { error }) => Object.assign(context, { body: error }),
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });

  async function logIn(request, response) {
    if (request.method === "GET") {
      const page =
        '<link rel="icon" href="data:,"><form method="post"><input name="account" aria-label="Account"></form>';
      return response.setHeader("content-type", "text/html").end(page);
    }
    const accountId = new URLSearchParams(await text(request)).get("account");
    if (!accounts[accountId])
      return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: settings.clientId });
    grant.addOIDCScope("openid email profile groups");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const serveProtocol = provider.callback();
  served.server.on("request", (request, response) =>
    (request.url.startsWith("/interaction/") ? logIn : serveProtocol)(request, response),
  );
  return { ...served, settings };
}

/** Stands in for Identity-Aware Proxy: it publishes a key, and `headersFor` signs claims with it or another. */
export async function startIap() {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), kid: "one", alg: "ES256" }] });
  const served = await serveOnLoopback((_, response) => response.end(keys));
  const audience = "/projects/1/global/backendServices/2";

  async function headersFor(email, claims = {}, key = privateKey) {
    const iat = Math.floor(Date.now() / 1_000);
    const usual = { iss: "https://cloud.google.com/iap", aud: audience, iat, exp: iat + 600 };
    const payload = {
      ...usual,
      sub: `accounts.google.com:${email}`,
      email,
      hd: email.split("@")[1],
      ...claims,
    };
    const assertion = await new SignJWT(payload).setProtectedHeader({ alg: "ES256", kid: "one" }).sign(key);
    return { "x-goog-iap-jwt-assertion": assertion };
  }
  return {
    ...served,
    headersFor,
    settings: { type: "iap", audience, keysUrl: served.url, domains: ["example.com"] },
  };
}
