// Shows the chosen models side by side. The page's address holds the choice, so a link can make it.
const data = JSON.parse(document.getElementById("Data").textContent);
const pickers = [...document.querySelectorAll(".pickers select")];
const cells = new Map(data.cells.map((cell) => [`${cell.model} ${cell.row}`, cell]));

const small = (...words) => html("p", { class: "small" }, words);
const absent = (...words) => html("div", { class: "absent" }, words);
const number = (value) => (value === null ? "none" : `${+value.toPrecision(3)}`);
const inWords = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const table = (rows) =>
  html("table", {}, rows.map(([name, ...value]) => html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, value))));
const ranged = (value, low, high) => [
  html("b", {}, number(value)),
  low !== high && html("span", { class: "muted" }, ` (${number(low)} to ${number(high)})`),
];

function section(title, about, chosen, column) {
  const columns = chosen.map((m) => html("div", {}, html("h3", {}, data.models[m].name), column(m)));
  return html("section", {}, html("h2", {}, title), small(about), html("div", { class: "beside" }, columns));
}

// JSON is YAML too.
function notRun({ entry }, row) {
  if (!entry) return absent("Not run in this procedure.");
  const set = { ...entry.set, ...(row.is_stop ? {} : row.values) };
  const experiment = { model: entry.model, protocol: row.is_stop ? "tour" : row.procedure, set, replicates: 4 };
  const text = html("pre", { tabindex: 0 }, JSON.stringify(experiment, null, 1).replace(/\n */g, " "));
  return absent("Not run with these settings.", html("details", {}, html("summary", {}, "The experiment to add"), text));
}

function procedure(row, r, chosen) {
  const own = chosen.map((m) => cells.get(`${m} ${r}`));
  if (!row.is_stop && !own.some((cell) => cell?.curves)) return null;
  const across = own.flatMap((cell) => cell?.curves ?? []).flatMap((curve) => [curve.x[0], curve.x.at(-1)]);
  const about = `${row.summary}. Procedure: ${row.procedure}${row.settings && `, with ${row.settings}`}.`;
  return section(row.title, about, chosen, (m) => {
    const [model, cell] = [data.models[m], cells.get(`${m} ${r}`)];
    if (!cell) return notRun(model, row);
    if (cell.lack) return absent(`This model cannot do this procedure, which needs ${cell.lack}.`);
    const guide = { step: row.interval, relative_time: 1 }[cell.along] ?? null;
    const isShare = cell.y?.includes("choices") || cell.y?.includes("lever's share");
    const axes = { across: [...across, guide], upward: isShare ? [1] : [], guide, label: `${model.name}: ${row.title}` };
    const lost = cell.diverged ? `, of which ${cell.diverged} diverged and are left out` : "";
    return [
      cell.curves.length ? chart(cell, axes) : !cell.numbers.length && absent("Its runs gave nothing to draw."),
      table(cell.numbers.map(([name, ...values]) => [name, ranged(...values)])),
      small(`${cell.runs} run${cell.runs > 1 ? "s" : ""}${lost}${cell.defaults && `; ${cell.defaults}`}.`),
    ];
  });
}

function scoreboard(chosen) {
  const about = `Each model is fitted to some animals and predicts others, so its values are not those below. A skill of 0 is
    no better than a constant, and 1 is as good as the other animals' mean. Brackets hold 95% intervals.`;
  return section("Scoreboard", about, chosen, (m) => {
    const { scores } = data.models[m];
    if (!scores.length) return absent("Not run on the scoreboard.");
    const rows = scores.map((own) => [inWords(own.part), ranged(own.skill, own.skill_low, own.skill_high)]);
    return table([...rows, ["Numbers fitted", `${scores[0].fitted_numbers}`]]);
  });
}

function battery(chosen) {
  const about = "Phenomena of animal timing. Each model has the values that its own experiment gives it.";
  return section("Battery", about, chosen, (m) => {
    const rows = data.models[m].battery.map(({ title, verdict, measured }) => {
      const [words, colour] = data.verdicts[verdict];
      const name = html("details", {}, html("summary", {}, title), measured);
      return [name, html("span", { class: `verdict ${colour}` }, words)];
    });
    return rows.length ? table(rows) : absent("Not run in the battery.");
  });
}

function show() {
  const chosen = pickers.filter((picker) => picker.value).map((picker) => +picker.value);
  const any = (part) => data.models.some((model) => model[part].length);
  const parts = [
    html("div", { class: "beside" }, chosen.map((m) => small(html("b", {}, `${data.models[m].name}. `), data.models[m].summary))),
    any("scores") && scoreboard(chosen),
    ...data.rows.map((row, r) => procedure(row, r, chosen)),
    any("battery") && battery(chosen),
  ];
  document.getElementById("Compared").replaceChildren(...parts.filter(Boolean));
}

function update() {
  const address = new URL(location);
  const names = pickers.filter((picker) => picker.value).map((picker) => ["model", data.models[picker.value].name]);
  address.search = new URLSearchParams(names);
  history.replaceState(null, "", address);
  show();
}

const asked = new URLSearchParams(location.search).getAll("model");
const found = asked.map((name) => data.models.findIndex((model) => model.name === name)).filter((m) => m >= 0);
const first = found.length > 1 ? found : [...new Set([...found, 0, 1])].slice(0, 2);
pickers.forEach((picker, place) => (picker.value = first[place] ?? ""));
document.querySelector(".pickers").addEventListener("input", update);
addEventListener("pageshow", show); // the browser may have restored the choice
show();
