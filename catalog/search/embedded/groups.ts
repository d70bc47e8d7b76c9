import type { FacetValue } from "../documents.ts";
import type { FacetField } from "../query/syntax.ts";

export interface KnownValue {
  field: FacetField;
  value: string;
  label: string;
}

/** Every combination of facets that an asset has, by group id. Group 0 is empty. */
export class FacetGroups {
  readonly values: KnownValue[] = [];
  /** Positions in `values`. */
  readonly valuesOf: number[][] = [[]];
  readonly datasetIds = [0];

  private readonly positions = new Map<string, number>();
  private readonly datasets = new Set<number>();

  get count(): number {
    return this.valuesOf.length;
  }

  get datasetCount(): number {
    return this.datasets.size;
  }

  add(json: string): void {
    const [datasetId, facets] = JSON.parse(json) as [number, FacetValue[]];
    this.datasetIds.push(datasetId);
    this.datasets.add(datasetId);
    this.valuesOf.push(
      facets.map(([field, value, label = value]) => {
        const key = `${field}:${value}`;
        const position = this.positions.get(key) ?? this.values.length;
        this.positions.set(key, position);
        this.values[position] = { field, value, label };
        return position;
      }),
    );
  }
}
