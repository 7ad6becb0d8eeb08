/** The squarified treemap of Bruls, Huizing and van Wijk. */

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * The worst ratio of sides among tiles of these areas, laid in one strip along `side`.
 * @param {number[]} areas
 * @param {number} side
 */
function worstRatio(areas, side) {
  const depth = sum(areas) / side;
  return Math.max(Math.max(...areas) / depth ** 2, depth ** 2 / Math.min(...areas));
}

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Boxes that fill a rectangle, with areas in proportion to positive weights, best largest first.
 * @param {number[]} weights
 * @param {number} width
 * @param {number} height
 */
export function squarify(weights, width, height) {
  const scale = (width * height) / sum(weights);
  const areas = weights.map((weight) => weight * scale);
  const free = { x: 0, y: 0, width, height };
  /** @type {Box[]} */
  const boxes = [];
  while (areas.length) {
    const upright = free.width >= free.height;
    const side = upright ? free.height : free.width;
    const strip = areas.splice(0, 1);
    while (areas.length && worstRatio([...strip, areas[0]], side) <= worstRatio(strip, side)) {
      strip.push(...areas.splice(0, 1));
    }
    const depth = sum(strip) / side;
    let along = 0;
    for (const area of strip) {
      const length = area / depth;
      boxes.push(
        upright
          ? { x: free.x, y: free.y + along, width: depth, height: length }
          : { x: free.x + along, y: free.y, width: length, height: depth },
      );
      along += length;
    }
    free[upright ? "x" : "y"] += depth;
    free[upright ? "width" : "height"] -= depth;
  }
  return boxes;
}
