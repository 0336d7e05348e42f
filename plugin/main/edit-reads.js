// Keeps the markup of recent reads, so that an edit can be compared with one that another process made.

const KEPT_READS_COUNT = 40;
const KEPT_READS_SIZE = 2000000; // characters
/** Newest first. @type {string[]} */
let keptReads = [];

defineOp("keepRead", "read", ({ markup }) => {
  let size = 0;
  keptReads = [markup, ...keptReads.filter((kept) => kept !== markup)].filter(
    (kept, at) => at < KEPT_READS_COUNT && (size += kept.length) <= KEPT_READS_SIZE,
  );
});

defineOp("recallReads", "read", ({ ids, most }) =>
  keptReads.filter((kept) => ids.some((/** @type {string} */ id) => kept.includes(`id="${id}"`))).slice(0, most),
);
