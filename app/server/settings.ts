import { z } from "zod";
import { domainName } from "#catalog/access/settings.ts";
import { isLoopback } from "#catalog/model/encryption.ts";

const secureAddress = z.string().refine((address) => {
  const url = URL.parse(address);
  const isSecure = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname));
  return isSecure && !url.search && !url.hash && !url.username;
}, "must be a plain address that starts with https://");

const domains = z.array(domainName).min(1);

const oidc = z.strictObject({
  type: z.literal("oidc"),
  issuer: secureAddress.refine(
    (issuer) => !/^https:\/\/login\.microsoftonline\.com\/(common|organizations|consumers)\b/i.test(issuer),
    "must name your own tenant: https://login.microsoftonline.com/TENANT-ID/v2.0",
  ),
  clientId: z.string().min(1),
  clientSecret: z.string().min(1),
  domains,
  scopes: z.array(z.string().min(1)).optional(),
  groupsClaim: z.string().min(1).default("groups"),
  requireVerifiedEmail: z.boolean().default(true),
  sessionHours: z.number().positive().max(720).default(24),
});

const iap = z.strictObject({
  type: z.literal("iap"),
  audience: z.string().startsWith("/projects/", "must start with /projects/"),
  domains,
  keysUrl: secureAddress.default("https://www.gstatic.com/iap/verify/public_key-jwk"),
});

/** Kept without a closing slash, so the root is the empty string. */
const basePath = z
  .string()
  .regex(/^(\/?[\w~-][\w.~-]*(\/[\w~-][\w.~-]*)*)?\/?$/, "must be a path such as /catalog")
  .transform((path) => `/${path}`.replace(/^\/+/, "/").replace(/\/$/, ""));

export const serverSettings = z
  .strictObject({
    host: z.string().min(1).default("127.0.0.1"),
    port: z.coerce.number().int().min(0).max(65_535).default(3000),
    basePath: basePath.default(""),
    /** The address that people open. Its path, if it has one, is the base path. */
    publicUrl: secureAddress.optional(),
    /** How many addresses the proxies in front add to `X-Forwarded-For`. */
    proxies: z.number().int().min(0).max(10).default(0),
    requestsPerMinute: z.number().int().min(1).default(3_000),
    signIn: z.discriminatedUnion("type", [oidc, iap], { error: "must be oidc or iap" }).optional(),
  })
  .transform((settings, context) => {
    const publicPath = basePath.safeParse(URL.parse(settings.publicUrl ?? "")?.pathname ?? "").data;
    if (publicPath === undefined || (publicPath && settings.basePath && publicPath !== settings.basePath))
      context.addIssue({
        code: "custom",
        path: ["publicUrl"],
        message: "must end in the portal's base path",
      });
    return { ...settings, basePath: publicPath || settings.basePath };
  });

export type ServerSettings = z.output<typeof serverSettings>;
export type OidcSettings = z.output<typeof oidc>;
export type IapSettings = z.output<typeof iap>;
