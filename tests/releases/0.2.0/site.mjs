// The page on which the home beside this file was recorded.

/** Invites someone, with a request that the playbook learns. */
export const TEAM = `<h1>Team</h1><p>Billed to <b class="holder">accounts@birch.example</b></p>
  <label>Email <input id="email"></label>
  <label>Role <select id="rank"><option>Reader<option>Editor<option>Owner</select></label>
  <button onclick="done(email.value, rank.value)">Send invitation</button>`;
