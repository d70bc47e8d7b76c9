export interface SchemaChange {
  /** The field at fault, or empty for the whole. */
  field: string;
  message: string;
  /** It is not backward compatible. */
  breaks: boolean;
  /** The destination's columns whose readers it concerns. */
  columns: string[];
}

export const breaking = (changes: SchemaChange[]): SchemaChange[] => changes.filter(({ breaks }) => breaks);

export const sentenceOf = ({ field, message }: Pick<SchemaChange, "field" | "message">): string =>
  field ? `${field} ${message}` : message;
