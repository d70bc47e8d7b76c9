import { HeliosError } from "#catalog/util/errors.ts";
import { type CallOptions, call, jsonOf, postJson, urlBelow } from "../shared/http.ts";
import { isObject, type JsonObject, object, objects, text } from "../shared/json.ts";
import type { TableauSettings } from "./index.ts";

/** The first with personal access tokens. Later servers answer to it too. */
const REST_VERSION = "3.6";
const PAGE_SIZE = 100;

/** A smaller page may get past these. */
const LIMITS = ["NODE_LIMIT_EXCEEDED", "TIME_LIMIT_EXCEEDED"];

/** These leave out nothing that Helios asks for and may see. */
const HARMLESS = ["MAX_PAGE_SIZE_EXCEEDED", "INHERITANCE_INCOMPLETE"];

/** What the token may not view was left out, where usually it is listed without its name. */
const FILTERED = "PERMISSIONS_MODE_SWITCHED";

interface Listing {
  nodes: JsonObject[];
  /** Nodes that came with a warning, and so may lack parts. */
  doubtful: Set<JsonObject>;
  warnings: Set<string>;
}

export class TableauApi {
  private token: string | undefined;
  private userPath = "";
  /** Whether any answer so far has had the `FILTERED` warning. */
  isFiltered = false;

  constructor(
    private readonly settings: TableauSettings,
    private readonly calling: CallOptions,
  ) {}

  async signIn(): Promise<void> {
    const { site, tokenName, tokenSecret } = this.settings;
    const credentials = {
      personalAccessTokenName: tokenName,
      personalAccessTokenSecret: tokenSecret,
      site: { contentUrl: site },
    };
    this.token = undefined;
    const { status, body } = await this.post(`api/${REST_VERSION}/auth/signin`, { credentials });
    const session = object(object(body).credentials);
    this.token = text(session.token);
    this.userPath = `sites/${object(session.site).id}/users/${object(session.user).id}`;
    if (this.token) return;
    const { summary, detail } = object(object(body).error);
    const cause = text(detail) ?? text(summary) ?? `it answered ${status}`;
    throw this.failure(`refused the sign-in (${cause}). Check the address, the site and the token.`);
  }

  /** A session that is left behind expires by itself. */
  async signOut(): Promise<void> {
    if (this.token) await this.post(`api/${REST_VERSION}/auth/signout`, undefined).catch(() => {});
  }

  /** Tableau hides nothing from the administrators of a site or of the server. */
  async isAdministrator(): Promise<boolean> {
    const url = urlBelow(this.settings.url, `api/${REST_VERSION}/${this.userPath}`);
    const headers = { accept: "application/json", "X-Tableau-Auth": this.token ?? "" };
    const { bytes } = await call(url, { headers, redirect: "manual" }, this.calling);
    return /^(Site|Server)Administrator/.test(text(object(object(jsonOf(bytes)).user).siteRole) ?? "");
  }

  /** Every page of a `…Connection`. A page that meets one of Tableau's limits is asked for again in halves. */
  async list(connection: string, fields: string): Promise<Listing> {
    const query = `query ($first: Int, $after: String) { ${connection}(first: $first, after: $after) {
      nodes { ${fields} } pageInfo { hasNextPage endCursor } } }`;
    const listing: Listing = { nodes: [], doubtful: new Set(), warnings: new Set() };
    const cursors = new Set<string>();
    let [first, after]: [number, string | undefined] = [PAGE_SIZE, undefined];
    for (;;) {
      const { data, faults } = await this.query(query, { first, after });
      if (first > 1 && faults.some(({ code }) => LIMITS.includes(code))) {
        first = Math.floor(first / 2);
        continue;
      }
      const page = data[connection];
      if (!isObject(page))
        throw this.failure(`refused the query: ${faults[0]?.message ?? "it gave no data."}`);
      for (const { code, message } of faults) listing.warnings.add(`${message} (${code})`);
      for (const node of objects(page.nodes)) {
        listing.nodes.push(node);
        if (faults.length > 0) listing.doubtful.add(node);
      }

      const { hasNextPage, endCursor } = object(page.pageInfo);
      if (!hasNextPage) return listing;
      after = text(endCursor);
      if (!after || cursors.has(after)) throw this.failure(`gave no new cursor for more of ${connection}.`);
      cursors.add(after);
      first = Math.min(PAGE_SIZE, first * 2);
    }
  }

  async query(query: string, variables: object) {
    const ask = () => this.post("api/metadata/graphql", { query, variables });
    let answer = await ask();
    // Sessions expire, and another use of the same token ends this one.
    if (answer.status === 401) answer = await this.signIn().then(ask);
    const { data, errors } = object(answer.body);
    const said = objects(errors).map(({ message, extensions }) => ({
      message: String(message),
      code: text(object(extensions).code) ?? "ERROR",
    }));
    this.isFiltered ||= said.some(({ code }) => code === FILTERED);
    const faults = said.filter(({ code }) => code !== FILTERED && !HARMLESS.includes(code));
    if (answer.status !== 200 && faults.length === 0) {
      throw this.failure(`answered ${answer.status} from its Metadata API, which may not be enabled.`);
    }
    return { data: object(data), faults };
  }

  private post(path: string, json: unknown) {
    return postJson(
      urlBelow(this.settings.url, path),
      json,
      this.token ? { "X-Tableau-Auth": this.token } : {},
      this.calling,
    );
  }

  private failure(cause: string) {
    return new HeliosError("unavailable", `Tableau at ${this.settings.url} ${cause}`);
  }
}
