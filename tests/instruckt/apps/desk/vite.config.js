import react from "@vitejs/plugin-react";
import { instruckt } from "backlot-instruckt/vite";

export default { plugins: [react(), instruckt()], server: { watch: { ignored: ["**/.next/**"] } } };
