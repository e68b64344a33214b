// A long summary is set smaller until it fits one page, though never too small to read.
const PAGE_PIXELS = (240 / 25.4) * 96; // A4 or Letter, within the margins
const SMALLEST_POINTS = 8;

const list = document.querySelector("ul");
for (let points = 13; points >= SMALLEST_POINTS && document.querySelector("main").offsetHeight > PAGE_PIXELS; points -= 0.5) {
  list.style.fontSize = `${points}pt`;
}
document.querySelector("button").onclick = () => print();
