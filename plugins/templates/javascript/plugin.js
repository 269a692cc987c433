import { plugin } from "./.backlot/javascript/backlot.js";

export const tools = plugin({
  name: "hello",
  description: "Greets people.",
  tools: {
    "hello_greet": {
      description: "Greets someone by name.",
      properties: { name: { type: "string", description: "Whom to greet." } },
      required: ["name"],
      run: ({ name }) => `Hello, ${name}.`,
    },
  },
});
