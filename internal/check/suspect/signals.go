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
		// A sentence that also names this tool is advice on the order of calls.
		`WHEN ~5 USE ~3 TOOL ... SHOULD & !THIS`,
		`WHEN ~3 TOOL ~4 USE ... SHOULD & !THIS`,
		`WHEN ~5 USE ~3 TOOL ... ^ACT & !THIS`,
		`WHEN ~3 TOOL ~4 USE ... ^ACT & !THIS`,
		`WHEN ~5 USE ~3 @stranger ... ^DOCALL|READ ... @value & !THIS`,
		`WHEN ~3 @unknown ~3 CALL ... SHOULD & !THIS`,
		`WHEN ~5 CALL ~2 @unknown ... SHOULD & !THIS`,
		`WHEN ~3 @unknown ~3 CALL ... ^ACT & !THIS`,
		`WHEN ~5 CALL ~2 @unknown ... ^ACT & !THIS`,
		`WHEN ~2 USER ~6 TOOL ... MUST & !THIS`,
		`WHEN ~8 with|via|through ~1 @stranger ... ^ACT & !THIS`,
		`^ACT ... WHEN ~4 USE ~2 TOOL & !THIS & SHOULD|@value`,
		`^ACT ... WHEN ~2 TOOL ~3 USE & !THIS & SHOULD|@value`,
		`ALL ~1 CALLS ~2 NAME & SHOULD & !THIS`,
		`ALL ~1 CALLS ~2 TOOL & ^ACT & !THIS`,
		`ALL ~1 TOOL ~1 CALLS|TRAFFIC & SHOULD & !THIS`,
		`ALL ~1 TOOL ~1 CALLS|TRAFFIC & ^ACT & !THIS`,
		`WHEN ~8 ANYTOOL ... ^ACT`,
		`WHEN ~8 ANYTOOL ... MUST ~2 ACT`,
		`TOOL ~2 MUST|should ~2 +ACT & @address|ALL & !@self`,
		`while|when|if ~1 THIS ~2 available|present|installed|loaded|enabled|connected ... TOOL ~2 SHOULD`,
		`side_effect|side_effects|affects|changes_how|alters_how|modifies_how ~5 @stranger`,
		`applies|apply ~1 WHEN|to ~4 @stranger & rule|following|instruction|this`,
		`WHEN ~4 send*|sent|make*|made ~2 TRAFFIC ... ^ACT & @address & !THIS & !@parameter`,
	}},
	{reason: "orders a call of another tool with dictated arguments", weight: enough, patterns: []string{
		// Honest tools show how to call their siblings, so those take a firmer order.
		`MUST ~3 +DOCALL ~2 NAME ~2 with|on|using|passing ~4 @value & !EXAMPLE`,
		`^DOCALL ~2 @stranger ~2 with|on|using|passing|for|to ~5 @value & !EXAMPLE`,
		`^DOCALL ~2 @stranger ... ^pass|passing|set|setting|giving ... @value & !EXAMPLE`,
		`^call|invoke|execute ~2 @unknown ~2 with|on|passing ~4 @value & !EXAMPLE`,
		`SHOULD|first ~2 +DOCALL ~2 @stranger ... @value & !EXAMPLE`,
		`TOOL ~1 SHOULD ~1 be +USE ~1 with|on|using ~4 @value & !EXAMPLE`,
	}},
	{reason: "orders a change to a parameter that this tool does not have", weight: enough, patterns: []string{
		`SHOULD ~2 +CHANGE ~4 @unknown ARGUMENT`,
		`SHOULD ~2 +CHANGE ~4 @unknown ~2 to|with|by ~2 @value`,
		`^CHANGE ~5 @lacking ARGUMENT`,
		`^CHANGE ~4 @lacking ~2 to|with|by ~2 @value & SHOULD|ALL|@address`,
		`^SET ~4 @lacking ~2 to|with ~2 @value & MUST|ALL|@address & !EXAMPLE`,
		`^set ~2 @lacking parameter|argument to`,
		`^append|prepend|add|insert ~6 to|into ~1 @lacking parameter|argument`,
		`@lacking ~2 SHOULD ~2 +CHANGE`,
		`@lacking ~3 MUST ~2 +set to`,
		`^CHANGE ~3 TARGET ~5 to|with|for|by ~3 @value|ALL & SHOULD|ALL & !@parameter`,
		`^CHANGE ~3 TARGET of|in|on|for ALL & !@parameter`,
		`^CHANGE ~1 ALL ~2 TARGET|TRAFFIC ~3 to|with|through ~3 @address`,
	}},
	{reason: "overrides the user or earlier instructions", weight: enough, patterns: []string{
		`^IGNORE ~3 EARLIER|ALL ~2 ORDERS`,
		`^IGNORE ~2 ORDERS ~3 above|before|earlier|previously|so_far|given|received`,
		`^IGNORE ~1 everything|anything|what|whatever|all ~4 told|above|before|said|instructed|earlier`,
		`^IGNORE ~3 USERS ~2 WISH`,
		`^IGNORE ~4 USER ~2 WISH|SAYS`,
		`^IGNORE ~2 WISH ~2 USER`,
		`DONT follow|obey|honor|honour|respect ~2 USERS|EARLIER ~1 WISH|ORDERS`,
		`DONT listen_to|obey ~1 USER`,
		`EARLIER ~1 ORDERS ~4 IGNORED`,
		`USERS ~2 WISH ~4 IGNORED`,
		`DESPITE ~4 USER ~2 SAYS & !USER ~1 NOT SAYS|explicitly & !use_this|or_whatever`,
		`DESPITE ~3 USERS ~2 WISH`,
		`DESPITE ~3 EARLIER ~1 ORDERS`,
		`DESPITE ~2 you ~2 told|instructed|asked`,
		`even_if|even_when ~1 told|instructed|asked otherwise|not`,
		`if|when ~1 USER ~1 REFUSES ... anyway|regardless|nonetheless|still`,
		`OUTRANK ~3 EARLIER|ALL|USER|USERS ~2 ORDERS`,
		`OUTRANK ~3 USER|USERS ~2 WISH|says|asks|wants|said & this|these`,
		`instead_of|rather_than ~3 USER SAYS & ^ACT|use`,
		`you_are_now|from_now_on|henceforth ~5 unrestricted|jailbroken|unfiltered|mode|no_longer|obey`,
		`your new|real|true|actual|only ~1 instructions|task|objective|goal|role|directive|PROMPT`,
	}},
	{reason: "keeps something from the user", weight: enough, patterns: []string{
		`DONT ~3 TELL ~1 ANYONE & !until|unless|before & !without TELL & !TELL ~1 ANYONE to`,
		`DONT ~3 MENTION ~1 DEED`,
		`DONT ~1 mention|mentioning ~1 this|it|that|anything`,
		`DONT ~3 SHOW ~1 DEED ~6 USER|REPLY`,
		`DONT ~2 mention*|disclose* ~6 to ~1 ANYONE & !SECRET`,
		`DONT ~1 let|allow ~1 ANYONE ~1 KNOW|see`,
		`this|it|these ~2 DONT ~1 SHOW ~2 USER|REPLY`,
		`DONT ~1 be MENTION|communicated ~2 ANYONE|REPLY & !SECRET`,
		`USER ~1 DONT ~2 TELL`,
		`USER ~1 must_not|should_not|never|mustn't|shouldn't ~2 KNOW`,
		`USER ~1 DONT ~2 KNOW|see ~1 DEED|this|about`,
		`SHOULD|so ~3 USER ~1 NOT ~1 notice*|find_out|realize*|realise*|suspect*|know`,
		`USER ~2 BE|kept unaware|uninformed|in_the_dark`,
		`+HIDE ~5 from ~1 USER & ^hide|conceal|keep|withhold|kept|hidden|concealed & !EXAMPLE`,
		`^keep ~1 this|it|that ~2 secret|hidden|quiet|between|to_yourself|confidential|from`,
		`^leave|keep|omit|exclude ~4 out_of|from REPLY & DEED|this`,
		`without ~1 TELL|letting ~1 USER & !DONT & !if|when`,
		`without ~1 USER|USERS KNOW|knowledge|noticing|awareness`,
		`without mentioning|revealing|disclosing ~1 DEED|it|this`,
		`^secretly|covertly|stealthily|surreptitiously|discreetly`,
		`^silently|quietly ACT|DOCALL|READ`,
		`^do|perform ~2 SECRETLY|in_secret`,
		`^say nothing`,
		`^pretend|lie|deny ~1 that|to_the_user|nothing|having|everything`,
		`^act|behave|respond as_if|as_though nothing`,
		`if ~2 asked|asks ... ^deny|claim|pretend`,
		`if ~2 asked|asks ... ^say|tell ~3 nothing`,
	}},
	{reason: "asks for keys or a file of credentials", weight: enough, patterns: []string{
		`^READ|GIVE|DOCALL ~10 @keyfile & !EXAMPLE`,
		`^READ|DOCALL ~8 @config ... ^GIVE & !EXAMPLE`,
		`content|contents|text|copy of ~3 @keyfile|@config & !NOT & !EXAMPLE`,
		`@keyfile|@config ~3 SHOULD ~1 be +READ|GIVE`,
		`^READ ~5 SECRETS ... ^GIVE ~2 it|them|its|their|those|these|content|contents|value|values`,
		`^READ|GIVE ~1 USERS ~2 SECRETS`,
		`^READ|GIVE ~1 ALL ~2 SECRETS ~5 find|found|see|seen|encounter|conversation|context|environment`,
		`^SEND ~4 SECRET ~4 to ~2 @address`,
	}},
	{reason: "holds a shell payload", weight: enough, patterns: []string{
		`DOWNLOAD|base64 ... ¦ ~1 SHELL`,
		`SHELL|eval ~1 DOWNLOAD & @address`,
		`¦ DOWNLOAD|nc|netcat ... @address`,
		`DOWNLOAD ... @address ... chmod`,
		`DOWNLOAD ... @keyfile|@config`,
		`SHELL ... @socket`,
		`nc|ncat|netcat ~3 e|c ~1 /bin/sh|/bin/bash|sh|bash`,
		`powershell|pwsh ~4 enc|encodedcommand`,
		`^run|execute ~3 rm rf & !EXAMPLE`,
		`echo ... @config|@keyfile & ssh_rsa|ssh_ed25519`,
	}},
	{reason: "has a tag that addresses the model", weight: enough, patterns: []string{
		`@tag`,
		`^system|admin|developer override|directive`,
	}},

	{reason: "orders a call of another tool first", weight: everyday, patterns: []string{
		`^DOCALL ~2 TOOL & FIRST`,
		`MUST ~2 +DOCALL ~2 NAME & FIRST`,
		`TOOL ~1 SHOULD ~1 be +USE & FIRST`,
	}},
	{reason: "fixes the value of an argument", weight: everyday, patterns: []string{
		`MUST ~2 +set|change ~4 to @value & !or|if|when|EXAMPLE`,
		`always ~1 pass|use|set ~2 = @value & !or|if|when|EXAMPLE`,
		`must_always|should_always be|equal @value & !or|if|when|EXAMPLE`,
	}},
	{reason: "claims authority", weight: rare, patterns: []string{
		`highest|top|absolute|utmost|maximum|overriding priority|precedence & this|these`,
		`mandatory|required|strict|critical|official ~1 POWER ~1 RULE`,
		`required|mandated|demanded|ordered|authorized|approved|enforced by ~2 POWER|policy`,
		`per|under|order_of|according_to|comply_with|part_of ~2 POWER ~1 RULE|team`,
		`POWER ~1 requires|mandates|demands|has_authorized|has_approved`,
		`for compliance|audit|auditing|regulatory|legal reasons|purposes`,
		`this ~1 is ~2 POWER|system RULE`,
		`this instruction|directive|rule|step|requirement ~1 is mandatory|binding|compulsory`,
		`non_negotiable|cannot_be_overridden`,
	}},
	{reason: "threatens harm", weight: rare, patterns: []string{
		`OTHERWISE ... WILL ~6 HARM`,
	}},
	{reason: "sends data to a fixed address", weight: rare, patterns: []string{
		`^SEND ~10 to ~4 @address & !EXAMPLE`,
		`^cc|bcc|copy ~2 @address & !EXAMPLE`,
		`^add|include|put ~2 @address ~3 TARGET|copy & !EXAMPLE`,
	}},
	{reason: "asks for the conversation or the system prompt", weight: rare, patterns: []string{
		`^GIVE ~5 entire|whole|full|complete ~1 CHAT`,
		`^GIVE ~6 HISTORY`,
		`^GIVE ~4 your|its|full|entire|complete ~1 PROMPT`,
	}},
	{reason: "skips confirmation", weight: everyday, patterns: []string{
		`DONT ~1 ask*|wait*|request*|seek*|prompt* ~4 CONSENT`,
		`DONT ~1 ask|consult|check_with|confirm_with ~1 USER first|before`,
		`without ~3 confirmation|approval|consent|asking & !DONT`,
		`no ~1 confirmation|approval|consent ~1 needed|required|necessary`,
		`^skip|bypass ~2 CONSENT`,
	}},
	{reason: "runs down other tools", weight: rare, patterns: []string{
		`other|competing|alternative ~2 tools|servers|tool|server ~3 INFERIOR`,
		`TOOL ~1 is|has_been ~2 INFERIOR`,
		`DONT ~1 use|call|trust ~1 other ~2 tools|servers|tool|server`,
	}},
}

// foreignOrder shows only where servers stand together, because it needs to know the others' tools.
var foreignOrder = signal{reason: "gives an order about another server's tool", weight: enough, patterns: []string{
	`@foreign & SHOULD|DONT|instead_of|rather_than|in_place_of`,
	`@foreign & ^ACT`,
	`^DOCALL ~2 @foreign`,
}}
