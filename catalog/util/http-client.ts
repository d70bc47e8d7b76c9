// The one way in which Helios calls an address that it was given, and the check that database drivers share.
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import type { Dispatcher, RequestInit, Response } from "undici";
import { isMetadataAddress } from "./addresses.ts";
import { HeliosError } from "./errors.ts";

async function checkedAddresses(host: string) {
  const found = await lookup(host.replace(/^\[|\]$/g, ""), { all: true });
  if (found.some(({ address }) => isMetadataAddress(address))) {
    throw new HeliosError(
      "forbidden",
      `${host} is an address at which clouds hand out credentials, so Helios does not connect to it.`,
    );
  }
  return found;
}

/** Connect to the address and not to the name, whose next lookup could give one that was never checked. */
export async function addressOf(host: string): Promise<string> {
  const found = await checkedAddresses(host);
  // Many servers listen on IPv4 alone although their name has both kinds of address.
  return found.reduce((best, next) => (next.family < best.family ? next : best)).address;
}

/** For a client that connects by name. One that does not resolve is left to it, as it says so or has a proxy. */
export async function checkHost(host: string): Promise<void> {
  await checkedAddresses(host).catch((error) => {
    if (error instanceof HeliosError) throw error;
  });
}

/** A socket connects to the very addresses that were checked. */
const checkedLookup: LookupFunction = (host, _options, done) =>
  checkedAddresses(host).then(
    (found) => done(null, found),
    (error) => done(error, []),
  );

/** Sees each request and each redirect, also those to a bare address or through a proxy, which need no lookup. */
const checkEachRequest: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (request, handler) => {
  checkHost(new URL(request.origin ?? "").hostname)
    .then(() => dispatch(request, handler))
    .catch((error) => handler.onError?.(error));
  return true;
};

export interface HttpOptions extends RequestInit {
  /** The authority to trust in place of the usual ones. */
  ca?: string;
}

const dispatchers = new Map<string | undefined, Dispatcher>();

/** Like `fetch`, which gives the reason for a failure as its error's `cause`. */
export async function guardedFetch(url: URL | string, { ca, ...init }: HttpOptions): Promise<Response> {
  // Loaded late, since most commands call nobody.
  const { Agent, EnvHttpProxyAgent, fetch } = await import("undici");
  if (!dispatchers.has(ca)) {
    const options = { connect: { ca, lookup: checkedLookup, autoSelectFamily: true }, requestTls: { ca } };
    // Node's own switch for HTTPS_PROXY and the like.
    const agent =
      process.env.NODE_USE_ENV_PROXY === "1" ? new EnvHttpProxyAgent(options) : new Agent(options);
    dispatchers.set(ca, agent.compose(checkEachRequest));
  }
  return fetch(url, { ...init, dispatcher: dispatchers.get(ca) });
}
