import { lookup } from "node:dns/promises";
import { HeliosError } from "#catalog/util/errors.ts";
import { isMetadataAddress } from "./addresses.ts";

/** Connect to the address and not to the name, whose next lookup could give one that was never checked. */
export async function addressOf(host: string): Promise<string> {
  const found = await lookup(host.replace(/^\[|\]$/g, ""), { all: true });
  if (found.some(({ address }) => isMetadataAddress(address))) {
    throw new HeliosError(
      "forbidden",
      `${host} is an address at which clouds hand out credentials, so Helios does not connect to it.`,
    );
  }
  // Many servers listen on IPv4 alone although their name has both kinds of address.
  return found.reduce((best, next) => (next.family < best.family ? next : best)).address;
}

/** For a client that connects by name. One that does not resolve is left to it, as it says so or has a proxy. */
export async function checkHost(host: string): Promise<void> {
  await addressOf(host).catch((error) => {
    if (error instanceof HeliosError) throw error;
  });
}
