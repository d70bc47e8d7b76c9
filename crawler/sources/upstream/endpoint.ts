import { readFile } from "node:fs/promises";
import { isIP, isIPv6 } from "node:net";
import { isLoopbackAddress } from "#catalog/util/addresses.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import type { DatabaseSettings } from "./settings.ts";

export interface Tls {
  rejectUnauthorized: boolean;
  /** The name that the certificate must bear, where the host is not an IP address. */
  servername?: string;
  ca?: string;
}

export interface ServerAddress {
  address: string;
  tls: Tls | undefined;
}

export const hostAndPort = (host: string, port: number): string =>
  `${isIPv6(host) ? `[${host}]` : host}:${port}`;

export async function tlsFor(
  address: string,
  { host, ssl, caFile }: Pick<DatabaseSettings, "host" | "ssl" | "caFile">,
): Promise<Tls | undefined> {
  const mode = ssl ?? (isLoopbackAddress(address) && !caFile ? "off" : "verify");
  if (mode === "off") return undefined;
  return {
    rejectUnauthorized: mode === "verify",
    ...(!isIP(host) && { servername: host }),
    ...(caFile && { ca: await readCaFile(caFile) }),
  };
}

export function readCaFile(caFile: string): Promise<string> {
  return readFile(caFile, "utf8").catch((error) => {
    throw new HeliosError("configuration", `The caFile cannot be read: ${messageOf(error)}.`);
  });
}
