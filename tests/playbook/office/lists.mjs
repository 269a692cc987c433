// What the office offers to choose from. Many a name is part of another, which stands before it.

export const PEOPLE = [
  "Joanna Leeds",
  "Anna Lee",
  "Bo Chen",
  "Carlos Mendes",
  "Dana Whitfield",
  "Marianne Roth",
  "Brian Rossi",
  "Ian Ross",
  "Priya Nair",
  "Samantha Okafor-Hill",
  "Samantha Okafor",
  "Zoë Müller",
].map((name, index) => ({ id: 101 + index, name }));

export const COMPANIES = [
  "Acme Holdings",
  "Acme",
  "Birch & Co",
  "Globex Marine",
  "Globex",
  "Initech",
  "Northwind Traders",
  "O'Neill Freight",
].map((name, index) => ({ id: 501 + index, name }));

export const COUNTRIES = Object.entries({
  AU: "Australia",
  AT: "Austria",
  BR: "Brazil",
  GQ: "Equatorial Guinea",
  FR: "France",
  DE: "Germany",
  GN: "Guinea",
  GW: "Guinea-Bissau",
  JP: "Japan",
  NG: "Nigeria",
  NE: "Niger",
  PY: "Paraguay",
  PT: "Portugal",
  SS: "South Sudan",
  ES: "Spain",
  SD: "Sudan",
}).map(([value, label]) => ({ value, label }));

/** Options whose values are their labels in lower case, with hyphens. */
export const options = (...labels) =>
  labels.map((label) => ({ value: label.toLowerCase().replace(/[^a-z0-9]+/g, "-"), label }));

const TOWNS = `Aarhus Athens Bergen Berlin Bilbao Bristol Cork Dresden Geneva Ghent Graz Krakow Leeds Lille Lisbon Lyon
  Madrid Malmo Milan Oslo Porto Prague Riga Turin Vienna`.split(/\s+/);
const DEPARTMENTS = `Audit Catering Design Events Facilities Finance Fleet Legal Logistics Marketing Payroll Planning
  Press Purchasing Quality Research Sales Security Support Training`.split(/\s+/);

export const COST_CENTRES = options(...TOWNS.flatMap((town) => DEPARTMENTS.map((name) => `${town} ${name}`)));

const PARTS = ["Anchor", "Bolt", "Bracket", "Clamp", "Dowel", "Hinge", "Nut", "Rivet", "Screw", "Washer"];

export const STOCK = options(
  ...PARTS.flatMap((part) => [4, 5, 6, 8, 10, 12, 16, 20, 40, 60].map((size) => `${part} M${size}`)),
);
