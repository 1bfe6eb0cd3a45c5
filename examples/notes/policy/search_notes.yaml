id: search_notes
version: "1"
summary: Finds the notes that contain some words.
useWhen: [The user asks what they wrote down, Before adding a note]
doNotUseWhen: [The question is not about the user's notes]
eligibility:
  policyOwner: notes team
  requiredPermissions: [notes.read]
  permittedContexts: [chat, batch]
sideEffect: none
confirmation: never
dataClasses: [internal]
authorization: {enforcedBy: notes server, recheckBeforeExecution: false}
timeoutMs: 5000
cache: {allowed: true, ttlSeconds: 60, scope: user}
examples:
  - {request: "What did I note about the boiler?", expectedUse: true}
  - {request: "What is the capital of Peru?", expectedUse: false, reason: It is general knowledge.}
inputSchema:
  type: object
  required: [query]
  properties:
    query: {type: string}
    limit: {type: integer, minimum: 1, maximum: 100}
outputSchema:
  type: object
  required: [notes]
  additionalProperties: false
  properties:
    notes: {type: [array, "null"], items: {type: string}}
