// The rows of the review: the sheet's values and its findings, in the sections that the screen shows.

/**
 * @typedef {Omit<Api<"Row">, "kind"> & {kind: Api<"Row">["kind"] | "finding", finding?: Api<"ShownFinding">}} Row
 * @typedef {{name: string, rows: Row[]}} Section
 */

/** @param {Api<"ReviewSheet">} sheet */
export function valueRows(sheet) {
  return sheet.groups.flatMap((group) => group.rows);
}

/**
 * Every row and every part of a record, by its key.
 * @param {Api<"ReviewSheet">} sheet
 * @returns {Map<string, Row>}
 */
export function rowsByKey(sheet) {
  const rows = [...sheet.findings.map(findingRow), ...valueRows(sheet).flatMap((row) => [row, ...row.parts])];
  return new Map(rows.map((row) => [row.key, row]));
}

/**
 * @param {Api<"ReviewSheet">} sheet
 * @param {Set<string>} leading the keys of the rows that stand first, apart from their groups
 * @returns {Section[]}
 */
export function sectionsOf(sheet, leading) {
  const errors = sheet.findings.filter((finding) => finding.severity === "error");
  const others = sheet.findings.filter((finding) => finding.severity !== "error");
  return [
    { name: "检查结果", rows: [...errors, ...others].map(findingRow) },
    { name: "先核对这些", rows: valueRows(sheet).filter((row) => leading.has(row.key)) },
    ...sheet.groups.map(({ name, rows }) => ({ name, rows: rows.filter((row) => !leading.has(row.key)) })),
  ];
}

/**
 * The key of the record that a part belongs to, and any other row's own.
 * @param {string} key
 */
export function ownerOf(key) {
  return key.startsWith("column:") ? key : key.split("/").slice(0, 2).join("/");
}

/**
 * @param {Api<"ShownFinding">} finding
 * @returns {Row}
 */
function findingRow(finding) {
  return {
    key: finding.key,
    name: finding.dismissed ? "已忽略" : finding.level,
    value: finding.message,
    kind: "finding",
    finding,
    decided: finding.dismissed,
    places: finding.places,
    doubtful: false,
    missed: "",
    called: "",
    corrected: false,
    is_read: true,
    is_optional: false,
    type: "text",
    choices: [],
    several: false,
    currency: null,
    unit: "",
    example: "",
    parts: [],
  };
}
