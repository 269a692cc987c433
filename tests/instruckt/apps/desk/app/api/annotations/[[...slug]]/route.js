import { createHandlers } from "backlot-instruckt/nextjs";

export const { GET, POST, PATCH } = createHandlers();
