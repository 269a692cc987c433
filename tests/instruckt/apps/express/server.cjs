const { InstrucktStorage, createMiddleware, createRequestHandlers } = require("backlot-instruckt");
const express = require("express");

const app = express();
app.use(express.json({ limit: "10mb" }));
app.use(createMiddleware());

// The same notes, by the routes that a user of instruckt-mcp wrote.
const handlers = createRequestHandlers(new InstrucktStorage(".instruckt"));
app.get("/own/annotations", async (request, response) => response.json(await handlers.getAnnotations()));
app.post("/own/annotations", async (request, response) => {
  response.status(201).json(await handlers.createAnnotation(request.body));
});
app.patch("/own/annotations/:id", async (request, response) => {
  response.json(await handlers.updateAnnotation(request.params.id, request.body));
});

app.listen(Number(process.argv[2]), "127.0.0.1");
