// Small helpers for plain values, which know nothing of Figma's document.

/** @param {number} value */
export function inHundredths(value) {
  return Math.round(value * 100) / 100;
}

/** @param {string} name */
export function capitalised(name) {
  return name[0].toUpperCase() + name.slice(1);
}

/** @param {string} names with white space between them */
export function fieldList(names) {
  return names.trim().split(/\s+/);
}

/**
 * @param {any} item
 * @param {string[]} fields
 * @returns {Record<string, any>}
 */
export function copyOfFields(item, fields) {
  /** @type {Record<string, any>} */
  const copy = {};
  for (const field of fields) copy[field] = item[field];
  return copy;
}

/**
 * @param {string[]} names
 * @returns {object} laid over another object, it takes those fields out of that object's JSON
 */
export function blankFields(names) {
  return Object.assign({}, ...names.map((name) => ({ [name]: undefined })));
}

/**
 * @param {string[]} lines
 * @param {number} count
 * @returns {string[]} the first `count` lines, then "and N more" if there are others
 */
export function firstOf(lines, count) {
  return lines.length > count ? [...lines.slice(0, count), `and ${lines.length - count} more`] : lines;
}
