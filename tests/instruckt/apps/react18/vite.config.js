import react from "@vitejs/plugin-react";
import { instruckt } from "backlot-instruckt/vite";

export default {
  // This version of the plugin puts lines of its own above a file before it counts the lines of the tags.
  plugins: [react(), instruckt()],
  // A dependency that Vite discovers late makes it reload the page.
  optimizeDeps: { noDiscovery: true, include: ["@radix-ui/react-dropdown-menu", "react-dom/client"] },
};
