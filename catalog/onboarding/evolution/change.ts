export interface SchemaChange {
  /** The field at fault, or empty for the whole. */
  field: string;
  message: string;
  /** It breaks what works now. */
  breaks: boolean;
  /** It is not backward compatible, but is allowed, since the source has broken the column already. */
  followsSource?: boolean;
  /** The destination's columns whose readers it concerns. */
  columns: string[];
}

export const breaking = (changes: SchemaChange[]): SchemaChange[] => changes.filter(({ breaks }) => breaks);

export const sentenceOf = ({ field, message }: Pick<SchemaChange, "field" | "message">): string =>
  field ? `${field} ${message}` : message;
