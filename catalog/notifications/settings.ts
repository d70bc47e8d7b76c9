import { z } from "zod";
import { domainName, emailAddress, refuseRepeatedNames, teamName } from "../access/settings.ts";
import { allowUnencrypted, exposesSecrets, isLoopback, UNENCRYPTED_URL } from "../model/encryption.ts";

const email = z
  .strictObject({
    host: z.string().min(1),
    port: z.coerce.number().int().min(1).max(65_535).optional(),
    security: z.enum(["starttls", "tls", "none"]).default("starttls"),
    from: emailAddress,
    /** Besides that of `from`, the domains in which people whom Helios does not know may be written to. */
    domains: z.array(domainName).default([]),
    user: z.string().min(1).optional(),
    password: z.string().min(1).optional(),
    allowUnencrypted,
  })
  .refine(({ user, password }) => (user === undefined) === (password === undefined), {
    error: "needs both user and password, or neither",
  })
  .refine((it) => !it.password || it.security !== "none" || isLoopback(it.host) || it.allowUnencrypted, {
    path: ["security"],
    error:
      "would send the password unencrypted. Use starttls or tls, or set allowUnencrypted: true on a network that you trust",
  });

/** Itself a secret, as whoever knows it can post there. */
export const webhookAddress = z
  .url({ protocol: /^https?$/, error: "must be an address that starts with https://" })
  .refine((url) => !URL.parse(url)?.username, "must not hold a user and password");

const channel = z
  .strictObject({
    name: z.string().min(1).max(100),
    type: z.enum(["slack", "teams", "webhook"]),
    url: webhookAddress,
    /** The channel hears what is sent to these teams. Without the key it hears everything. */
    teams: z.array(teamName).min(1).optional(),
    allowUnencrypted,
  })
  .refine((given) => !exposesSecrets(given), UNENCRYPTED_URL);

export const notificationSettings = z.strictObject({
  email: email.optional(),
  channels: z.array(channel).superRefine(refuseRepeatedNames).default([]),
});

export type EmailSettings = z.output<typeof email>;
export type Channel = z.output<typeof channel>;
