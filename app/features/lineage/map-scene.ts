// Folds the map's datasets into projects or layers, and turns them into boxes and wires. Pure.
import type { DatasetMap } from "#catalog/lineage";
import { formatEdge } from "#catalog/model/explorer-state.ts";
import type { Edge } from "#catalog/model/graph.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import type { Box, Scene } from "./canvas/scene.ts";
import { HEIGHTS } from "./graph-scene.ts";

export type Dataset = DatasetMap["datasets"][number];
export type Grouping = "layer" | "project";

export const MAP_BOX_WIDTH = 216;
export const NAMED_WHEN_FOLDED = 4;
export const TITLE_HEIGHT = 28;
/** With the card for the rest, a grid of three by six, which a laptop shows legibly. */
const UNFOLDED_AT_ONCE = 17;
const MAX_UNGROUPED = 30;
const MAX_BLOCKS_WITH_LANES = 12;

export interface DatasetGroup {
  /** The lowest id of its datasets, which stands for it in the address. */
  id: number;
  name: string;
  layer: string | null;
  /** The busiest first. */
  datasets: Dataset[];
  /** How many of them have a card. */
  shown: number;
}

export type MapCard =
  | { kind: "dataset"; dataset: Dataset; isInProject: boolean }
  | { kind: "folded" | "title" | "rest"; group: DatasetGroup };

export interface MapScene extends Scene {
  cards: Map<string, MapCard>;
  /** The flows that each wire stands for, the busiest wire first. */
  flows: Map<string, (Edge & { count: number })[]>;
  /** The ids of the unfolded groups, each as often as it was opened. */
  opened: number[];
}

/** The groupings that tell these datasets apart, the more telling first. */
export function groupingsOf(datasets: Dataset[]): Grouping[] {
  const splits = (by: Grouping) => new Set(datasets.map((dataset) => dataset[by])).size > 1;
  const layered = datasets.filter(({ layer }) => layer).length;
  if (!splits("layer")) return ["project"];
  if (layered * 2 < datasets.length) return ["project", "layer"];
  return splits("project") ? ["layer", "project"] : ["layer"];
}

/** What a search found is drawn without groups, unless it is many datasets with many neighbours. */
export const isUngrouped = ({ datasets, matches }: DatasetMap): boolean =>
  matches.length === 1 || (matches.length > 0 && datasets.length <= MAX_UNGROUPED);

function groupsOf(map: DatasetMap, by: Grouping): DatasetGroup[] {
  const traffic = groupBy(
    map.flows.flatMap(({ from, to, count }) => [from, to].map((id) => [id, count] as const)),
  );
  const links = new Map([...traffic].map(([id, counts]) => [id, counts.reduce((a, b) => a + b)]));
  const matches = new Set(map.matches);
  const busiest = [...map.datasets].sort(
    (a, b) =>
      Number(matches.has(b.id)) - Number(matches.has(a.id)) ||
      (links.get(b.id) ?? 0) - (links.get(a.id) ?? 0),
  );
  const keyOf = (dataset: Dataset) => (isUngrouped(map) ? dataset.name : dataset[by]);
  return [...groupBy(busiest.map((dataset) => [keyOf(dataset), dataset]))].map(([name, datasets]) => ({
    id: Math.min(...datasets.map(({ id }) => id)),
    name: name ?? "No layer",
    layer: by === "layer" ? name : null,
    datasets,
    shown: 0,
  }));
}

/** Without `asked`, a group that holds most of the datasets starts unfolded, since folded it would say nothing. */
export function mapSceneOf(
  map: DatasetMap,
  by: Grouping,
  asked: number[] | undefined,
  colourOf: (layer: string | null) => string,
): MapScene {
  const groups = groupsOf(map, by);
  const opened =
    asked ?? groups.filter(({ datasets }) => datasets.length * 2 > map.datasets.length).map(({ id }) => id);

  const boxes: Box[] = [];
  const cards: MapScene["cards"] = new Map();
  const boxOfDataset = new Map<number, string>();
  function add(card: MapCard, box: Omit<Box, "colour">, layer: string | null, holds: Dataset[]) {
    boxes.push({ ...box, colour: colourOf(layer) });
    cards.set(box.id, card);
    for (const { id } of holds) boxOfDataset.set(id, box.id);
  }

  for (const group of groups) {
    const { datasets, name, layer } = group;
    const id = `group ${group.id}`;
    const room = opened.filter((it) => it === group.id).length * UNFOLDED_AT_ONCE;
    // A card for one more dataset may as well be that dataset's.
    group.shown = datasets.length <= room + 1 ? datasets.length : room;
    const rest = datasets.slice(group.shown);
    if (group.shown === 0) {
      const height =
        HEIGHTS.header + Math.min(datasets.length, NAMED_WHEN_FOLDED) * HEIGHTS.row + HEIGHTS.footer;
      add({ kind: "folded", group }, { id, label: name, height }, layer, rest);
      continue;
    }
    const frame = datasets.length > 1 ? id : undefined;
    if (frame) add({ kind: "title", group }, { id, frame, label: name, height: TITLE_HEIGHT }, layer, []);
    for (const dataset of datasets.slice(0, group.shown)) {
      const box = { id: String(dataset.id), frame, label: dataset.dataset, height: HEIGHTS.header };
      add(
        { kind: "dataset", dataset, isInProject: by === "project" && frame !== undefined },
        box,
        dataset.layer,
        [dataset],
      );
    }
    if (rest.length > 0) {
      const label = `${formatNumber(rest.length)} more`;
      const box = { id: `rest ${group.id}`, frame, label, height: HEIGHTS.group, trailing: true };
      add({ kind: "rest", group }, box, layer, rest);
    }
  }

  const end = (dataset: number) => ({ box: boxOfDataset.get(dataset) as string, y: HEIGHTS.header / 2 });
  const crossing = map.flows.filter(({ from, to }) => end(from).box !== end(to).box);
  const bundles = [...groupBy(crossing.map((it) => [`${end(it.from).box} ${end(it.to).box}`, it])).values()]
    .map((flows) => ({ flows, first: flows[0] as Edge, count: flows.reduce((sum, it) => sum + it.count, 0) }))
    .sort((a, b) => b.count - a.count);
  return {
    boxes,
    wires: bundles.map(({ first, count }) => ({
      id: formatEdge(first),
      from: end(first.from),
      to: end(first.to),
      width: Math.min(1 + Math.log2(count) / 2, 4.5),
    })),
    boxWidth: MAP_BOX_WIDTH,
    gap: map.matches.length === 1 ? 160 : 60,
    twoWay: true,
    packed: map.matches.length > 0 || groups.length > MAX_BLOCKS_WITH_LANES,
    cards,
    flows: new Map(bundles.map(({ first, flows }) => [formatEdge(first), flows])),
    opened,
  };
}
