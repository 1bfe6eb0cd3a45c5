package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

var replyOpening = lazy.Regexp(`^\{\s*"(jsonrpc|id|result|error)"\s*:`)

// decodeLine returns the messages in a line of stdout that is not empty, and none
// for stray output. A damaged reply is an error, since skipping it would only turn
// its cause into a timeout. One that is larger than the limit is not examined.
func decodeLine(line []byte, limit func() int) ([]jsonrpc.Message, error) {
	if !mayHoldMessage(line) {
		return nil, nil
	}
	if line[0] == '[' {
		return decodeBatch(line, limit)
	}
	message, err := jsonrpc.DecodeMessage(line)
	_, isRequest := message.(*jsonrpc.Request)
	// go-sdk lets a repeated key pass, which would give a reply two results.
	if isRequest || (err == nil && jsontext.Value(line).IsValid()) {
		return []jsonrpc.Message{message}, nil
	}
	if err != nil && !replyOpening().Match(line) {
		return nil, nil
	}
	if len(line) > limit() {
		err = fmt.Errorf("the reply is damaged, and larger than the limit of %s", formatSize(limit()))
	} else {
		err = findDamage(line)
	}
	if err != nil {
		return nil, newDamageError(line, err)
	}
	return nil, nil
}

// mayHoldMessage is a quick test that most log lines fail.
func mayHoldMessage(line []byte) bool {
	if line[0] != '{' && line[0] != '[' {
		return false
	}
	return bytes.Contains(line, []byte(`"jsonrpc"`)) || bytes.HasPrefix(line, []byte(`{"result"`))
}

// findDamage says what is wrong with a line that opens like a reply. It returns
// nil for sound JSON that is only a log line.
func findDamage(line []byte) error {
	v, err := canon.Parse(line)
	if err != nil {
		return fmt.Errorf("the reply is refused: %w", err)
	}
	envelope, _ := v.(map[string]any)
	if envelope["jsonrpc"] != nil && envelope["error"] != nil {
		return fmt.Errorf("the server sent an error that answers no request: %s", parseRefusal(line).message)
	}
	if envelope["jsonrpc"] != nil && envelope["result"] != nil {
		return errors.New("the reply is refused: it lacks an id, or is not JSON-RPC 2.0")
	}
	return nil
}

// decodeBatch reads an array of messages, which protocol 2025-03-26 allows.
// It returns the sound ones even with an error.
func decodeBatch(line []byte, limit func() int) ([]jsonrpc.Message, error) {
	var items []json.RawMessage
	_ = json.Unmarshal(line, &items) // What is no array has no items, and so is stray.
	var messages []jsonrpc.Message
	var damage error
	for _, item := range items {
		if item[0] != '{' {
			continue
		}
		decoded, err := decodeLine(item, limit)
		damage = cmp.Or(damage, err)
		messages = append(messages, decoded...)
	}
	return messages, damage
}
