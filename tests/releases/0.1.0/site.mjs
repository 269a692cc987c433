// The pages on which the home beside this file was recorded.

/** Invites someone. */
export const TEAM = `<h1>Team</h1><label>Email <input id="email"></label>
  <label>Role <select id="rank"><option>Reader<option>Editor<option>Owner</select></label>
  <button onclick="done(email.value, rank.value)">Send invitation</button>`;

/**
 * Has a part of each kind to which 0.1.0 gave another role than Chrome does. Only a listener makes them react, but
 * for the header that looks clickable. Two buttons differ by nothing but the footer around one.
 */
export const PARTS = `<h1>Report</h1>
  <article><header id="header">Quarterly figures</header><footer id="footer">Sources and method</footer></article>
  <section id="section" aria-labelledby="missing">Regional breakdown</section>
  <table><caption id="caption">Sales by month</caption><thead><tr><th>Month<tbody><tr><td>May</table>
  <section><header id="clickable" style="cursor: pointer">Appendix</header></section>
  <main><button id="above">Print</button><footer><button id="below">Print</button></footer></main>
  <script>
    for (const part of document.querySelectorAll("body [id]"))
      part.addEventListener("click", () => (did(part.id), (outcome.textContent = "Opened the " + part.id + ".")));
  </script>`;

/** The ids of the parts that the playbook "Open the parts" clicks, in order. */
export const CLICKED = ["header", "footer", "section", "caption", "clickable", "below"];
