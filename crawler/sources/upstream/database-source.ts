// What all database servers share: safe connecting, deadlines, clear failures and the selection.

import { resolve } from "node:path";
import type { DatasetRef, Ref, TableRef } from "#catalog/model/names.ts";
import type { CrawlContext, InventoryRecord, Measurement, Source } from "#catalog/model/source.ts";
import type { UpstreamScheme } from "#catalog/model/systems.ts";
import { addressOf } from "#catalog/util/http-client.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { withDeadline } from "../shared/waiting.ts";
import { diagnoseByReading } from "./diagnose.ts";
import { hostAndPort, type ServerAddress, tlsFor } from "./endpoint.ts";
import { explain, type Server, timedOut } from "./failures.ts";
import type { DatabaseSettings } from "./settings.ts";

/** A pattern is `dataset` or `dataset.table`, and may begin with the `project`. A table's name may hold dots. */
export function selectionOf(
  { include, exclude }: { include: string[]; exclude: string[] },
  project: string,
): (ref: Ref) => boolean {
  const rulesOf = (pattern: string) =>
    (pattern.startsWith(`${project}.`) ? [pattern, pattern.slice(project.length + 1)] : [pattern]).map(
      ruleOf,
    );
  const included = (include.length > 0 ? include : ["*"]).flatMap(rulesOf);
  const excluded = exclude.flatMap(rulesOf);
  return (ref) =>
    included.some(({ matches }) => matches(ref)) &&
    !excluded.some(({ matches, isWhole }) => (isWhole || ref.table !== undefined) && matches(ref));
}

function ruleOf(pattern: string) {
  const [dataset, ...rest] = pattern.split(".");
  const table = rest.join(".") || "*";
  const [isDataset, isTable] = [matchesAny([dataset || "*"]), matchesAny([table])];
  return {
    matches: (ref: Ref) => isDataset(ref.dataset) && (ref.table === undefined || isTable(ref.table)),
    isWhole: table === "*",
  };
}

/**
 * The server cancels a slow query itself, with a clear error. Our own deadline is later, and catches only a server that
 * hangs.
 */
const GRACE_SECONDS = 2;

/** Runs one request under the deadline. Every failure is a `HeliosError`, unless the caller gave up. */
export type RunRequest<Client> = <Result>(request: (client: Client) => Promise<Result>) => Promise<Result>;

export interface ReadContext extends CrawlContext {
  datasetRef(dataset: string): DatasetRef;
  covers(ref: Ref): boolean;
}

export interface Connection<Client> {
  /** Resolves once signed in and unable to write. */
  ready: Promise<Client>;
  close(): Promise<void>;
}

interface Driver<Client> {
  system: UpstreamScheme;
  title: string;
  /** What it mostly holds. */
  noun: string;
  /** Empty where the server has no level above its datasets. */
  project: string;
  refusals: Server["refusals"];
  holds(dataset: string): boolean;
  connect(endpoint: ServerAddress): Connection<Client>;
  read(ask: RunRequest<Client>, reading: ReadContext): AsyncIterable<InventoryRecord>;
  measure(ask: RunRequest<Client>, ref: TableRef, timestampColumn: string | undefined): Promise<Measurement>;
}

export function databaseSource<Client>(
  driver: Driver<Client>,
  settings: DatabaseSettings,
  configFolder: string,
): Source {
  const { project } = driver;
  const place = hostAndPort(settings.host, settings.port);
  const namespace = settings.namespace ?? `${driver.system}://${place}`;
  const server = { ...settings, label: `${driver.title} at ${place}`, refusals: driver.refusals };
  const isSelected = selectionOf(settings, project);
  const covers = (ref: Ref) =>
    ref.namespace === namespace && ref.project === project && driver.holds(ref.dataset) && isSelected(ref);

  async function open({ signal, meter }: Pick<CrawlContext, "signal"> & Partial<CrawlContext>) {
    const attempt = <Result>(seconds: number, work: () => Promise<Result>) =>
      withDeadline(work, { seconds, signal, late: () => timedOut(server, seconds) }).catch((error) => {
        throw signal.aborted ? error : explain(error, server);
      });
    const address = await attempt(settings.connectTimeoutSeconds, () => addressOf(settings.host));
    const caFile = settings.caFile && resolve(configFolder, settings.caFile);
    const tls = await tlsFor(address, { ...settings, caFile });
    signal.throwIfAborted();
    const { ready, close } = driver.connect({ address, tls });
    try {
      const client = await attempt(settings.connectTimeoutSeconds, () => ready);
      const ask: RunRequest<Client> = (request) => {
        if (meter) meter.apiCalls++;
        return attempt(settings.timeoutSeconds + GRACE_SECONDS, () => request(client));
      };
      return { ask, close };
    } catch (error) {
      await close();
      throw error;
    }
  }

  async function* inventory(context: CrawlContext) {
    const { ask, close } = await open(context);
    try {
      yield* driver.read(ask, {
        ...context,
        covers,
        datasetRef: (dataset) => ({ namespace, project, dataset }),
        knownDatasets: () => context.knownDatasets().filter(covers),
      });
    } finally {
      await close();
    }
  }

  return {
    covers,
    inventory,
    diagnose: () => diagnoseByReading(inventory, { label: server.label, noun: driver.noun }),
    async measure(ref, { timestampColumn }, signal) {
      const { ask, close } = await open({ signal });
      return driver.measure(ask, ref, timestampColumn).finally(close);
    },
  };
}
