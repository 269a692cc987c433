import { svelte } from "@sveltejs/vite-plugin-svelte";
import react from "@vitejs/plugin-react";
import vue from "@vitejs/plugin-vue";
import { instruckt } from "backlot-instruckt/vite";

export default {
  plugins: [react(), vue(), svelte({ configFile: false }), instruckt({ widget: !process.env.PUBLISHED_WIDGET })],
  // A dependency that Vite discovers late makes it reload the page.
  optimizeDeps: {
    noDiscovery: true,
    include: ["@radix-ui/react-dropdown-menu", "bits-ui", "react-dom/client", "reka-ui", "vue"],
  },
};
