// @ts-check
// Telling the comments, strings and keywords in lines of Python. The text itself is never changed.

const KEYWORDS =
  "and as assert async await break class continue def del elif else except finally for from if import in is " +
  "lambda not or pass raise return try while with yield None True False";
const TOKEN = new RegExp(
  [
    "(?<comment>#.*)",
    String.raw`(?<string>"{3}[^]*?(?:"{3}|$)|'{3}[^]*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
  ].join("|"),
  "g",
);

/**
 * Each line as pieces, with the kind of each. The indentation that all the lines share is left out.
 * @param {string[]} lines
 * @returns {[text: string, kind: string][][]}
 */
export function piecesOf(lines) {
  const shared = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  const text = lines.map((line) => line.slice(shared).replaceAll("\n", " ")).join("\n");
  /** @type {[string, string][][]} */
  const rows = [[]];
  /** @type {(piece: string, kind: string) => void} */
  const add = (piece, kind) => {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) rows.push([]);
      if (part) rows[rows.length - 1].push([part, kind]);
    }
  };
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    add(text.slice(end, index), "");
    add(token, Object.keys(groups).find((kind) => groups[kind]) ?? "");
    end = index + token.length;
  }
  add(text.slice(end), "");
  return rows;
}
