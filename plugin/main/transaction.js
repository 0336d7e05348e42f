// Makes each writing call one undo step.

/**
 * @param {Call} _call
 * @param {() => Promise<any>} work
 */
async function runInTransaction(_call, work) {
  // An empty commit makes no step, so a call that changes nothing leaves none.
  figma.commitUndo();
  try {
    return await work();
  } finally {
    figma.commitUndo();
  }
}
