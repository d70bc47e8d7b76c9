import { z } from "zod";
import { allowUnencrypted, exposesSecrets, isLoopback, UNENCRYPTED_URL } from "#catalog/util/encryption.ts";
import { domainName, emailAddress, refuseRepeatedNames, teamName } from "./access.ts";

const email = z
  .strictObject({
    host: z.string().min(1),
    port: z.coerce
      .number()
      .int()
      .min(1)
      .max(65_535)
      .optional()
      .describe("By default 587, 465 or 25, following `security`."),
    security: z
      .enum(["starttls", "tls", "none"])
      .default("starttls")
      .describe("`NODE_EXTRA_CA_CERTS` adds your own certificate authority."),
    from: emailAddress,
    domains: z
      .array(domainName)
      .default([])
      .describe("Besides that of `from`, the domains in which unknown people may be written to."),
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
    type: z.enum(["slack", "teams", "webhook"]).describe("The format of its messages."),
    url: webhookAddress,
    teams: z
      .array(teamName)
      .min(1)
      .optional()
      .describe("The channel hears only what is sent to these teams."),
    allowUnencrypted,
  })
  .refine((given) => !exposesSecrets(given), UNENCRYPTED_URL);

export const notificationSettings = z.strictObject({
  email: email
    .optional()
    .describe("The mail server: its `host`, the `from` address, and any `user` and `password`."),
  channels: z
    .array(channel)
    .superRefine(refuseRepeatedNames)
    .default([])
    .describe("Chat channels, each with a `name` and the `url` of its webhook."),
});

export type EmailSettings = z.output<typeof email>;
export type Channel = z.output<typeof channel>;
