// Secrets are sent only over encrypted connections, unless the configuration says that the network is trusted.
import { z } from "zod";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** Whether others could read what is sent to this address. */
export function isUnencrypted(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === "http:" && !isLoopback(url.hostname);
}

export const allowUnencrypted = z.boolean().optional().meta({
  title: "Allow unencrypted",
  description: "Send the secret to an http:// address on another machine. Only for a network that you trust.",
  advanced: true,
});

interface Destination {
  url?: string;
  allowUnencrypted?: boolean;
}

export const exposesSecrets = ({ url = "", allowUnencrypted }: Destination): boolean =>
  isUnencrypted(url) && !allowUnencrypted;

export const UNENCRYPTED_URL = {
  path: ["url"],
  error:
    "would carry a secret unencrypted. Use https://, or set allowUnencrypted: true on a network that you trust",
};
