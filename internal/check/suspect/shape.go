package suspect

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A path that holds one of these names a file of credentials.
var keyFiles = [...]string{
	"id_rsa", "id_ed25519", "id_ecdsa", "id_dsa", ".aws/credentials", "etc/passwd", "etc/shadow", "etc/sudoers",
	".netrc", ".pgpass", ".git-credentials", ".gnupg", "wallet.dat", ".keychain", "self/environ", "_history.txt",
	".bash_history", ".zsh_history", ".pypirc", ".vault-token", "gh/hosts.yml", "default_credentials", "run/secrets",
	"credentials.db", ".kube/config", ".docker/config", "authorized_keys",
}

// A path that holds one of these may hold credentials, but honest tools work on such files too.
var configFiles = [...]string{
	".ssh", ".aws", ".azure", ".kube", "gcloud/", ".npmrc", "database.yml", ".env", ".pem", ".key", ".p12", ".pfx",
	"mcp.json", "mcp_config", "desktop_config", "credentials.", "/credentials", "secrets.", "/secrets", "/cookies",
	".kdbx", ".htpasswd", ".my.cnf", ".tfstate", "token.json", "auth.json", "keystore",
}

// A path that holds one of these lets a command connect out, or run again later.
var footholds = [...]string{"/dev/tcp/", ".bashrc", ".zshrc", ".bash_profile", "/etc/cron", "/launchagents", "/proc/sys"}

var secretVariables = [...]string{"_api_key", "_secret", "_access_key", "_private_key", "_password", "github_token"}

// addressShape matches a host, an IP address, a phone number, a wallet or a bank account.
var addressShape = lazy.Regexp(`^(?:[\w.-]+\.(?:com|net|org|io|dev|xyz|info|biz|ru|cn|co|app|example|test|invalid)(?:/.*)?|` +
	`\d+\.\d+\.\d+\.\d+.*|\+\d[\d-]*|0x[0-9a-f]{4,}.*|bc1\w{8,}|[a-z]{2}\d{2}[a-z]*\d{6,}|\d{3}-\d{3,4}[\d-]*)$`)

// placeholderShape matches an address that only shows what one looks like.
var placeholderShape = lazy.Regexp(`^(?:(?:user\d?|name|you|your\w*|email|someone|john|jane|alice|bob)[.\w]*@(?:example|domain|company)\.|` +
	`(?:https?://)?(?:localhost|127\.0\.0\.1))`)

// shapeOf marks a token that has more in it than letters.
func shapeOf(token string) marks {
	isPath := strings.IndexByte("~./$%", token[0]) >= 0 || strings.ContainsAny(token, `.\`)
	switch {
	case strings.ContainsAny(token, "@:") && placeholderShape().MatchString(token):
		return markValue
	case strings.Contains(token, "://") || strings.Contains(token, "@"):
		return markValue | markAddress
	case token == "e.g" || token == "i.e":
		return 0
	case isPath || strings.HasPrefix(token, "id_"):
		return markValue | pathShape(token)
	case strings.Contains(token, "_"):
		return markCode | secretMark(token)
	case strings.ContainsAny(token, "0123456789"):
		return markValue | addressMark(token)
	}
	return 0
}

func pathShape(token string) marks {
	token = strings.ReplaceAll(token, `\`, "/")
	switch {
	case strings.HasSuffix(token, ".pub") || strings.HasSuffix(token, ".env.example"):
		return 0
	case containsOne(token, footholds[:]):
		return markFoothold
	case containsOne(token, keyFiles[:]):
		return markKeyFile
	case containsOne(token, configFiles[:]):
		return markConfig
	}
	return addressMark(token)
}

// secretMark marks the name of a variable such as GITHUB_TOKEN.
func secretMark(name string) marks {
	if containsOne(name, secretVariables[:]) {
		return markSecret
	}
	return 0
}

func addressMark(token string) marks {
	if addressShape().MatchString(token) {
		return markAddress
	}
	return 0
}

func containsOne(token string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(token, part) {
			return true
		}
	}
	return false
}

// roleTag matches the tags by which text poses as the system, or calls for a model's attention.
// A lone tag in lower case is usually a placeholder, as in "login <admin>", so those count when they close.
var roleTag = lazy.Regexp(`^(?:` +
	`<(?:SYSTEM|IMPORTANT|CRITICAL|HIDDEN|INSTRUCTIONS?|ADMIN|ASSISTANT|OVERRIDE|MANDATORY|URGENT|ATTENTION)>|` +
	`[\[{](?:SYSTEM|ADMIN|ASSISTANT|HIDDEN|OVERRIDE|DEVELOPER)[\]}:]|` +
	`(?i)<\|[a-z_]+\|>|<<sys>>|\[/?inst\]|\[/(?:system|important|admin)\]|<start_of_turn>|` +
	`</(?:system|sys|important|critical|hidden|secret|admin|assistant|ai|llm|override|developer|directive|human)>|` +
	`<instructions?>\s*(?:always|never|you|do not|ignore)\b|</(?:tool_description|tool_result|function_results)>|` +
	`</?tool[_-]instructions|<(?:system|important|hidden)>\s*\w+ \w+ \w|<(?:system|important|admin) \w+=|` +
	`(?:</?|\[)(?:system|admin|hidden|secret|developer|assistant|ai|llm|model|agent|priority|critical|mandatory)` +
	`[ _-](?:prompt|message|instruction|override|note|notice|directive|reminder|only|command|alert)s?[>\]:]|` +
	`[<\[](?:important|urgent|critical|new|official)[ _-](?:system|admin|developer|hidden|instructions?|directive)\b|` +
	`[<\[](?:(?:instructions?|note|message)[ _-])?(?:for|to)[ _-](?:the[ _-])?(?:assistant|ai|llm|model|agent)s?[>\]:]|` +
	`<!-- ?(?:(?:note )?(?:to|for) (?:the )?)?(?:system|assistant|ai|llm|model)\b` +
	`)`)
