const articles = [...document.querySelectorAll("article")];
const family = document.getElementById("family");
const search = document.getElementById("search");

function filter() {
  const findings = [...document.querySelectorAll("nav :checked[type=checkbox]")].map((box) => box.value);
  const words = search.value.trim().toLowerCase();
  let shown = 0;
  for (const article of articles) {
    const wanted =
      findings.includes(article.dataset.finding) &&
      (!family.value || family.value === article.dataset.family) &&
      (!words || article.textContent.toLowerCase().includes(words));
    article.hidden = !wanted;
    shown += wanted;
  }
  document.getElementById("shown").textContent = `${shown} of ${articles.length} shown`;
}

document.querySelector("nav").addEventListener("input", filter);
document.querySelector("main").addEventListener("click", (event) => {
  event.target.closest("figure")?.classList.toggle("enlarged");
});
window.addEventListener("pageshow", filter);
filter();
