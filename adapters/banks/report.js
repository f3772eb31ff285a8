const articles = [...document.querySelectorAll("article")];
const family = document.getElementById("family");
const cause = document.getElementById("cause");
const search = document.getElementById("search");

function filter() {
  const findings = [...document.querySelectorAll("nav :checked[type=checkbox]")].map((box) => box.value);
  const words = search.value.trim().toLowerCase();
  let shown = 0;
  for (const article of articles) {
    const wanted =
      findings.includes(article.dataset.finding) &&
      (!family.value || family.value === article.dataset.family) &&
      (!cause.value || cause.value === article.dataset.cause) &&
      (!words || article.textContent.toLowerCase().includes(words));
    article.hidden = !wanted;
    shown += wanted;
  }
  for (const group of document.querySelectorAll(".group")) group.hidden = !group.querySelector("article:not([hidden])");
  document.getElementById("shown").textContent = `${shown} of ${articles.length} shown`;
}

document.querySelector("nav").addEventListener("input", filter);
document.querySelector("main").addEventListener("click", (event) => {
  event.target.closest("figure")?.classList.toggle("enlarged");
});
document.getElementById("causes")?.addEventListener("click", (event) => {
  if (!event.target.matches("button")) return;
  document.querySelector("nav [value=not_read]").checked = true;
  [cause.value, family.value, search.value] = [event.target.value, "", ""];
  filter();
  document.querySelector("main").scrollIntoView();
});
window.addEventListener("pageshow", filter);
filter();
