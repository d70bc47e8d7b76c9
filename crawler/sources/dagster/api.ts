import { HeliosError } from "#catalog/util/errors.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { type CallOptions, postJson, shownUrl, urlBelow } from "../shared/http.ts";
import { isObject, type JsonObject, object, objects, text } from "../shared/json.ts";
import type { DagsterSettings } from "./index.ts";

const ASSETS_PER_CALL = 100;
const MATERIALIZATIONS_PER_ASSET = 10;
const FAILED_RUNS = 200;
const LOG_PAGES = 10;

const METADATA = `metadataEntries { label
  ... on TextMetadataEntry { text }
  ... on TableSchemaMetadataEntry { schema { columns { name type description } } } }`;

const LOCATIONS = `{ version workspaceOrError { __typename ... on PythonError { message }
  ... on Workspace { locationEntries { name locationOrLoadError { __typename } } } } }`;

const KEYS = "{ assetNodes { assetKey { path } } }";

const ASSETS = `query ($keys: [AssetKeyInput!]) { assetNodes(assetKeys: $keys) {
  assetKey { path } groupName description opNames
  repository { location { name } }
  dependencyKeys { path }
  owners { ... on UserAssetOwner { email } ... on TeamAssetOwner { team } }
  tags { key value }
  ${METADATA}
  latest: assetMaterializations(limit: 1) { ${METADATA} }
  assetMaterializations(limit: ${MATERIALIZATIONS_PER_ASSET}) { runId timestamp } } }`;

const RUNS = `{ runsOrError(filter: { statuses: [FAILURE] }, limit: ${FAILED_RUNS}) { __typename
  ... on PythonError { message } ... on InvalidPipelineRunsFilterError { message }
  ... on Runs { results { runId startTime endTime assets { key { path } }
    stepStats { stepKey status } } } } }`;

const ERRORS = `query ($runId: ID!, $cursor: String) { logsForRun(runId: $runId, afterCursor: $cursor) {
  ... on EventConnection { cursor hasMore events { __typename
    ... on ExecutionStepFailureEvent { stepKey error { message causes { message } } } } } } }`;

export class DagsterApi {
  private readonly url: URL;
  private readonly headers: Record<string, string>;

  constructor(
    { url, token }: DagsterSettings,
    private readonly calling: CallOptions,
  ) {
    this.url = urlBelow(webAddress(url), "graphql");
    this.headers = token ? { "Dagster-Cloud-Api-Token": token, authorization: `Bearer ${token}` } : {};
  }

  /** The assets of a code location that has not loaded are simply absent from every answer. */
  async workspace() {
    const { version, workspaceOrError } = await this.query(LOCATIONS);
    const unloaded = objects(this.expect("Workspace", workspaceOrError).locationEntries)
      .filter(({ locationOrLoadError }) => object(locationOrLoadError).__typename !== "RepositoryLocation")
      .map(({ name }) => String(name));
    return { version: text(version), unloaded };
  }

  async assetKeys(): Promise<unknown[]> {
    return objects((await this.query(KEYS)).assetNodes).map(({ assetKey }) => assetKey);
  }

  async assets(): Promise<JsonObject[]> {
    const all = await this.assetKeys();
    const assets: JsonObject[] = [];
    for (const keys of inGroups(all, ASSETS_PER_CALL)) {
      assets.push(...objects((await this.query(ASSETS, { keys })).assetNodes));
    }
    return assets;
  }

  async failedRuns(): Promise<JsonObject[]> {
    return objects(this.expect("Runs", (await this.query(RUNS)).runsOrError).results);
  }

  /** By step, the message of the innermost error. Dagster wraps it in errors of its own. */
  async stepErrors(runId: string): Promise<Map<unknown, string | undefined>> {
    const errors = new Map<unknown, string | undefined>();
    let cursor: unknown;
    for (let page = 0; page < LOG_PAGES; page++) {
      const log = object((await this.query(ERRORS, { runId, cursor })).logsForRun);
      for (const { stepKey, error } of objects(log.events).filter(({ error }) => error))
        errors.set(stepKey, text((objects(object(error).causes).at(-1) ?? object(error)).message));
      if (!log.hasMore) break;
      cursor = log.cursor;
    }
    return errors;
  }

  /** `…OrError` fields return their errors as data. */
  private expect(type: string, answer: unknown): JsonObject {
    const { __typename, message } = object(answer);
    if (__typename !== type) throw this.failure(`reported an error: ${text(message) ?? __typename}`);
    return object(answer);
  }

  private async query(query: string, variables = {}): Promise<JsonObject> {
    const { status, body } = await postJson(this.url, { query, variables }, this.headers, this.calling);
    const { data, errors } = object(body);
    if (status === 401 || status === 403) throw this.failure(`answered ${status}. Check the token.`);
    const [error] = objects(errors);
    if (error) throw this.failure(`refused the query: ${error.message}`);
    if (!isObject(data)) throw this.failure(`answered ${status} with no GraphQL data. Check the address.`);
    return data;
  }

  private failure(cause: string) {
    return new HeliosError("unavailable", `Dagster at ${shownUrl(this.url)} ${cause}`);
  }
}

/** The webserver's own address, also where that of its API was given. */
export const webAddress = (url: string): string => url.replace(/\/graphql\/?$/, "");
