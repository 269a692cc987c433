# Backlot gives plugins no sampling or roots, and each of these needs one. A listed scenario that passes fails the run too.
server:
  # The scenario's other checks must pass.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-multiple-input-requests
  - input-required-result-capability-check
