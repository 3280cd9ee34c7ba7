// The names of squares, such as `c4`, and their places on the map, counted from 0.

export function columnName(x) {
  const letter = (place) => String.fromCharCode(97 + place);
  return (x >= 26 ? letter(Math.floor(x / 26) - 1) : "") + letter(x % 26);
}

export const squareAt = (x, y) => `${columnName(x)}${y + 1}`;

export function placeOf(square) {
  const [, letters, digits] = square.match(/^([a-z]+)(\d+)$/);
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 96, 0);
  return [column - 1, Number(digits) - 1];
}
