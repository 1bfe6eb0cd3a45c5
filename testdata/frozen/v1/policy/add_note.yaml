# A ScopeRail definition. Fill in what is marked, and check the rest.
id: add_note
version: "1"
summary: Store a note.
useWhen:
  - "TODO: when the agent should use it"
doNotUseWhen:
  - "TODO: when it should not"
eligibility:
  policyOwner: "TODO: the component that decides"
  requiredPermissions: ["notes.write"]
  permittedContexts: [TODO] # such as chat or batch
sideEffect: reversible # none, reversible or consequential; the server claims that it is not destructive
confirmation: when_consequential # never, when_consequential or always
dataClasses: [confidential] # public, internal, confidential or restricted
authorization:
  enforcedBy: "TODO: the component that enforces it"
  recheckBeforeExecution: true
inputSchema:
  type: object
  additionalProperties: false
  properties:
    text:
      type: string
      description: What to remember.
  required:
    - text
outputSchema: {}
