// What lineage needs to know of BigQuery's built-in functions. Any other is computed from all its arguments.
import { byWord, wordSet } from "../tokenise/keywords.ts";
import {
  arrayShape,
  BOOL,
  field,
  INT64,
  SCALAR,
  type Shape,
  scalarShape,
  structShape,
  UNKNOWN,
} from "./shapes.ts";

const BUILT_IN_NAMESPACES = wordSet("NET HLL_COUNT KLL_QUANTILES AEAD KEYS ML AI OBJ BQ VECTOR_INDEX");

export const isBuiltIn = (name: string[]): boolean =>
  name.length === 1 || (name.length === 2 && BUILT_IN_NAMESPACES.has(name[0]?.toUpperCase() ?? ""));

/** Any other function is taken for a key where a query groups by position. */
export const AGGREGATES = wordSet(
  `ANY_VALUE APPROX_COUNT_DISTINCT APPROX_QUANTILES APPROX_TOP_COUNT APPROX_TOP_SUM ARRAY_AGG ARRAY_CONCAT_AGG AVG
   BIT_AND BIT_OR BIT_XOR CORR COUNT COUNTIF COVAR_POP COVAR_SAMP LOGICAL_AND LOGICAL_OR MAX MAX_BY MIN MIN_BY
   STDDEV STDDEV_POP STDDEV_SAMP STRING_AGG SUM VARIANCE VAR_POP VAR_SAMP ST_CENTROID_AGG ST_EXTENT ST_UNION_AGG
   HLL_COUNT.INIT HLL_COUNT.MERGE HLL_COUNT.MERGE_PARTIAL KLL_QUANTILES.INIT_INT64 KLL_QUANTILES.INIT_FLOAT64
   KLL_QUANTILES.MERGE_INT64 KLL_QUANTILES.MERGE_FLOAT64 KLL_QUANTILES.MERGE_PARTIAL
   KLL_QUANTILES.MERGE_POINT_INT64 KLL_QUANTILES.MERGE_POINT_FLOAT64`,
);

/** Their arguments cannot be read back from their results. A sum is not among them, as it may be one person's. */
export const MASKING = wordSet(
  `FARM_FINGERPRINT MD5 SHA1 SHA256 SHA512 AEAD.ENCRYPT DETERMINISTIC_ENCRYPT DLP_DETERMINISTIC_ENCRYPT
   COUNT COUNTIF APPROX_COUNT_DISTINCT HLL_COUNT.INIT GROUPING CORR TYPEOF JSON_TYPE
   LENGTH BYTE_LENGTH CHAR_LENGTH CHARACTER_LENGTH OCTET_LENGTH ARRAY_LENGTH STRPOS INSTR REGEXP_INSTR
   REGEXP_CONTAINS STARTS_WITH ENDS_WITH CONTAINS_SUBSTR SEARCH IS_NAN IS_INF`,
);

export interface Picking {
  /** Whether the result may be this argument's value. The others only decide. */
  takes(position: number): boolean;
  /** The result is one such value entire, an array of them, or an element of one. Otherwise it regroups their elements. */
  gives?: "entire" | "array" | "element";
}

const isFirst = (position: number): boolean => position === 0;

/** Functions that return some of their arguments' values, so that a struct's fields can be followed through. */
export const PICKING = byWord<Picking>([
  ["COALESCE IFNULL IFERROR GREATEST LEAST", { takes: () => true, gives: "entire" }],
  ["IF", { takes: (position) => position > 0, gives: "entire" }],
  ["LAG LEAD", { takes: (position) => position !== 1, gives: "entire" }],
  [
    `ANY_VALUE MIN MAX MIN_BY MAX_BY FIRST LAST FIRST_VALUE LAST_VALUE NTH_VALUE PERCENTILE_DISC PREV NEXT
     NULLIF NULLIFERROR`,
    { takes: isFirst, gives: "entire" },
  ],
  ["ARRAY_CONCAT", { takes: () => true }],
  ["ARRAY_CONCAT_AGG ARRAY_REVERSE ARRAY_SLICE ARRAY_FILTER", { takes: isFirst }],
  ["ARRAY_AGG APPROX_QUANTILES", { takes: isFirst, gives: "array" }],
  ["ARRAY_FIRST ARRAY_LAST", { takes: isFirst, gives: "element" }],
  ["ARRAY_TRANSFORM", { takes: (position) => position === 1, gives: "array" }],
]);

