import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { previewWriteBack, writeBack } from "#catalog/write-back";
import { descriptionWritersOf } from "#crawler/description-writers.ts";
import { catalogUnderTest, configured, fakeWith } from "#tests/bigquery/support.ts";
import { descriptionRoutes } from "#tests/support/fake-bigquery/description-routes.ts";

export async function writableFakeWith(resources) {
  const fake = await fakeWith(resources);
  fake.routes.unshift(...descriptionRoutes);
  return fake;
}

/** A catalog that has crawled this source, and the steps of write-back as an administrator takes them. */
export async function writeBackTo(source) {
  const helios = await catalogUnderTest();
  const { catalog } = helios;
  const writers = await descriptionWritersOf([configured(source)]);
  const recrawl = () => helios.crawl(source, { fullSweep: true });
  await recrawl();
  const preview = async (query = {}) =>
    (await previewWriteBack(asSeenBy(catalog, ADMINISTRATOR), writers, { limit: 100, ...query })).items;
  return {
    ...helios,
    writers,
    recrawl,
    preview,
    edit: (name, changes) => editAsset(asSeenBy(catalog, ADMINISTRATOR), name, changes),
    apply: async (approved = undefined) =>
      writeBack(asSeenBy(catalog, ADMINISTRATOR), writers, approved ?? (await preview())),
  };
}
