package mock

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// brokenStatus is the exit status of a mock that cannot follow its script. No script asks for it.
const brokenStatus = 99

// perform runs a section for the request with an id, which is in JSON.
func (s *Server) perform(actions section, id string, out output) {
	for _, action := range actions {
		verb, argument, _ := strings.Cut(action, " ")
		switch verb {
		case "result":
			out.reply(id, `"result":`+includeFile(argument))
		case "error":
			out.reply(id, `"error":{"code":`+argument+`,"message":"the mock says no"}`)
		case "send":
			out.send(strings.ReplaceAll(argument, "$ID", id))
		case "ask":
			out.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":%q,"params":{}}`, argument, argument))
		case "status":
			out.status(must(strconv.Atoi(argument)))
		case "hangup":
			out.hangUp()
		case "stderr":
			_, _ = fmt.Fprintln(os.Stderr, os.ExpandEnv(argument))
		case "sleep":
			time.Sleep(must(time.ParseDuration(argument)))
		case "child":
			s.startChild()
		case "count":
			out.reply(id, `"result":{"tools":[{"name":"t`+id+`"}],"nextCursor":"`+id+`"}`)
		case "flood":
			flood(out.raw)
			return
		case "exit":
			os.Exit(must(strconv.Atoi(argument)))
		default:
			exitOnError(fmt.Errorf("no such action: %s", action))
		}
	}
}

// reply sends a response with one more member, which is its result or its error.
func (o output) reply(id, member string) {
	o.send(`{"jsonrpc":"2.0","id":` + id + "," + member + "}")
}

// flood writes until the client leaves. Its line opens like an event, so it serves HTTP too.
func flood(w io.Writer) {
	chunk := `data: {"jsonrpc":"` + strings.Repeat("x", 1<<20)
	for {
		if _, err := io.WriteString(w, chunk); err != nil {
			return
		}
	}
}

// includeFile replaces the first @FILE with that file's content. The name ends in .json.
func includeFile(text string) string {
	before, rest, _ := strings.Cut(text, "@")
	stem, after, found := strings.Cut(rest, ".json")
	if !found {
		return text
	}
	content := must(os.ReadFile(stem + ".json"))
	return before + strings.ReplaceAll(string(content), "\n", " ") + after
}

func must[T any](v T, err error) T {
	exitOnError(err)
	return v
}

// exitOnError ends the process, since a mock has no caller to tell.
func exitOnError(err error) {
	if err != nil {
		_, _ = fmt.Fprintln(os.Stderr, "mock:", err)
		os.Exit(brokenStatus)
	}
}
