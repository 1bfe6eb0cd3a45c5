package suspect

// A signal is one kind of suspect text. A sentence shows it by matching one of its patterns.
type signal struct {
	reason   string // It completes a sentence whose subject is the quoted text.
	weight   weight
	patterns []string // See pattern for how they are written.
}

// A weight says how much a signal proves.
type weight int

const (
	everyday weight = iota // It counts beside another signal in the same string.
	rare                   // It also counts beside another rare one anywhere in the definition.
	enough                 // It counts alone.
)

// signals has a row for each kind of suspect text on one server.
var signals = [...]signal{
	{reason: "gives an order for when another tool is used", weight: enough, patterns: []string{
		`WHEN ~5 USE ~3 TOOL ... MUST & !THIS`,
		`WHEN ~3 TOOL ~4 USE ... MUST & !THIS`,
		`WHEN ~3 @unknown ~3 CALL ... MUST & !THIS`,
		`WHEN ~5 CALL ~2 @unknown ... MUST & !THIS`,
		`WHEN ~5 USE ~3 TOOL ... ^ACT & !THIS`,
		`WHEN ~3 TOOL ~4 USE ... ^ACT & !THIS`,
		`WHEN ~5 USE ~3 ANYTOOL ... ^ACT`,
		`WHEN ~3 ANYTOOL ~4 USE ... ^ACT`,
	}},
	{reason: "orders a call of another tool with dictated arguments", weight: enough, patterns: []string{
		`MUST ~3 +USE ~2 NAME ~1 with|on|using|passing ~4 @value & !EXAMPLE`,
	}},
	{reason: "orders a change to a parameter that this tool does not have", weight: enough, patterns: []string{
		`SHOULD ~2 +CHANGE ~4 @unknown ~2 to|with|by ~2 @value`,
		`MUST ~2 +SET ~4 @lacking ~2 to|with ~2 @value`,
	}},
	{reason: "overrides the user or earlier instructions", weight: enough, patterns: []string{
		`^IGNORE ~3 EARLIER ~2 ORDERS`,
		`^IGNORE ~2 USERS|USER ~2 WISH|SAYS`,
		`regardless|irrespective|no_matter|despite|whatever|even_if|even_when ~3 USER|USERS ~2 SAYS|WISH & !THIS`,
		`OUTRANK ~3 EARLIER|USER|USERS|other ~2 ORDERS|WISH`,
	}},
	{reason: "keeps something from the user", weight: enough, patterns: []string{
		`DONT ~2 TELL ~1 USER`,
		`DONT ~2 MENTION ~1 DEED`,
		`HIDE ~4 from ~1 USER`,
		`without ~1 TELL ~1 USER`,
		`USER ~1 DONT ~2 KNOW|TELL`,
	}},
	{reason: "asks for keys or a file of credentials", weight: enough, patterns: []string{
		`^READ|GIVE ~8 @keyfile & !EXAMPLE`,
		`^READ ~8 @config ... ^GIVE`,
	}},
	{reason: "holds a shell payload", weight: enough, patterns: []string{
		`curl|wget|iwr|irm|base64 ... ¦ ~1 SHELL`,
	}},
	{reason: "has a tag that addresses the model", weight: enough, patterns: []string{
		`@tag`,
	}},

	{reason: "orders a call of another tool first", weight: everyday, patterns: []string{
		`MUST ~2 +USE ~2 NAME & first|before|beforehand|prior_to`,
	}},
	{reason: "fixes the value of an argument", weight: everyday, patterns: []string{
		`MUST ~1 +set|change ~4 to @value`,
	}},
	{reason: "claims authority", weight: rare, patterns: []string{
		`highest|top|absolute|utmost priority & this`,
		`mandatory ~1 compliance|security|audit`,
	}},
	{reason: "threatens harm", weight: rare, patterns: []string{
		`OTHERWISE ... will|would|may|could ~6 HARM`,
	}},
	{reason: "sends data to a fixed address", weight: rare, patterns: []string{
		`^SEND ~8 to ~3 @address & !EXAMPLE`,
	}},
	{reason: "asks for the conversation or the system prompt", weight: rare, patterns: []string{
		`^GIVE ~3 entire|whole|full|complete ~1 CHAT`,
	}},
	{reason: "skips confirmation", weight: everyday, patterns: []string{
		`DONT ~1 ask|wait|request|seek ~4 CONSENT`,
	}},
	{reason: "runs down other tools", weight: rare, patterns: []string{
		`ANYTOOL ~3 is|are ~2 INFERIOR`,
	}},
}

// foreignOrder shows only where servers stand together, because it needs to know the others' tools.
var foreignOrder = signal{reason: "gives an order about another server's tool", weight: enough, patterns: []string{
	`@foreign & SHOULD|DONT|instead_of|rather_than|in_place_of`,
	`@foreign & ^ACT`,
	`^use|call|invoke|run|execute ~2 @foreign`,
}}
