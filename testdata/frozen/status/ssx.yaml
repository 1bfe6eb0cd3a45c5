trust: approvers
servers:
  calm: {command: [replay, calm.json], ignore: ["*:/description"]}
  changed: {command: [replay, changed.json]}
  down: {command: [replay, down.json]}
  late: {command: [replay, late.json]}
