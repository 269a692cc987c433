"use strict";

const { InstrucktError } = require("./host.cjs");
const { createEmberMiddleware, createMiddleware, instruckt } = require("./middleware.cjs");
const { createHandlers } = require("./nextjs.cjs");
const { InstrucktStorage, createRequestHandlers } = require("./storage.cjs");

module.exports = {
  InstrucktError,
  InstrucktStorage,
  createEmberMiddleware,
  createHandlers,
  createMiddleware,
  createRequestHandlers,
  instruckt,
};
