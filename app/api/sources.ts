import { z } from "zod";
import { listSetupSteps } from "#catalog/presenters";
import {
  addSource,
  changeSource,
  exportSources,
  leaveDemo,
  listAddedSources,
  listSourceOptions,
  previewSource,
  readAddedSource,
  readSourceChoices,
  removeSource,
  sourceDraft,
  testSource,
} from "#catalog/sources";
import { sliceOf } from "#catalog/util/paging.ts";
import { endpoint, paging } from "./endpoint.ts";

const { schedule, settings } = sourceDraft.shape;

export const sourceEndpoints = [
  endpoint("get", "/source-types", {
    summary: "List the types of source with their settings, and the variables that can be named",
    handle: ({ catalog, sources }) => readSourceChoices(catalog, sources),
  }),
  endpoint("get", "/admin/setup", {
    summary: "What is left to set up, each with its gain and the command or setting",
    handle: ({ catalog, sources, server }) => ({
      steps: listSetupSteps({ catalog, sources, hasSignIn: server.signIn !== undefined }),
    }),
  }),
  endpoint("post", "/source-tests", {
    summary: "Check a source's settings, credentials and permissions, and store nothing",
    body: sourceDraft,
    handle: ({ caller, sources, body }) => testSource(caller, sources, body),
  }),
  endpoint("post", "/source-options", {
    summary: "List the projects that a BigQuery source with these credentials could read",
    body: sourceDraft,
    handle: ({ caller, sources, body }) => listSourceOptions(caller, sources, body),
  }),
  endpoint("post", "/source-previews", {
    summary: "List the first of what a crawl with these settings would find, and store nothing",
    body: sourceDraft,
    handle: ({ caller, sources, body }) => previewSource(caller, sources, body),
  }),
  endpoint("post", "/sources", {
    summary: "Add a source if its connection works, and crawl it",
    body: sourceDraft,
    status: 201,
    handle: ({ catalog, sources, body }) => addSource(catalog, sources, body),
  }),
  endpoint("get", "/added-sources", {
    summary: "List the sources that were added in the portal or through the API, with their settings",
    query: paging,
    handle: ({ catalog, sources, query }) => sliceOf(listAddedSources(catalog, sources), query),
  }),
  endpoint("get", "/sources/{source}", {
    summary: "Read the settings of a source that was added in the portal or through the API",
    handle: ({ catalog, sources, params }) => readAddedSource(catalog, sources, params.source),
  }),
  endpoint("patch", "/sources/{source}", {
    summary: "Replace an added source's schedule, its settings, or both",
    body: z.strictObject({
      schedule: schedule.unwrap().optional(),
      settings: settings.unwrap().optional(),
      basedOn: settings
        .unwrap()
        .optional()
        .describe("The settings as they were read. Only those that differ from them are then changed"),
    }),
    handle: ({ catalog, sources, params, body }) => changeSource(catalog, sources, params.source, body),
  }),
  endpoint("delete", "/sources/{source}", {
    summary: "Remove an added source. Its assets become out-of-scope and keep their curation",
    handle: ({ catalog, sources, params }) => removeSource(catalog, sources, params.source),
  }),
  endpoint("get", "/source-export", {
    summary: "Export the added sources as YAML, for a configuration file",
    download: ["application/yaml"],
    handle({ catalog, response }) {
      const { yaml } = exportSources(catalog);
      response.attachment("sources.yaml").type("application/yaml").send(yaml);
    },
  }),
  endpoint("post", "/own-catalog", {
    summary: "Leave the demo. The portal starts again at this address, on a catalog for real data",
    status: 202,
    handle: ({ caller, sources }) => leaveDemo(caller, sources),
  }),
];
