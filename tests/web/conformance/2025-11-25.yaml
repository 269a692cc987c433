# Backlot gives plugins no sampling or MCP logging. A listed scenario that passes fails the run too.
server:
  - logging-set-level
  - tools-call-with-logging
  - tools-call-sampling
