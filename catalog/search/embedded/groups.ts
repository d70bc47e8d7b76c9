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
  private readonly byField = new Map<FacetField, number[]>();
  private readonly datasets = new Set<number>();

  get count(): number {
    return this.valuesOf.length;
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
    this.valuesOf.push(
      facets.map(([field, value, label = value]) => {
        const key = `${field}:${value}`;
        const position = this.positions.get(key) ?? this.values.length;
        if (position === this.values.length) this.byField.delete(field);
        this.positions.set(key, position);
        this.values[position] = { field, value, label };
        return position;
      }),
    );
  }
}
