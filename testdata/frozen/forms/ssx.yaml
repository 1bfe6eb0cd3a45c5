trust: key.pub
guard:
  tolerate: [compatible, added, text]
  contact: the help desk
servers:
  notes:
    command: [mock, server]
    cwd: ${SERVERS}
    guard: {allow: "*", deny: [wipe]}
