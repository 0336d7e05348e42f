// Checks arguments against the typings. Unknown keys and NaN are refused (D/api/api-errors; atlas 17, 6.5).
import { ApiError, Handle } from "../model/file.js";
import { types } from "./typings.js";

const HANDLE = /^(\w+Node|\w+Mixin|Variable|VariableCollection|(Paint|Text|Effect|Grid|CustomAnimation)Style)$/;

function received(value) {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (value instanceof Handle) return value.kind;
  return Number.isNaN(value) ? "nan" : typeof value;
}

/** `depth` ranks a union's faults: the branch that got furthest is the one that was meant. */
const fault = (text, depth = 0) => ({ text, path: "", depth });
const expected = (what, value) =>
  fault(value === undefined ? "Required value missing" : `Expected ${what}, received ${received(value)}`);

function inside(step, problem) {
  return (
    problem && { text: problem.text, path: step + problem.path, depth: problem.depth + (problem.literal ? 0.5 : 1) }
  );
}

function checkObject(type, value) {
  if (received(value) !== "object") return expected("object", value);
  for (const name in type.members) {
    const member = type.members[name];
    if (member.optional && value[name] === undefined) continue;
    const problem = inside(`.${name}`, check(member.type, value[name]));
    if (problem) return problem;
  }
  for (const name in value) {
    if (Object.hasOwn(type.members, name)) continue;
    if (!type.index || (type.key && check(type.key, name))) return fault(`Unrecognized key(s) in object: '${name}'`, 1);
    const problem = inside(`.${name}`, check(type.index, value[name]));
    if (problem) return problem;
  }
  return null;
}

function checkUnion(type, value) {
  if (type.of.some((option) => option.is === "literal" && option.value === value)) return null;
  if (type.of.every((option) => option.is === "literal")) {
    const choices = type.of.map((option) => `'${option.value}'`).join(" | ");
    return { ...fault(`Invalid enum value. Expected ${choices}, received '${String(value)}'`), literal: true };
  }
  let best = null;
  for (const option of type.of) {
    const problem = check(option, value);
    if (!problem) return null;
    if (!best || problem.depth > best.depth) best = problem;
  }
  return best;
}

function checkItems(value, typeAt) {
  for (let index = 0; index < value.length; index++) {
    const problem = inside(`[${index}]`, check(typeAt(index), value[index]));
    if (problem) return problem;
  }
  return null;
}

function check(type, value) {
  switch (type.is) {
    case "any":
      return null;
    case "literal":
      return value === type.value
        ? null
        : { ...expected(JSON.stringify(type.value), value), literal: value !== undefined };
    case "bytes":
      return value instanceof Uint8Array ? null : expected("Uint8Array", value);
    case "array":
      return Array.isArray(value) ? checkItems(value, () => type.of) : expected("array", value);
    case "tuple":
      if (value?.length !== type.of.length) return expected(`array of ${type.of.length}`, value);
      return checkItems(value, (index) => type.of[index]);
    case "union":
      return checkUnion(type, value);
    case "object":
      return checkObject(type, value);
    case "named":
      if (types[type.name].is !== "object" || !HANDLE.test(type.name)) return check(types[type.name], value);
      if (!(value instanceof Handle)) return expected(type.name.endsWith("Node") ? "node" : type.name, value);
      return value.kind === type.name || types[value.kind].bases.includes(type.name)
        ? null
        : expected(type.name, value);
    default:
      return received(value) === type.is ? null : expected(type.is, value);
  }
}

function failure(name, problem) {
  return new ApiError(`Property "${name}" failed validation: ${problem.text}${problem.path && ` at ${problem.path}`}`);
}

export function validateValue(name, type, value) {
  const problem = check(type, value);
  if (problem) throw failure(name, problem);
}

export function validateArguments(overloads, values) {
  let best = null;
  for (const parameters of overloads) {
    const problemOf = (slot, index) =>
      !(slot.optional && values[index] === undefined) && check(slot.type, values[index]);
    const index = parameters.findIndex(problemOf);
    if (index < 0) return;
    const problem = problemOf(parameters[index], index);
    const rank = index * 100 + problem.depth;
    if (!best || rank >= best.rank) best = { rank, name: parameters[index].name, problem };
  }
  throw failure(best.name, best.problem);
}
