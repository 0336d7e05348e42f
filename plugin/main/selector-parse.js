// Turns a CSS-like selector into tests on layers. Anything unknown is an error, since a misspelt
// condition inside :not() would otherwise aim an edit at every layer.

const SELECTOR_MAX_LENGTH = 2000;
const SELECTOR_MAX_NESTING = 8;
const LAYER_TYPES = (
  "FRAME GROUP SECTION COMPONENT COMPONENT_SET INSTANCE SLOT TEXT TEXT_PATH RECTANGLE ELLIPSE POLYGON STAR LINE " +
  "VECTOR BOOLEAN_OPERATION TRANSFORM_GROUP SLICE STICKY SHAPE_WITH_TEXT CONNECTOR CODE_BLOCK TABLE STAMP WIDGET " +
  "EMBED LINK_UNFURL MEDIA HIGHLIGHT WASHI_TAPE SLIDE SLIDE_ROW SLIDE_GRID INTERACTIVE_SLIDE_ELEMENT"
).split(" ");
/** @type {Record<string, string>} the markup's shorter tags */
const LAYER_TYPE_ALIASES = { RECT: "RECTANGLE", BOOLEAN: "BOOLEAN_OPERATION", SHAPE: "SHAPE_WITH_TEXT" };
const PLAIN_ATTRIBUTES = (
  "id name type visible locked opacity x y width height rotation cornerRadius clipsContent layoutMode " +
  "layoutPositioning layoutSizingHorizontal layoutSizingVertical itemSpacing fontSize fontWeight"
).split(" ");
/** @type {Record<string, (node: any, scan: SelectorScan) => any>} */
const DERIVED_ATTRIBUTES = {
  text: (node) => layerText(node),
  characters: (node) => layerText(node),
  fontFamily: (node) => ("fontName" in node ? node.fontName.family : null),
  fontStyle: (node) => ("fontName" in node ? node.fontName.style : null),
  fill: (node) => ("fills" in node ? topSolidHex(node.fills) : null),
  stroke: (node) => ("strokes" in node ? topSolidHex(node.strokes) : null),
  of: (node, scan) => scan.componentNames.get(node.id),
};

/** @typedef {(node: any, scan: SelectorScan) => boolean} LayerTest */
/**
 * @typedef {object} Selector
 * @property {LayerTest} test
 * @property {string[] | null} types the only types that can match, if it names them
 * @property {boolean} readsComponents
 */
/** @typedef {{text: string, at: number, readsComponents: boolean}} SelectorReader */

/**
 * @param {string} text
 * @returns {Selector}
 */
function parseSelector(text) {
  if (typeof text !== "string") throw opError("BAD_SELECTOR", "A selector is text.", "See figma_help topic selectors.");
  const reader = { text: comparableText(text).trim(), at: 0, readsComponents: false };
  if (text.length > SELECTOR_MAX_LENGTH) throw badSelector(reader, `it is over ${SELECTOR_MAX_LENGTH} characters long`);
  const { test, types } = readSelectorList(reader, 0);
  if (reader.at < reader.text.length) throw badSelector(reader, `"${reader.text[reader.at]}" is not expected`);
  return { test, types, readsComponents: reader.readsComponents };
}

/**
 * @param {SelectorReader} reader
 * @param {string} cause
 * @param {string} [hint]
 */
function badSelector(reader, cause, hint = 'Write it like FRAME[name^="Card"] > TEXT.') {
  const message = `In the selector ${JSON.stringify(reader.text.slice(0, 120))}, at ${reader.at + 1}: ${cause}.`;
  return opError("BAD_SELECTOR", message, `${hint} See figma_help topic selectors.`);
}

/**
 * @param {SelectorReader} reader
 * @param {RegExp} token sticky
 */
function readToken(reader, token) {
  token.lastIndex = reader.at;
  const match = token.exec(reader.text);
  if (match) reader.at = token.lastIndex;
  return match;
}

/**
 * @param {string} name in any case, with - or _
 * @returns {string | undefined} Figma's name of that layer type
 */
function layerTypeNamed(name) {
  const bare = name.toUpperCase().replace(/[-_ ]/g, "");
  return LAYER_TYPES.find((type) => type.replace(/_/g, "") === bare) || LAYER_TYPE_ALIASES[bare];
}

/**
 * @param {SelectorReader} reader
 * @param {number} depth
 * @returns {{test: LayerTest, types: string[] | null}}
 */
