/** @import { Spot, Tie } from "./layout.js" */
import { colour } from "../dom.js";

/**
 * @typedef {object} Scene
 * @property {Spot[]} spots Most important first.
 * @property {Tie[]} ties
 * @property {(spot: Spot) => [x: number, y: number, radius: number]} place On the canvas.
 * @property {Set<string>} marked The ids to ring.
 * @property {Spot} [current] Under the pointer, or reached by keyboard.
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 */
export function paint(canvas, scene) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  paintTies(pen, scene);
  paintSpots(pen, scene);
  paintNames(pen, scene);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 */
function paintTies(pen, { ties, place, current }) {
  const [plain, lit] = [colour("muted"), colour("accent")];
  const faint = ties.length > 1500 ? 0.6 : 1;
  for (const { source, target, strength } of ties) {
    const touches = source === current || target === current;
    const [[x0, y0], [x1, y1]] = [place(source), place(target)];
    pen.strokeStyle = touches ? lit : plain;
    pen.globalAlpha = touches ? 0.9 : faint * (0.22 + 0.3 * strength);
    pen.lineWidth = touches ? 1.5 : faint * (0.6 + 1.4 * strength);
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x1, y1);
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 */
function paintSpots(pen, { spots, place, marked, current }) {
  const [surface, text] = [colour("surface"), colour("text")];
  for (const spot of spots.toReversed()) {
    const [x, y, radius] = place(spot);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: spot.colour, strokeStyle: surface, lineWidth: Math.min(2.5, radius / 2) });
    pen.stroke();
    pen.fill();
    if (spot !== current && !marked.has(spot.person.id)) continue;
    pen.beginPath();
    pen.arc(x, y, radius + 3, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: text, lineWidth: 2 });
    pen.stroke();
  }
}

/**
 * Names the marked and the most important, where there is room.
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 */
function paintNames(pen, { spots, place, marked }) {
  const { clientWidth, clientHeight } = pen.canvas;
  Object.assign(pen, { font: `500 11px ${getComputedStyle(pen.canvas).fontFamily}`, textAlign: "center", lineJoin: "round", lineWidth: 3 });
  Object.assign(pen, { fillStyle: colour("text"), strokeStyle: colour("surface") });
  /** @type {{x: number, y: number, half: number}[]} */
  const taken = [];
  const circles = spots.map(place);
  for (const spot of [...spots.filter((s) => marked.has(s.person.id)), ...spots]) {
    if (taken.length > clientWidth / (spots.length > 50 ? 60 : 25)) return;
    const name = (spot.person.name || spot.person.id).replace(/^(.{20}).+/su, "$1…");
    const [x, middle, radius] = place(spot);
    const [y, half] = [middle + radius + 14, pen.measureText(name).width / 2];
    const outside = x < half || x > clientWidth - half || y < 0 || y > clientHeight;
    if (outside || taken.some((other) => Math.abs(other.y - y) < 18 && Math.abs(other.x - x) < other.half + half + 8)) continue;
    /** @param {number[]} circle */
    const isUnder = ([cx, cy, r]) => r > 4 && Math.abs(cx - x) < half + r - 2 && Math.abs(cy - y + 4) < r + 3;
    if (!marked.has(spot.person.id) && circles.some(isUnder)) continue;
    taken.push({ x, y, half });
    pen.strokeText(name, x, y);
    pen.fillText(name, x, y);
  }
}
