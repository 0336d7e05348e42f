// When Figma's own delays end. They follow what the plugin does, not the clock, so that a busy machine changes no order.
import { deliverEvents, editorTimers, hasDueEvents } from "../model/events.js";
import { session } from "../model/file.js";
import { options } from "../options.js";

// In view, events take about 100 ms (figaro). That is counted as two calls, ten pauses of a call, or ten ticks of silence.
const TICK_MS = 10;
const STEPS_TO_DELIVERY = 10;
const STEPS = { outcome: 5, question: 1 };
const TICKS_TO_SKIP = 2;

let steps = 0;
let silentTicks = 0;
let lastIdle = 0;
let openCalls = 0;
let isClientWaiting = false;

export const noteActivity = () => void (silentTicks = 0);

/** The time that the server takes to think is no silence. */
export function noteClient(isWaiting) {
  isClientWaiting = isWaiting;
  noteActivity();
}

/** A message between the sandbox and the panel, in either direction. */
export function noteMessage(message) {
  noteActivity();
  openCalls += { call: 1, outcome: -1 }[message?.type] ?? 0;
  steps = hasDueEvents() ? steps + (STEPS[message?.type] ?? 0) : 0;
  if (steps >= STEPS_TO_DELIVERY) setImmediate(deliver);
}

export const forgetCalls = () => void (openCalls = 0);

export function passTime(time) {
  session.run.sandbox.passTime(time);
  editorTimers.hasten(time);
}

function deliver() {
  steps = 0;
  if (hasDueEvents()) deliverEvents();
}

function tick() {
  // On a busy machine, a tick can pass between two steps of the rig's own work.
  const { idle } = performance.eventLoopUtilization();
  if (idle - lastIdle < 1) return;
  lastIdle = idle;
  silentTicks++;
  if (!hasDueEvents()) steps = 0;
  else if (silentTicks >= STEPS_TO_DELIVERY && (openCalls || !isClientWaiting)) deliver();
  // A call that waits for Figma in the background sees the seconds pass, and the test does not.
  if (options.background && openCalls && silentTicks >= TICKS_TO_SKIP && editorTimers.nextIn() < Infinity) {
    passTime(Math.min(editorTimers.nextIn(), session.run.sandbox.nextTimerIn()));
  }
}

setInterval(tick, TICK_MS).unref();
