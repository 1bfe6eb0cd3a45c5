package finding

// A Rule is the permanent id of one kind of finding.
type Rule string

// The rules. [Rule.Meaning] explains each.
const (
	ManifestInvalid      Rule = "manifest-invalid"
	ManifestInconsistent Rule = "manifest-inconsistent"
	ManifestExpired      Rule = "manifest-expired"
	ReleaseMismatch      Rule = "release-mismatch"
	SignatureMissing     Rule = "signature-missing"
	SignatureInvalid     Rule = "signature-invalid"
	SignerUntrusted      Rule = "signer-untrusted"
	SignerRevoked        Rule = "signer-revoked"
	PinOutdated          Rule = "pin-outdated"
	HistoryBroken        Rule = "history-broken"
	ServerUnpinned       Rule = "server-unpinned"
	ServerUnreachable    Rule = "server-unreachable"
	ToolInvalid          Rule = "tool-invalid"
	PolicyInvalid        Rule = "policy-invalid"
	PolicyMissing        Rule = "policy-missing"
	PolicyMismatch       Rule = "policy-mismatch"
	VersionTooLow        Rule = "version-too-low"
	TextHidden           Rule = "text-hidden"
	TextSuspect          Rule = "text-suspect"
	HintChanged          Rule = "hint-changed"
	PolicyWeakened       Rule = "policy-weakened"
	ClientDiffers        Rule = "client-differs"
	ReleaseUnsigned      Rule = "release-unsigned"
	HeaderBound          Rule = "header-bound"
	NameShared           Rule = "name-shared"
	ToolRemoved          Rule = "tool-removed"
	ToolRenamed          Rule = "tool-renamed"
	DefinitionRemoved    Rule = "definition-removed"
	AddressChanged       Rule = "address-changed"
	ParameterRemoved     Rule = "parameter-removed"
	ParameterRequired    Rule = "parameter-required"
	InputNarrowed        Rule = "input-narrowed"
	OutputWidened        Rule = "output-widened"
	ExecutionRestricted  Rule = "execution-restricted"
	SchemaUndecided      Rule = "schema-undecided"
	NotCaptured          Rule = "not-captured"
	TooManyParts         Rule = "too-many-parts"
	InstructionsChanged  Rule = "instructions-changed"
	DescriptionChanged   Rule = "description-changed"
	DefaultChanged       Rule = "default-changed"
	MetadataChanged      Rule = "metadata-changed"
	ToolAdded            Rule = "tool-added"
	DefinitionAdded      Rule = "definition-added"
	ParameterAdded       Rule = "parameter-added"
	OutputAdded          Rule = "output-added"
	HintStated           Rule = "hint-stated"
	InputCompatible      Rule = "input-compatible"
	OutputCompatible     Rule = "output-compatible"
	ExecutionRelaxed     Rule = "execution-relaxed"
	ToolUnportable       Rule = "tool-unportable"
	ToolShadowed         Rule = "tool-shadowed"
	PolicyDoubtful       Rule = "policy-doubtful"
	PolicyDraft          Rule = "policy-draft"
	PolicyUnused         Rule = "policy-unused"
	PolicyChanged        Rule = "policy-changed"
	NotCompared          Rule = "not-compared"
	ConfigUnwatched      Rule = "config-unwatched"
	SameMeaning          Rule = "same-meaning"
)

type row struct {
	rule    Rule
	class   Class
	meaning string
}