function readSelectorList(reader, depth) {
  if (depth > SELECTOR_MAX_NESTING) throw badSelector(reader, `it is nested over ${SELECTOR_MAX_NESTING} deep`);
  const chains = [readChain(reader, depth)];
  while (readToken(reader, /\s*,\s*/y)) chains.push(readChain(reader, depth));
  const types = [...new Set(chains.map((chain) => chain.type))];
  return {
    test: (node, scan) => chains.some((chain) => chain.test(node, scan)),
    types: types.includes("") ? null : types,
  };
}

/**
 * @param {SelectorReader} reader
 * @param {number} depth
 * @returns {{test: LayerTest, type: string}}
 */
function readChain(reader, depth) {
  let chain = readCompound(reader, depth);
  for (let link; (link = readToken(reader, /\s*(>)\s*|\s+(?![\s,)])/y));) {
    const above = parentTest(chain.test, !link[1]);
    const { test, type } = readCompound(reader, depth);
    chain = { type, test: (node, scan) => test(node, scan) && above(node, scan) };
  }
  return chain;
}

/**
 * Each ancestor is asked once, which keeps a long chain of descendants from taking exponential time.
 * @param {LayerTest} test
 * @param {boolean} anyAncestor
 * @returns {LayerTest}
 */
function parentTest(test, anyAncestor) {
  /** @type {Map<string, boolean>} */
  const answers = new Map();
  return (node, scan) => {
    const asked = [];
    let answer;
    for (let at = node.parent; answer === undefined; at = at.parent) {
      if (!at || at.type === "DOCUMENT") break;
      answer = answers.get(at.id);
      asked.push(at.id);
      if (answer === undefined) answer = test(at, scan) || (anyAncestor ? undefined : false);
    }
    for (const id of asked) answers.set(id, Boolean(answer));
    return Boolean(answer);
  };
}

/**
 * @param {SelectorReader} reader
 * @param {number} depth
 * @returns {{test: LayerTest, type: string}}
 */
