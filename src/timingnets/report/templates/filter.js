// Filters the table of claims. The page's address holds the choices, so a link can make them.
const form = document.querySelector("form.filters");
const rows = [...document.querySelectorAll("table.claims > tbody > tr")];
const fields = [...form.querySelectorAll("input, select")];
const menus = fields.filter((field) => field.name !== "words");
const names = new Map([...form.querySelectorAll("option")].map((option) => [option, option.text]));
const verdicts = [...form.elements.verdict.options].map((option) => option.value);
const texts = new Map(
  rows.map((row) => {
    const cells = [...row.cells].filter((cell) => cell.dataset.heading !== "Nearby");
    return [row, cells.map((cell) => cell.textContent).join(" ").toLowerCase()];
  }),
);

// A verdict's name means the claim's own verdict, wherever else that word stands.
const has = (row, word) =>
  word && verdicts.includes(word) ? row.dataset.verdict === word : texts.get(row).includes(word);
const fits = (row, menu) => !menu.value || row.dataset[menu.name] === menu.value;

function filter() {
  const words = form.elements.words.value.toLowerCase().split(/\s+/);
  const worded = rows.filter((row) => words.every((word) => has(row, word)));
  const shown = new Set(worded.filter((row) => menus.every((menu) => fits(row, menu))));
  for (const row of rows) row.hidden = !shown.has(row);
  // Each option counts the rows that choosing it would show.
  for (const menu of menus) {
    const left = worded.filter((row) => menus.every((other) => other === menu || fits(row, other)));
    for (const option of menu.options) {
      const own = left.filter((row) => fits(row, { name: menu.name, value: option.value }));
      option.text = `${names.get(option)} (${own.length})`;
    }
  }
  form.querySelector("output").value = `${shown.size} of ${rows.length} shown`;
}

function update() {
  filter();
  const address = new URL(location);
  address.search = new URLSearchParams(fields.filter((f) => f.value).map((f) => [f.name, f.value]));
  history.replaceState(null, "", address);
}

const asked = new URLSearchParams(location.search);
for (const field of fields) field.value = asked.get(field.name) ?? "";
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(update)); // the fields are cleared after the event
addEventListener("pageshow", filter); // the browser may have restored the fields
form.hidden = false;
filter();
