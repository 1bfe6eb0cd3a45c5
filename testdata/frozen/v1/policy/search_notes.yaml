# A ScopeRail definition. Fill in what is marked, and check the rest.
id: search_notes
version: "1"
summary: Find the notes that contain some words.
useWhen:
  - "TODO: when the agent should use it"
doNotUseWhen:
  - "TODO: when it should not"
eligibility:
  policyOwner: "TODO: the component that decides"
  requiredPermissions: ["notes.read"]
  permittedContexts: [TODO] # such as chat or batch
sideEffect: none # none, reversible or consequential; the server claims that it is read-only
confirmation: when_consequential # never, when_consequential or always
dataClasses: [confidential] # public, internal, confidential or restricted
authorization:
  enforcedBy: "TODO: the component that enforces it"
  recheckBeforeExecution: false
inputSchema:
  type: object
  properties:
    limit:
      type: integer
      maximum: 100
      minimum: 1
    query:
      type: string
  required:
    - query
outputSchema:
  type: object
  additionalProperties: false
  properties:
    notes:
      type:
        - "null"
        - array
      items:
        type: string
  required:
    - notes
