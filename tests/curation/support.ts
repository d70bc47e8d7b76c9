import { asSeenBy } from "#catalog/access";
import { editAsset, exportCuration, importCuration } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { readInbox } from "#catalog/notifications";
import { describeAssetInFull, readStewardship, stewardshipQuery } from "#catalog/presenters";
import { callerWith } from "#tests/support/callers.ts";

export const steward = callerWith("steward");
export const person = (name, ...teams) => callerWith({ email: `${name}@example.com`, teams });

/** Short ways to curate a catalog and look at the result, as administrator unless a caller is given. */
export function curating(catalog) {
  return {
    catalog,
    show: (name, caller = ADMINISTRATOR) => describeAssetInFull(asSeenBy(catalog, caller), name),
    ownersOf: (name) =>
      describeAssetInFull(asSeenBy(catalog, ADMINISTRATOR), name).owners.map((owner) => owner.name),
    edit: (name, changes, caller = ADMINISTRATOR) => editAsset(asSeenBy(catalog, caller), name, changes),
    stewardship: (query = {}, caller = ADMINISTRATOR) =>
      readStewardship(asSeenBy(catalog, caller), stewardshipQuery.parse(query)),
    inboxOf: (caller) => readInbox(asSeenBy(catalog, caller), { limit: 100 }).items,
    importCsv: (text, { caller = ADMINISTRATOR, ...options } = {}) =>
      importCuration(asSeenBy(catalog, caller), [Buffer.from(text)], options),
    async exportCsv(query = {}, caller = ADMINISTRATOR) {
      let text = "";
      for await (const chunk of exportCuration(asSeenBy(catalog, caller), query)) text += chunk;
      return text;
    },
  };
}
