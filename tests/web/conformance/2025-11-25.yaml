# Backlot gives plugins no sampling, elicitation or MCP logging. A listed scenario that passes fails the run too.
server:
  - logging-set-level
  - tools-call-with-logging
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