const topValues = (measure: string): Shape =>
  arrayShape(structShape([field("value", UNKNOWN), field(measure, SCALAR)]));

export const RESULT_SHAPES = byWord<Shape>([
  [
    `COUNT COUNTIF APPROX_COUNT_DISTINCT ROW_NUMBER RANK DENSE_RANK NTILE LENGTH ARRAY_LENGTH FARM_FINGERPRINT
     DATE_DIFF DATETIME_DIFF TIME_DIFF TIMESTAMP_DIFF UNIX_DATE UNIX_SECONDS UNIX_MILLIS UNIX_MICROS INT64`,
    INT64,
  ],
  ["LOGICAL_AND LOGICAL_OR REGEXP_CONTAINS STARTS_WITH ENDS_WITH CONTAINS_SUBSTR BOOL", BOOL],
  [
    `FORMAT FORMAT_DATE FORMAT_DATETIME FORMAT_TIMESTAMP GENERATE_UUID JSON_VALUE JSON_EXTRACT_SCALAR TO_HEX
     TO_JSON_STRING STRING`,
    scalarShape("STRING"),
  ],
  ["DATE CURRENT_DATE PARSE_DATE LAST_DAY", scalarShape("DATE")],
  ["DATETIME CURRENT_DATETIME PARSE_DATETIME", scalarShape("DATETIME")],
  [
    "TIMESTAMP CURRENT_TIMESTAMP PARSE_TIMESTAMP TIMESTAMP_SECONDS TIMESTAMP_MILLIS TIMESTAMP_MICROS",
    scalarShape("TIMESTAMP"),
  ],
  ["PARSE_JSON TO_JSON JSON_OBJECT JSON_ARRAY", scalarShape("JSON")],
  [
    `SPLIT REGEXP_EXTRACT_ALL GENERATE_ARRAY GENERATE_DATE_ARRAY GENERATE_TIMESTAMP_ARRAY JSON_VALUE_ARRAY
     JSON_QUERY_ARRAY JSON_EXTRACT_ARRAY JSON_EXTRACT_STRING_ARRAY JSON_KEYS TO_CODE_POINTS`,
    arrayShape(SCALAR),
  ],
  ["APPROX_TOP_COUNT", topValues("count")],
  ["APPROX_TOP_SUM", topValues("sum")],
  ["ARRAY_ZIP BAG_OF_WORDS TF_IDF ST_BOUNDINGBOX ST_EXTENT ST_REGIONSTATS", UNKNOWN],
]);

/** Table functions whose result begins with their input's columns, and what they add to them. */
export const EXTENDING = byWord<string[] | "unknown">([
  ["APPENDS CHANGES", ["_CHANGE_TYPE", "_CHANGE_TIMESTAMP"]],
  ["GAP_FILL EXTERNAL_OBJECT_TRANSFORM", []],
  ["RANGE_SESSIONIZE", ["session_range"]],
  [
    `ML.PREDICT ML.EXPLAIN_PREDICT ML.DETECT_ANOMALIES ML.GENERATE_TEXT ML.GENERATE_EMBEDDING ML.TRANSLATE
     ML.GENERATE_TEXT_EMBEDDING ML.UNDERSTAND_TEXT ML.ANNOTATE_IMAGE ML.TRANSCRIBE ML.PROCESS_DOCUMENT
     AI.GENERATE_TABLE AI.GENERATE_TEXT AI.GENERATE_EMBEDDING`,
    "unknown",
  ],
]);
