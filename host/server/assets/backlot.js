// All that the dashboard lends to a page. Load it with `<script type="module" src="/assets/backlot.js">`.

import "./connect.js";
import "./copy.js";
import "./framed.js";
import "./live.js";
import "./time.js";
