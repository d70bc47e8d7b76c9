// https://docs.confluent.io/platform/current/schema-registry/develop/api.html
import { z } from "zod";
import type { CrawlContext } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { call, jsonOf, shownUrl, urlBelow } from "../shared/http.ts";
import { object, text } from "../shared/json.ts";
import { explain, isAbsent, isDenied, type Server, timedOut } from "../upstream/failures.ts";
import type { RegistrySettings } from "./index.ts";

const version = z.object({
  subject: z.string(),
  version: z.number(),
  schema: z.string(),
  schemaType: z.string().default("AVRO"),
  references: z.array(z.object({ name: z.string(), subject: z.string(), version: z.number() })).nullish(),
});

export type SchemaVersion = z.output<typeof version>;

/** No such subject or version, or none that is not deleted. A proxy's 404 has no code, and proves nothing. */
const NOT_FOUND = new Set([40401, 40402, 40404, 40406, 40408]);

export const labelOf = (url: string) => `Schema Registry at ${shownUrl(new URL(url)).replace(/\/$/, "")}`;

export class RegistryApi {
  private readonly server: Server;
  private readonly pinned = new Map<string, Promise<SchemaVersion>>();

  constructor(
    private readonly settings: RegistrySettings & { ca?: string },
    private readonly context: Pick<CrawlContext, "signal" | "meter">,
  ) {
    const { url, user, password, token } = settings;
    const refusals = { 401: "sign-in", 403: "denied", 404: "absent" } as const;
    this.server = { label: labelOf(url), user, password: token ?? password, refusals };
  }

  /** Newer registries cap the list and take an offset, which older ones ignore. */
  async subjects(): Promise<string[]> {
    const subjects = new Set<string>();
    for (let before = -1; subjects.size > before; ) {
      before = subjects.size;
      const query: Record<string, string> = before > 0 ? { offset: String(before) } : {};
      for (const subject of await this.get(z.array(z.string()), ["subjects"], query)) subjects.add(subject);
    }
    return [...subjects];
  }

  latest(subject: string): Promise<SchemaVersion> {
    return this.get(version, ["subjects", subject, "versions", "latest"]);
  }

  /** A version never changes, so it is fetched once for all who refer to it. */
  version(subject: string, number: number): Promise<SchemaVersion> {
    const key = `${number} ${subject}`;
    const found =
      this.pinned.get(key) ??
      this.get(version, ["subjects", subject, "versions", String(number)], { deleted: "true" });
    this.pinned.set(key, found);
    return found;
  }

  /** Undefined where the account may not know. */
  async compatibility(subject: string): Promise<string | undefined> {
    const config = z.object({ compatibilityLevel: z.string().optional() });
    try {
      return (await this.get(config, ["config", subject], { defaultToGlobal: "true" })).compatibilityLevel;
    } catch (error) {
      if (isDenied(error) || isAbsent(error)) return undefined;
      throw error;
    }
  }

  private async get<Body>(
    shape: z.ZodType<Body>,
    path: string[],
    query: Record<string, string> = {},
  ): Promise<Body> {
    const url = urlBelow(this.settings.url, path.map(encodeURIComponent).join("/"));
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
    const { status, bytes } = await this.request(url);
    const body = jsonOf(bytes);
    const { error_code: code, message } = object(body);
    if (status === 401 || status === 403 || (status === 404 && NOT_FOUND.has(Number(code)))) {
      const said = text(message) ?? `status ${status}`;
      throw explain(Object.assign(new Error(said), { code: status }), this.server);
    }
    const parsed = shape.safeParse(body);
    if (status === 200 && parsed.success) return parsed.data;
    const advice = status >= 429 ? "Try again later." : "Check that the address is the registry's own.";
    throw new HeliosError(
      "invalid",
      `${this.server.label} gave an unexpected answer to ${url.pathname}, with status ${status}. ${advice}`,
    );
  }

  private async request(url: URL) {
    const { timeoutSeconds, user, password = "", token, ca } = this.settings;
    const headers: Record<string, string> = { accept: "application/json" };
    if (user) headers.authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
    if (token) headers.authorization = `Bearer ${token}`;
    const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const signal = AbortSignal.any([this.context.signal, deadline]);
    try {
      return await call(url, { headers, ca, redirect: "manual" }, { signal, meter: this.context.meter });
    } catch (error) {
      this.context.signal.throwIfAborted();
      throw deadline.aborted
        ? timedOut(this.server, timeoutSeconds)
        : explain(object(error).cause ?? error, this.server);
    }
  }
}
