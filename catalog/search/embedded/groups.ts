import type { FacetField } from "#catalog/model/search-syntax.ts";
import type { FacetValue } from "../documents.ts";

export interface KnownValue {
  field: FacetField;
  value: string;
  label: string;
}

/** Every combination of facets that an asset has, by group id. Group 0 is empty. */
export class FacetGroups {
  readonly values: KnownValue[] = [];
  /** Each group's positions in `values`, end to end. One flat list is read several times as fast as one for each. */
  readonly members: number[] = [];
  /** Where each group begins in `members`, and last where they end. */
  readonly starts = [0, 0];
  readonly datasetIds = [0];

  private readonly positions = new Map<string, number>();
  private readonly byField = new Map<FacetField, number[]>();
  private readonly datasets = new Set<number>();

  get count(): number {
    return this.datasetIds.length;
  }

  get datasetCount(): number {
    return this.datasets.size;
  }

  /** Positions in `values`, in alphabetical order. */
  valuesIn(field: FacetField): readonly number[] {
    const labelAt = (at: number) => `${this.values[at]?.label} ${this.values[at]?.value}`;
    const positions =
      this.byField.get(field) ??
      [...this.values.keys()]
        .filter((at) => this.values[at]?.field === field)
        .sort((a, b) => (labelAt(a) < labelAt(b) ? -1 : 1));
    this.byField.set(field, positions);
    return positions;
  }

  add(json: string): void {
    const [datasetId, facets] = JSON.parse(json) as [number, FacetValue[]];
    this.datasetIds.push(datasetId);
    this.datasets.add(datasetId);
    for (const [field, value, label = value] of facets) {
      const key = `${field}:${value}`;
      const position = this.positions.get(key) ?? this.values.length;
      if (position === this.values.length) this.byField.delete(field);
      this.positions.set(key, position);
      this.values[position] = { field, value, label };
      this.members.push(position);
    }
    this.starts.push(this.members.length);
  }
}
