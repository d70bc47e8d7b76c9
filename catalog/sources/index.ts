// Sources as an administrator manages them.

export {
  type AddedSource,
  addSource,
  changeSource,
  describeFaults,
  entryOf,
  exportSources,
  leaveDemo,
  listAddedSources,
  listSourceOptions,
  previewSource,
  readAddedSource,
  readSourceChoices,
  removeSource,
  type SourceTest,
  storedSources,
  testSource,
} from "./added-sources.ts";
export {
  type CrawlRequest,
  listRuns,
  listSources,
  MAX_UPLOAD_BYTES,
  requestCrawl,
  type ScheduledSource,
  type SourceControls,
  type SourceStatus,
  uploadArtifact,
  uploadFolderOf,
} from "./controls.ts";
export { heldRun, lossWithout, reportingSources, retireSource } from "./retirement.ts";
export {
  type Fault,
  type SettingField,
  type SourceDraft,
  type SourceForm,
  type SourcePreview,
  type SourceSetup,
  sourceDraft,
  VARIABLE_PREFIX,
} from "./source-setup.ts";
