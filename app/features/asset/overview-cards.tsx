import clsx from "clsx";
import { signatureOf } from "#catalog/model/fact-labels.ts";
import { AboutCard } from "./about-card.tsx";
import { useAssetPage } from "./asset-data.ts";
import { SqlCard } from "./code-cards.tsx";
import { DetailsCard } from "./details-cards.tsx";

/** What is it, can I trust it, whom do I ask, and how do I query it? */
export function OverviewCards() {
  const { starterQuery, kind, name, facts } = useAssetPage().asset;
  const isDataset = kind === "dataset";
  return (
    <div
      className={clsx(
        "grid gap-4",
        (starterQuery || facts.routine || isDataset) && "lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]",
      )}
    >
      <AboutCard />
      {starterQuery && <SqlCard title="Starter query" sql={starterQuery} copyLabel="Copy query" />}
      {facts.routine && (
        <SqlCard title="Signature" sql={signatureOf(name, facts.routine)} copyLabel="Copy signature" />
      )}
      {isDataset && <DetailsCard />}
    </div>
  );
}
