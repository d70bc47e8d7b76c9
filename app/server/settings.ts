import { z } from "zod";
import { domainName } from "#catalog/model/settings/access.ts";
import { isLoopback } from "#catalog/util/encryption.ts";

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
  scopes: z
    .array(z.string().min(1))
    .optional()
    .describe("Asked for besides `openid email profile`. By default `groups`, if offered."),
  groupsClaim: z.string().min(1).default("groups").describe("Read from the ID token and from user info."),
  requireVerifiedEmail: z
    .boolean()
    .default(true)
    .describe("Turn it off only if nobody but the directory's administrators can set an address."),
  sessionHours: z
    .number()
    .positive()
    .max(720)
    .default(24)
    .describe("It bounds how long someone removed at the provider stays in."),
});

const iap = z.strictObject({
  type: z.literal("iap"),
  audience: z.string().startsWith("/projects/", "must start with /projects/"),
  domains,
  keysUrl: secureAddress
    .default("https://www.gstatic.com/iap/verify/public_key-jwk")
    .describe("Where the proxy's keys are."),
});

/** Kept without a closing slash, so the root is the empty string. */
const basePath = z
  .string()
  .regex(/^(\/?[\w~-][\w.~-]*(\/[\w~-][\w.~-]*)*)?\/?$/, "must be a path such as /catalog")
  .transform((path) => `/${path}`.replace(/^\/+/, "/").replace(/\/$/, ""));

export const serverSettings = z
  .strictObject({
    host: z.string().min(1).default("127.0.0.1").describe("Anything but loopback needs `signIn`."),
    port: z.coerce.number().int().min(0).max(65_535).default(3000).describe("0 picks a free one."),
    basePath: basePath
      .default("")
      .describe("Serves under a path, such as `/catalog`. A proxy must not strip it."),
    publicUrl: secureAddress
      .optional()
      .describe("The `https://` address that people open. Its path is the base path."),
    proxies: z
      .number()
      .int()
      .min(0)
      .max(10)
      .default(0)
      .describe(
        "How many addresses your proxies add to `X-Forwarded-For`: 1 for nginx, 2 for a Google Cloud load balancer.",
      ),
    requestsPerMinute: z
      .number()
      .int()
      .min(1)
      .default(3_000)
      .describe("For one person. A token, or the strangers at one address, get ten times that."),
    signIn: z
      .discriminatedUnion("type", [oidc, iap], { error: "must be oidc or iap" })
      .optional()
      .describe(
        "`type: oidc` needs `issuer`, `clientId` and `clientSecret`; `type: iap` needs `audience`. Only addresses in exactly the listed `domains` get in.",
      ),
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
