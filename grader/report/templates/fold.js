// Text for searching: "Łukasz" gives "lukasz". The collator knows which plain letters stand for which.
const alike = new Intl.Collator("en", { sensitivity: "base" });
const plainLetters = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe"];

function fold(text) {
  return text
    .toUpperCase()
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\0-~]/gu, (letter) => plainLetters.find((one) => !alike.compare(one, letter)) ?? letter);
}
