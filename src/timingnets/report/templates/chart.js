// Draws curves with their bands as SVG. Text is only ever added as text, since users write some.
const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#707070"];
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 215, 62, 328, 8, 175];

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// From the numbers to a range that holds them and 0, its round ticks, and each number's place.
function scale(numbers, from, to) {
  const known = numbers.filter((number) => number !== null);
  const low = Math.min(0, ...known);
  const span = Math.max(0, ...known) - low || 1;
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = [1, 2, 5, 10].map((n) => n * power).find((size) => span / size <= 5.001);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= (low + span) * 1.001; n++) ticks.push(+(n * step).toPrecision(6));
  return { ticks, place: (number) => +(from + ((number - low) / span) * (to - from)).toFixed(1) };
}

// `across` and `upward` are further numbers that the axes must hold, so that neighbours agree.
function chart({ curves, x: xLabel, y: yLabel }, { across, upward, guide, label }) {
  const x = scale(across, LEFT, RIGHT);
  const y = scale([...upward, ...curves.flatMap((curve) => [...curve.low, ...curve.high])], BOTTOM, TOP);
  const points = (curve, part) =>
    curve.x.flatMap((at, i) => (curve[part][i] === null ? [] : `${x.place(at)},${y.place(curve[part][i])}`));
  const colour = (index) => COLOURS[index % COLOURS.length];
  const drawn = curves.map((curve, index) => [
    svg("polygon", { points: [...points(curve, "low"), ...points(curve, "high").reverse()].join(" "), fill: colour(index), opacity: 0.15 }),
    svg("polyline", { points: points(curve, "mean").join(" "), fill: "none", stroke: colour(index), "stroke-width": 1.6 }),
  ]);
  const picture = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    guide !== null && svg("line", { class: "guide", x1: x.place(guide), x2: x.place(guide), y1: TOP, y2: BOTTOM }),
    drawn.reverse(),
    svg("path", { class: "axis", d: `M${LEFT},${TOP}V${BOTTOM}H${RIGHT}` }),
    x.ticks.map((tick) => [
      svg("path", { class: "axis", d: `M${x.place(tick)},${BOTTOM}v4` }),
      svg("text", { x: x.place(tick), y: BOTTOM + 16, "text-anchor": "middle" }, `${tick}`),
    ]),
    y.ticks.map((tick) => [
      svg("path", { class: "axis", d: `M${LEFT},${y.place(tick)}h-4` }),
      svg("text", { x: LEFT - 6, y: y.place(tick) + 4, "text-anchor": "end" }, `${tick}`),
    ]),
    svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6, "text-anchor": "middle" }, xLabel),
    svg("text", { transform: `translate(12,${(TOP + BOTTOM) / 2})rotate(-90)`, "text-anchor": "middle" }, yLabel),
  );
  const keys = curves.map((curve, index) =>
    html("li", {}, html("span", { class: "key", style: `background: ${colour(index)}` }), curve.name),
  );
  return [picture, keys.length > 1 && html("ul", { class: "legend" }, keys)];
}
