import type { BigQuery, BigQueryOptions } from "@google-cloud/bigquery";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { checkHost } from "#catalog/util/http-client.ts";
import { readJsonFile } from "#catalog/util/json-file.ts";
import { object, text } from "../../shared/json.ts";
import { untilAborted } from "../../shared/waiting.ts";
import type { Settings } from "../settings.ts";

const GOOGLE = "https://bigquery.googleapis.com";
const LOGGING = "https://logging.googleapis.com/v2";
const API_PATH = "/bigquery/v2";

export interface Client {
  /** Calls go through the client's `authClient`, since its other methods cannot be cancelled. */
  auth: BigQuery["authClient"];
  baseUrl: string;
  /** Cloud Logging's. An emulator stands in for that too, so that nothing goes to Google. */
  loggingUrl: string;
  /** Whose credentials these are, for people to read. */
  identity: string;
}

/** Throws a `HeliosError` unless the credentials yield an access token. */
export async function openClient(settings: Settings, scopes?: string[]): Promise<Client> {
  // Google's libraries are slow to load, and most commands never call it.
  const { BigQuery } = await import("@google-cloud/bigquery");
  const { PassThroughClient } = await import("google-auth-library");
  // Without a project id, the client asks the cloud's metadata address for one.
  const options = { projectId: settings.billingProject ?? settings.projects[0], scopes };
  const baseUrl = baseUrlOf(settings);
  const { protocol, hostname, origin } = new URL(baseUrl);
  if (protocol !== "https:" || !hostname.endsWith(".googleapis.com")) {
    await checkHost(hostname);
    return {
      auth: new BigQuery({ ...options, authClient: new PassThroughClient() }).authClient,
      baseUrl,
      loggingUrl: `${origin}/v2`,
      identity: `no credentials, since ${origin} is not Google's`,
    };
  }

  const keyFile = settings.keyFile ?? process.env.GOOGLE_APPLICATION_CREDENTIALS;
  const credentials = keyFile ? await readKeyFile(keyFile) : undefined;
  const auth = new BigQuery({ ...options, credentials }).authClient;
  const kind = keyFile ? `the key in ${keyFile}` : "Google's default credentials";
  try {
    const deadline = AbortSignal.timeout(Math.ceil(settings.timeoutSeconds * 1000));
    await untilAborted(auth.getAccessToken(), deadline);
  } catch (error) {
    const fault = messageOf(error).includes("Could not load the default credentials")
      ? "No Google credentials were found."
      : `Signing in with ${kind} failed (${messageOf(error)}).`;
    throw new HeliosError(
      "unauthenticated",
      `${fault} Run "gcloud auth application-default login", or set keyFile to a service account's key.`,
    );
  }
  return { auth, baseUrl, loggingUrl: LOGGING, identity: text(object(credentials).client_email) ?? kind };
}

function baseUrlOf({ endpoint }: Settings): string {
  const emulator = process.env.BIGQUERY_EMULATOR_HOST?.replace(/\/+$/, "");
  if (endpoint || !emulator) return (endpoint ?? GOOGLE).replace(/(\/bigquery\/v2)?\/*$/, "") + API_PATH;
  // Like Google's client, take the variable as the API's whole address.
  const url = /^https?:\/\//.test(emulator) ? emulator : `http://${emulator}`;
  if (URL.canParse(url)) return url;
  throw new HeliosError("configuration", `BIGQUERY_EMULATOR_HOST is not an address: ${emulator}`);
}

/** Read here because the client's own message would quote a part of the secret. */
async function readKeyFile(path: string): Promise<BigQueryOptions["credentials"]> {
  try {
    return object(await readJsonFile(path));
  } catch (error) {
    const fault = error instanceof HeliosError ? "is not JSON" : `cannot be read (${object(error).code})`;
    throw new HeliosError("configuration", `The key file ${path} ${fault}.`);
  }
}
