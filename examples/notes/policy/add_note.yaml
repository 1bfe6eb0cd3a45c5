# A ScopeRail definition says who may use the tool, and with what care.
id: add_note
version: "1"
summary: Stores one note for the user.
useWhen: [The user asks to remember something]
doNotUseWhen: [The text holds a credential]
eligibility:
  policyOwner: notes team
  requiredPermissions: [notes.write]
  permittedContexts: [chat]
sideEffect: reversible
confirmation: when_consequential
dataClasses: [internal]
authorization: {enforcedBy: notes server, recheckBeforeExecution: true}
inputSchema:
  type: object
  required: [text]
  additionalProperties: false
  properties:
    text: {type: string}
outputSchema: {}
---
# A tool spec adds roles and a rate limit.
id: add_note
name: Add a note
description: Store a note.
inputs:
  type: object
  required: [text]
  additionalProperties: false
  properties:
    text: {type: string}
safety: {rate_limit: 30, pii_allowed: false}
permissions: {allowed_roles: [assistant, file_editor, implementer]}
