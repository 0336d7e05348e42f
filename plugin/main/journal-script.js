// Journals a script, by handing it stand-ins for Figma's objects. Without that, its edits could not be told
// from the person's, nor a script that only reads from one that writes.

/** @typedef {(name: string, args: any[], run: () => any) => any} Invoke */

const READING_METHOD = /^(get|find|export|load|resolve|list|values|to[A-Z]|is[A-Z]|has)|^(on|once|off|cellAt|valueOf)$/;
const COPYING_METHOD = /^(clone|createInstance|outlineStroke)$/;
const ADOPTING_METHODS = ["appendChild", "appendChildAt", "insertChild"];
const EMPTY_CREATION = /^create(Frame|Rectangle|Ellipse|Text|Line)$/;
const CREATING_FUNCTION = /^create(?!Image|Video|VariableAlias)|^extendLibrary/;
const REGROUPING_FUNCTION =
  /^(group|flatten|union|subtract|intersect|exclude|combineAsVariants|transformGroup|createComponentFromNode|createTextPath)$/;
const OTHER_WRITING_FUNCTION = /^(moveLocal|set(Canvas|Slide)Grid|setFileThumbnail|moveNodesToCoord)/;
const WAITING_HELPER = /^(breathe|load|node|page|query)/;
/** @type {Set<string | symbol>} */
const VIEW_PROPERTIES = new Set(["selection", "selectedTextRange", "focusedSlide"]);
/** Lists of lists of layers, or a layer among a helper's options. */
const DEEPEST_LAYER_IN_DATA = 3;

/** @type {WeakMap<object, any>} */
const BEHIND_STAND_IN = new WeakMap();

/** @param {any} value */
function isThing(value) {
  return Boolean(value) && typeof value === "object" && "remove" in value && typeof value.id === "string";
}

