// Traces the outline of what a canvas shows, since a browser does not give out the curves of a font.

const HALF_ALPHA = 127.5;
const TOLERANCE = 1 / 600; // of the picture's longer side

/**
 * The closed lines around the opaque parts, by marching squares.
 * @param {ImageData} image
 * @returns {number[][][]} Each line's points, in pixels.
 */
export function traceOutlines({ data, width, height }) {
  const alpha = (x, y) => (x < 0 || y < 0 || x >= width || y >= height ? 0 : data[4 * (y * width + x) + 3]);
  const steps = new Map(); // by the side at which a line enters a square of four pixels
  for (let y = -1; y < height; y++) {
    for (let x = -1; x < width; x++) {
      const values = [alpha(x, y), alpha(x + 1, y), alpha(x + 1, y + 1), alpha(x, y + 1)];
      const isInside = (corner) => values[corner % 4] > HALF_ALPHA;
      if (isInside(0) === isInside(1) && isInside(0) === isInside(2) && isInside(0) === isInside(3)) continue;
      const [across, down] = [
        [x, x + 1, x + 1, x],
        [y, y, y + 1, y + 1],
      ];
      const sideKey = (side) => [across, down].map((axis) => axis[side % 4] + axis[(side + 1) % 4]).join();
      for (let side = 0; side < 4; side++) {
        const end = (side + 1) % 4;
        if (isInside(side) || !isInside(end)) continue;
        let exit = end;
        while (isInside(exit + 1)) exit++;
        const share = (HALF_ALPHA - values[side]) / (values[end] - values[side]);
        const point = [across, down].map((axis) => axis[side] + share * (axis[end] - axis[side]) + 0.5);
        steps.set(sideKey(side), { point, next: sideKey(exit) });
      }
    }
  }
  const lines = [];
  for (let key of steps.keys()) {
    const points = [];
    for (let step = steps.get(key); step; key = step.next, step = steps.get(key)) {
      steps.delete(key);
      points.push(step.point);
    }
    lines.push(simplified([...points, points[0]], TOLERANCE * Math.max(width, height)));
  }
  return lines.filter((points) => points.length > 2);
}

/**
 * The points that a line needs to stay within the tolerance, without its last (Douglas and Peucker).
 * @param {number[][]} points
 * @param {number} tolerance
 * @returns {number[][]}
 */
function simplified(points, tolerance) {
  const [[left, top], [right, bottom]] = [points[0], points[points.length - 1]];
  const length = Math.hypot(right - left, bottom - top);
  const distances = points.map(([x, y]) =>
    length
      ? Math.abs((x - left) * (bottom - top) - (y - top) * (right - left)) / length
      : Math.hypot(x - left, y - top),
  );
  const farthest = distances.reduce((best, distance, at) => (distance > distances[best] ? at : best), 0);
  if (distances[farthest] <= tolerance) return [points[0]];
  return [points.slice(0, farthest + 1), points.slice(farthest)].flatMap((part) => simplified(part, tolerance));
}
