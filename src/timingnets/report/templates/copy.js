// Shows each button that copies the text under it.
for (const button of document.querySelectorAll("button.copy")) {
  const line = button.parentElement;
  const text = line.nextElementSibling;
  const say = (words) => (line.querySelector("output").value = words);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      say("Copied.");
    } catch {
      // A page that is served without HTTPS has no clipboard.
      getSelection().selectAllChildren(text);
      say("It is selected: press Ctrl+C.");
    }
  });
  line.hidden = false;
}