/** @param {any} value */
function isPlainData(value) {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/**
 * @param {any} data
 * @param {(member: any) => any} change
 * @returns {any} `data` itself, unless a member changes
 */
function withMembersChanged(data, change) {
  let copy = data;
  for (const key of Array.isArray(data) ? data.keys() : Object.keys(data)) {
    const member = data[key];
    const changed = member && typeof member === "object" ? change(member) : member;
    if (changed === member || typeof member !== "object") continue;
    if (copy === data) copy = Array.isArray(data) ? data.slice() : Object.assign({}, data);
    copy[key] = changed;
  }
  return copy !== data && Object.isFrozen(data) ? Object.freeze(copy) : copy;
}

/**
 * @param {any} value
 * @param {number} [depth]
 * @returns {any} with Figma's own objects in place of stand-ins
 */
function withoutStandIns(value, depth = 0) {
  if (!value || typeof value !== "object") return value;
  if (BEHIND_STAND_IN.has(value)) return BEHIND_STAND_IN.get(value);
  if (depth >= DEEPEST_LAYER_IN_DATA || !isPlainData(value)) return value;
  return withMembersChanged(value, (member) => withoutStandIns(member, depth + 1));
}

/** @type {ProxyHandler<{real: any, thing: any, invoke: Invoke, watch: ScriptWatch}>} */
const STAND_IN_TRAPS = {
  get({ real, thing, invoke, watch }, name) {
    const member = real[name];
    if (typeof member === "function") {
      if (typeof name !== "string" || name in Object.prototype) return member;
      return (/** @type {any[]} */ ...given) => {
        const args = given.map((arg) => watch.inward(arg));
        const result = invoke(name, args, () => member.apply(real, args));
        return watch.outward(result, thing);
      };
    }
    if (!member || typeof member !== "object") return member;
    // Figma's tracks are live objects, and writing to one is the documented way to size it.
    if (thing && (name === "gridRowSizes" || name === "gridColumnSizes")) {
      return Object.freeze(member.map((/** @type {any} */ track) => watch.standIn(track, thing, invoke)));
    }
    if (thing || name !== "variables") return watch.outward(member, thing);
    return watch.standIns.get(member) || watch.standIn(member, null, invoke);
  },
  set({ real, thing, watch }, name, given) {
    const value = withoutStandIns(given);
    const isJournalled = thing && !VIEW_PROPERTIES.has(name);
    const named = real === thing ? String(name) : "";
    if (!isJournalled || journalTouch(watch.call, thing, named).isNew) real[name] = value;
    else journalAssignment(watch.call, thing, named, () => void (real[name] = value));
    return true;
  },
  has: ({ real }, name) => name in real,
  ownKeys: ({ real }) => Reflect.ownKeys(real),
  getPrototypeOf: ({ real }) => Object.getPrototypeOf(real),
  getOwnPropertyDescriptor({ real, watch }, name) {
    const own = Object.getOwnPropertyDescriptor(real, name);
    return own && { enumerable: own.enumerable, configurable: true, get: () => watch.standIns.get(real)[name] };
  },
};

class ScriptWatch {
  /** @param {Call} call */
  constructor(call) {
    this.call = call;
    /** @type {WeakMap<object, any>} */
    this.standIns = new WeakMap();
  }

  /** @param {object} api `figma`, or what stands for it */
  figma(api) {
    return this.standIn(api, null, (name, args, run) => journalFunction(this.call, name, args, run));
  }

  /** @param {object} helpers they write through the journal themselves */
  helpers(helpers) {
    return this.standIn(helpers, null, (name, _args, run) =>
      WAITING_HELPER.test(name) ? run() : whileUnderWay(this.call, run()),
    );
  }

  /**
   * @param {any} value from Figma
   * @param {any} owner the layer that it is a part of, as a sticky's text is
   * @param {number} [depth]
   * @returns {any}
   */
  outward(value, owner, depth = 0) {
    if (!value || typeof value !== "object") return value;
    const known = this.standIns.get(value);
    if (known) return known;
    if (BEHIND_STAND_IN.has(value)) return value;
    if (value instanceof Promise) {
      return value.then((settled) => settlePause(this.call).then(() => this.outward(settled, owner)));
    }
    const thing = isThing(value)
      ? value
      : owner && ("characters" in value || "rowIndex" in value) && !isPlainData(value) && owner;
    if (thing) return this.standIn(value, thing, (name, args, run) => journalMethod(this.call, thing, name, args, run));
    if (depth >= DEEPEST_LAYER_IN_DATA || !isPlainData(value)) return value;
    return withMembersChanged(value, (member) => this.outward(member, owner, depth + 1));
  }

  /** @param {any} value from the script */
  inward(value) {
    if (typeof value !== "function") return withoutStandIns(value);
    // The same function each time, or a listener could not be removed.
    if (!this.standIns.has(value)) {
      this.standIns.set(value, (/** @type {any[]} */ ...args) => value(...args.map((arg) => this.outward(arg, null))));
    }
    return this.standIns.get(value);
  }

  /**
   * @param {any} real
   * @param {any} thing what its writes change; null for `figma` and its like
   * @param {Invoke} invoke
   * @returns {any}
   */
  standIn(real, thing, invoke) {
    // Not over the object itself, because a proxy may not replace the members of a frozen one.
    const standIn = new Proxy({ real, thing, invoke, watch: this }, STAND_IN_TRAPS);
    this.standIns.set(real, standIn);
    BEHIND_STAND_IN.set(standIn, real);
    return standIn;
  }
}

/**
 * @param {Call} call
 * @param {any} thing from before the call, and already touched
 * @param {string} name empty for a property of one of its parts
 * @param {() => void} assign
 */
function journalAssignment(call, thing, name, assign) {
  // A text's name and paints have side effects, and so has anything that overrides an instance's layer.
  const isPlain = () => PLAIN_PROPERTIES.includes(name) && !thing.id.startsWith("I") && "parent" in thing;
  if (isPlain() && (lastingType(thing) !== "TEXT" || !["name", "fills"].includes(name))) {
    journalProperty(call, thing, name);
    assign();
  } else {
    assign();
    journalIrreversible(call, `changed ${name || "a part"} of ${thingLabel(thing)}`, []);
  }
}

/**
 * @param {Call} call
 * @param {any} work a promise of writes that the journal may not hear of one by one, or their result
 */
function whileUnderWay(call, work) {
  const journal = journalOf(call);
  if (!(work instanceof Promise)) return work;
  journal.underWay++;
  const finish = () => {
    journal.underWay--;
    journal.noteActivity();
  };
  work.then(finish, finish);
  return work;
}

/**
 * @param {any} result perhaps a promise
 * @param {Call} call
 */
function journalResult(result, call) {
  /** @param {any} made */
  const note = (made) => (isThing(made) ? journalCreated(call, made) : made);
  return result instanceof Promise ? result.then(note) : note(result);
}

/**
 * @param {Call} call
 * @param {any} thing
 * @param {string} name
 * @param {any[]} args
 * @param {() => any} run
 */
function journalMethod(call, thing, name, args, run) {
  if (ADOPTING_METHODS.includes(name)) return journalAdoption(call, thing, args.find(isThing), run);
  if (READING_METHOD.test(name)) return run();
  resumeWriting(call);
  if (COPYING_METHOD.test(name)) return journalResult(run(), call);
  if (name === "remove" || name === "detachInstance") {
    const verb = name === "remove" ? "deleted" : "detached";
    return journalResult(journalConsuming(call, verb, [thing], run), call);
  }
  const isNew = journalTouch(call, thing, name).isNew;
  const result = journalResult(whileUnderWay(call, run()), call);
  if (!isNew) journalIrreversible(call, `called ${name} on ${thingLabel(thing)}`, []);
  return result;
}

/**
 * @param {Call} call
 * @param {any} parent
 * @param {any} child
 * @param {() => any} run
 */
function journalAdoption(call, parent, child, run) {
  if (!child) return run();
  const joinsOlder = !journalTouch(call, parent, "children").isNew;
  if (journalTouch(call, child, "parent").isNew) {
    run();
    // Taken out again before any earlier step needs its parent's old indexes.
    if (joinsOlder) journalCreated(call, child);
    return;
  }
  journalOf(call).moved.set(child.id, child);
  journalGroupsFrom(call, child.parent);
  run();
  journalIrreversible(call, `moved ${thingLabel(child)}`, []);
}

/**
 * @param {Call} call
 * @param {string} name a function of `figma` or `figma.variables`
 * @param {any[]} args
 * @param {() => any} run
 */
function journalFunction(call, name, args, run) {
  if (EMPTY_CREATION.test(name)) return journalCreated(call, run(), name.slice("create".length).toUpperCase());
  if (name === "setCurrentPageAsync" && isThing(args[0]) && args[0].type === "PAGE") usePage(args[0]);
  if (name === "ungroup" && isThing(args[0])) return journalUngrouping(call, args[0], run);
  if (REGROUPING_FUNCTION.test(name)) {
    return journalResult(journalConsuming(call, `called ${name} on`, [].concat(args[0]).filter(isThing), run), call);
  }
  if (CREATING_FUNCTION.test(name)) return journalResult(whileUnderWay(call, run()), call);
  if (!OTHER_WRITING_FUNCTION.test(name)) return run();
  const things = args.filter(isThing);
  return journalAttempt(call, `called ${name}`, things.length ? things : [figma.currentPage], run);
}

/**
 * @param {Call} call
 * @returns {{wrap: (api: any) => any, unwrap: (value: any) => any}} for `figma` and `helpers`, and for the result
 */
function watchScript(call) {
  const watch = new ScriptWatch(call);
  return {
    wrap: (api) => ("createFrame" in api ? watch.figma(api) : watch.helpers(api)),
    unwrap: (value) => BEHIND_STAND_IN.get(value) || value,
  };
}