function readCompound(reader, depth) {
  const start = reader.at;
  const word = (readToken(reader, /\*|[a-z][\w-]*/iy) || ["*"])[0];
  const type = word === "*" ? "" : word.toUpperCase() === "PAGE" ? "PAGE" : layerTypeNamed(word);
  if (type === undefined) {
    const hint = `For a name, write [name="${word}"]. Types: ${LAYER_TYPES.join(" ")}.`;
    throw badSelector(reader, `"${word}" is not a layer type`, hint);
  }
  // A page is no layer, so it takes part only where it is named.
  /** @type {LayerTest[]} */
  const tests = [(node) => (type ? node.type === type : node.type !== "PAGE")];
  for (let opener; (opener = readToken(reader, /[[:#]/y));) {
    if (opener[0] === "[") tests.push(readAttribute(reader));
    else tests.push(opener[0] === ":" ? readPseudoClass(reader, depth) : readLayerId(reader));
  }
  if (reader.at === start) throw badSelector(reader, "a type, * or a condition is missing");
  return { type, test: (node, scan) => tests.every((test) => test(node, scan)) };
}

/**
 * @param {SelectorReader} reader
 * @returns {LayerTest}
 */
function readLayerId(reader) {
  const match = readToken(reader, /I?\d+[:-]\d+(;\d+[:-]\d+)*/y);
  if (!match) throw badSelector(reader, "an id such as 12:34 must follow #");
  const id = match[0].replace(/-/g, ":");
  return (node) => node.id === id;
}

/**
 * @param {SelectorReader} reader
 * @param {number} depth
 * @returns {LayerTest}
 */
function readPseudoClass(reader, depth) {
  const group = readToken(reader, /(not|is)\(\s*/iy);
  if (group) {
    const { test } = readSelectorList(reader, depth + 1);
    if (!readToken(reader, /\s*\)/y)) throw badSelector(reader, '")" is missing');
    const wanted = group[1].toLowerCase() === "is";
    return (node, scan) => test(node, scan) === wanted;
  }
  const end = readToken(reader, /(?:(first)|last)-child\b/iy);
  if (end) return (node, scan) => siblingPlace(node, scan, !end[1]) === 1;
  const nth = readToken(reader, /nth-(last-)?child\(([^)]*)\)/iy);
  if (!nth) {
    throw badSelector(reader, "this is no pseudo-class", "Use :not, :is, :first-child, :last-child or :nth-child.");
  }
  const formula = nth[2].toLowerCase().replace(/\s/g, "").replace("odd", "2n+1").replace("even", "2n");
  const terms = /^(?:([+-]?)(\d*)n([+-]\d+)?|(\+?\d+))$/.exec(formula);
  if (!terms) throw badSelector(reader, `"${nth[2]}" is not a place such as 2, odd or 3n+1`);
  const step = terms[4] ? 0 : Number(terms[1] + (terms[2] || "1"));
  const offset = Number(terms[3] || terms[4] || 0);
  return (node, scan) => {
    const distance = siblingPlace(node, scan, Boolean(nth[1])) - offset;
    return step ? distance % step === 0 && distance / step >= 0 : distance === 0;
  };
}

/**
 * @param {SelectorReader} reader
 * @returns {LayerTest}
 */
function readAttribute(reader) {
  const name = (readToken(reader, /\s*([\w.-]+)\s*/y) || ["", ""])[1];
  const known = [...PLAIN_ATTRIBUTES, ...Object.keys(DERIVED_ATTRIBUTES)];
  const field = known.find((candidate) => candidate.toLowerCase() === name.toLowerCase().replace(/-/g, ""));
  if (!field) throw badSelector(reader, `"${name}" is not an attribute`, `Attributes: ${known.join(" ")}.`);
  if (field === "of") reader.readsComponents = true;
  const read = DERIVED_ATTRIBUTES[field] || ((/** @type {any} */ node) => (field in node ? node[field] : null));
  const accepts = readToken(reader, /\]/y) ? Boolean : readComparison(reader, field);
  return (node, scan) => {
    const value = read(node, scan);
    return value != null && typeof value !== "symbol" && accepts(value);
  };
}

/**
 * @param {SelectorReader} reader
 * @param {string} field
 * @returns {(value: any) => boolean}
 */
function readComparison(reader, field) {
  const operator = (readToken(reader, /([*^$!<>]?=|[<>])\s*/y) || [])[1];
  if (!operator) throw badSelector(reader, "one of = != *= ^= $= < > <= >= is missing");
  const regex =
    /^!?=$/.test(operator) && readToken(reader, /\/((?:\\[^]|\[(?:\\[^]|[^\]\\])*\]|[^/\\[])+)\/(i?)\s*\]/y);
  if (regex) {
    const matches = compilePattern(regex[1], Boolean(regex[2]));
    return (value) => matches(comparableText(String(value))) === (operator === "=");
  }
  const quoted = readToken(reader, /(["'])((?:\\[^]|(?!\1)[^\\])*)\1\s*([iI]?)\s*\]/y);
  const bare = quoted || readToken(reader, /(?!["'])[^\]]*\]/y);
  if (!bare) throw badSelector(reader, 'a closing quote or "]" is missing');
  const given = quoted ? quoted[2].replace(/\\([^])/g, "$1") : bare[0].slice(0, -1).trim();
  if (!given && /[*^$]/.test(operator)) throw badSelector(reader, `${operator} with no text would match everything`);
  const number = given ? Number(given.replace(/px$/, "")) : NaN;
  if (/[<>]/.test(operator)) {
    if (isNaN(number)) throw badSelector(reader, `${operator} needs a number`);
    const sign = operator[0] === "<" ? -1 : 1;
    return (value) => (isSameNumber(value, number) ? operator.length > 1 : (value - number) * sign > 0);
  }
  const anyCase = (quoted && quoted[3]) || !/^(name|text|characters|of)$/.test(field);
  const fold = (/** @type {string} */ text) => (anyCase ? text.toLowerCase() : text);
  const wanted = fold(spelledAsRead(field, given));
  return (value) => {
    const text = fold(comparableText(String(value)));
    if (operator === "*=") return text.includes(wanted);
    if (operator === "^=") return text.startsWith(wanted);
    if (operator === "$=") return text.endsWith(wanted);
    return (typeof value === "number" ? isSameNumber(value, number) : text === wanted) === (operator === "=");
  };
}

/**
 * @param {string} field
 * @param {string} given
 */
function spelledAsRead(field, given) {
  if (field === "type") return layerTypeNamed(given) || given;
  if (field === "id") return given.replace(/-/g, ":");
  const isHex = (field === "fill" || field === "stroke") && /^#([\da-f]{3,4}|[\da-f]{8})$/i.test(given);
  return isHex ? colorToHex(colorFrom([given])) : given;
}

/**
 * Figma keeps numbers in single precision, and shows two decimals.
 * @param {number} a
 * @param {number} b
 */
function isSameNumber(a, b) {
  return Math.abs(a - b) < 0.005;
}

/** @param {readonly Paint[] | symbol} paints */
function topSolidHex(paints) {
  const top = typeof paints === "symbol" ? null : paints.filter((paint) => paint.visible !== false).pop();
  return top && top.type === "SOLID" ? colorToHex(Object.assign({ a: top.opacity }, top.color)) : null;
}