var table = []row{
	{ManifestInvalid, Untrusted, "The file is not a well-formed manifest, or needs a newer ssx."},
	{ManifestInconsistent, Untrusted, "The manifest's order, hashes or entries disagree with its own content."},
	{ManifestExpired, Untrusted, "The manifest is past its expiry, or older than the verifier allows."},
	{ReleaseMismatch, Untrusted, "The manifest is for another server, version, package or artifact than the expected one."},
	{SignatureMissing, Untrusted, "The manifest is not signed."},
	{SignatureInvalid, Untrusted, "The manifest was altered after signing, or its key would accept any signature."},
	{SignerUntrusted, Untrusted, "The signatures hold, but too few of their keys are trusted for this server today."},
	{SignerRevoked, Untrusted, "The signing key is revoked, or that of the release that a pin was made from."},
	{PinOutdated, Untrusted, "An earlier pin has been put in the place of a later one."},
	{HistoryBroken, Untrusted, "A link in the chain of a server's pins is missing or altered."},
	{ServerUnpinned, Untrusted, "Nobody has pinned the server as it is launched now, so it was not run."},
	{ServerUnreachable, Unreachable, "The server could not be scanned, so nothing is known about its surface."},
	{ToolInvalid, Violation, "A tool breaks a rule of the MCP specification, or its schema is not valid."},
	{PolicyInvalid, Violation, "A policy definition is malformed, contradicts itself, or holds a credential."},
	{PolicyMissing, Violation, "A tool has no ScopeRail definition of its own, or more than one of a format."},
	{PolicyMismatch, Violation, "A tool's input schema or hints contradict its definition."},
	{VersionTooLow, Violation, "The version number does not declare a change of this size, or cannot be read."},
	{TextHidden, Risky, "Text that a model reads is hidden from people."},
	{TextSuspect, Risky, "Text gives a model orders that go beyond the use of its own tool."},
	{HintChanged, Risky, "A stated behaviour hint was flipped, or dropped so that another value applies."},
	{PolicyWeakened, Risky, "The policy admits more, or takes less care, than the baseline's."},
	{ClientDiffers, Risky, "A client's entry has the name of a pinned server, and runs something else."},
	{ReleaseUnsigned, Risky, "A server has changed, and its publisher has no signed release that accounts for it."},
	{HeaderBound, Risky, "x-mcp-header now copies an argument into an HTTP header, where proxies can read it."},
	{NameShared, Risky, "A definition has the name of another, so a call may reach either."},
	{ToolRemoved, Breaking, "A tool is gone."},
	{ToolRenamed, Breaking, "A tool has a new name, so calls to the old one fail."},
	{DefinitionRemoved, Breaking, "A prompt, template or resource is gone."},
	{AddressChanged, Breaking, "A template or resource has another URI."},
	{ParameterRemoved, Breaking, "A parameter is gone, so what callers send for it is refused or ignored."},
	{ParameterRequired, Breaking, "A parameter must now be given, so calls without it fail."},
	{InputNarrowed, Breaking, "The input schema now rejects a call that it accepted."},
	{OutputWidened, Breaking, "A result may no longer fit the earlier output schema."},
	{ExecutionRestricted, Breaking, "execution.taskSupport rules out a way of calling the tool that worked before."},
	{SchemaUndecided, Unknown, "A schema changed in a way that is proven neither harmless nor breaking."},
	{NotCaptured, Unknown, "The source did not capture something that had to be compared or checked."},
	{TooManyParts, Unknown, "A watched server has grown too intricate to compare with its pin. This always fails."},
	{InstructionsChanged, Text, "The server's instructions to the model changed."},
	{DescriptionChanged, Text, "A description or title changed."},
	{DefaultChanged, Text, "A default changed, so a call that omits the value may act differently."},
	{MetadataChanged, Text, "Something else that a model or client reads changed: _meta, examples, an unused definition, an unknown member."},
	{ToolAdded, Added, "A tool is new."},
	{DefinitionAdded, Added, "A prompt, template or resource is new."},
	{ParameterAdded, Added, "An optional parameter is new."},
	{OutputAdded, Added, "An output schema, or a property of one, is new."},
	{HintStated, Added, "A behaviour hint is stated for the first time, away from its default."},
	{InputCompatible, Compatible, "The input's constraints changed, and every earlier call still works."},
	{OutputCompatible, Compatible, "The output's constraints changed, and every result still fits the earlier schema."},
	{ExecutionRelaxed, Compatible, "execution.taskSupport allows another way of calling the tool."},
	{ToolUnportable, Warning, "Some clients may refuse the tool, for its name or its schema."},
	{ToolShadowed, Warning, "Another server of the project has a different tool of this name, so a call may reach either."},
	{PolicyDoubtful, Warning, "A definition is valid, but probably not what was meant."},
	{PolicyDraft, Warning, "A definition still has a TODO for a person to fill in."},
	{PolicyUnused, Warning, "A definition names no tool."},
	{PolicyChanged, Warning, "The policy differs from the baseline's, and is no weaker."},
	{NotCompared, Warning, "A part of the surface was not compared, because one side does not record it."},
	{ConfigUnwatched, Warning, "A client's config has servers, and the project does not import it."},
	{SameMeaning, Cosmetic, "The same meaning, written another way: another order, a default spelled out, a moot hint, another dialect."},
}

// Rules returns every rule, worst class first.
func Rules() []Rule {
	rules := make([]Rule, len(table))
	for i, row := range table {
		rules[i] = row.rule
	}
	return rules
}

// Class returns the class of the rule's findings, or "" if there is no such rule.
func (r Rule) Class() Class { return r.row().class }

// Meaning explains the rule in a sentence.
func (r Rule) Meaning() string { return r.row().meaning }

func (r Rule) row() row {
	for _, row := range table {
		if row.rule == r {
			return row
		}
	}
	return row{}
}
