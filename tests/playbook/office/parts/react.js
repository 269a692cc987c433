import { useState } from "react";
import { createRoot } from "react-dom/client";

export const render = (page) => createRoot(document.querySelector("#app")).render(page);

/** A form's values, and a function that sets some of them. */
export function useValues(first) {
  const [values, setValues] = useState(first);
  return [values, (some) => setValues((old) => ({ ...old, ...some }))];
}
