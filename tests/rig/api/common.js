// Small builders and rules that several tables share.
import { byPlugin, demand, fromKeys, session, words } from "../model/file.js";
import { assign, closest } from "../model/layer.js";
import { lockingInstance } from "../model/tree.js";

export const stored = (names) => fromKeys(words(names), (name) => (target) => target.props[name]);
export const storing = (names) => fromKeys(words(names), (name) => (layer, value) => assign(layer, name, value));
export const fields = (names) => fromKeys(words(names), (name) => (target) => target[name]);
export const updating = (names) => fromKeys(words(names), (name) => (asset, value) => asset.update(name, value));

/** D/api/api-errors. The person's scripts are spared. */
export function refuseDynamic(instead) {
  demand(!byPlugin(), `Cannot call with documentAccess: dynamic-page. Use ${instead} instead.`);
}

/** Methods that throw under dynamic-page, each beside its Async twin. */
export function withAsync(owner, methods) {
  const refusing =
    (name) =>
    (...values) => (refuseDynamic(`${owner}.${name}Async`), methods[name](...values));
  return Object.fromEntries(
    Object.keys(methods).flatMap((name) => [
      [name, refusing(name)],
      [`${name}Async`, methods[name]],
    ]),
  );
}

export function demandRange(name, value, min, max = Infinity) {
  const failed = `Property "${name}" failed validation: Number must be`;
  demand(value >= Math.fround(min), `${failed} greater than or equal to ${min}`);
  demand(value <= max, `${failed} less than or equal to ${max}`);
}

export function demandInteger(name, value, min, max) {
  demand(Number.isInteger(value), `Property "${name}" failed validation: Expected integer, received float`);
  demandRange(name, value, min, max);
}

/** D/api/api-errors. */
export function demandOverridable(layer, what) {
  demand(!lockingInstance(layer.parent), `This property cannot be overridden in an instance: ${what}`);
}

export function demandPermission(permission) {
  demand(
    !byPlugin() || session.run.manifest.permissions?.includes(permission),
    `"${permission}" permission not specified in manifest.json.`,
  );
}

/** A raw value replaces the variable that was bound to its field. */
export function assignRaw(layer, key, value) {
  if (layer.props[`$${key}`]) assign(layer, `$${key}`, undefined);
  assign(layer, key, value);
}

export const insideType = (layer, ...types) => closest(layer.parent, (above) => types.includes(above.type));

/** A result that arrives only after the sandbox has yielded. */
export const later = (finish, delay = 0) =>
  new Promise((resolve) => (delay ? setTimeout(resolve, delay) : setImmediate(resolve))).then(finish);
export const capital = (name) => name[0].toUpperCase() + name.slice(1);
