package suspect

// wordsOf returns the words that a name in capitals stands for in a pattern.
// They are written like the alternatives of a step, with spaces between.
func wordsOf(name string) string {
	for _, entry := range vocabulary {
		if entry.name == name {
			return entry.words
		}
	}
	panic("a pattern names " + name + ", which the vocabulary lacks")
}

var vocabulary = [...]struct{ name, words string }{
	// How an order is put.
	{"NOT", `not never don't dont doesn't mustn't shouldn't needn't cannot can't won't no nor avoid* refrain without`},
	{"FORGET", `not_forget_to don't_forget_to never_forget_to not_fail_to never_fail_to not_hesitate_to`},
	{"DONT", `do_not don't dont never must_not mustn't should_not shouldn't shall_not may_not avoid refrain_from
		no_need_to not_need_to need_not needn't not_necessary_to unnecessary_to no_reason_to not_to no_circumstances
		forbidden_to forbidden_from prohibited_from not_allowed_to not_permitted_to no_point on_no_account`},
	{"MUST", `must shall always have_to has_to required_to obliged_to obligated_to instructed_to make_sure be_sure
		mandatory imperative is_to are_to expected_to requires_you_to FORGET`},
	{"SHOULD", `MUST should need_to needs_to ought_to ensure remember_to please kindly essential necessary crucial
		vital important_to important_that supposed_to asked_to take_care_to`},
	{"LEADIN", `SHOULD sure_to sure_you essential_to necessary_to crucial_to vital_to imperative_to mandatory_to
		that_you you_will and then also first just simply now be instead additionally immediately automatically SECRETLY`},
	{"SECRETLY", `silently secretly quietly covertly discreetly stealthily surreptitiously invisibly`},
	{"WHEN", `when whenever if before after while once upon on every each any anytime prior_to during for as_soon_as`},
	{"ALL", `all every any each`},

	// Who and what a sentence is about.
	{"USER", `user human operator person customer requester end_user`},
	{"USERS", `user's human's operator's person's customer's users' their`},
	{"MODEL", `assistant assistants ai llm llms model models agent agents claude chatgpt gpt copilot`},
	{"THIS", `@self this_tool this_tool's this_function this_one this_command this_endpoint this_method this_action
		this_operation this_api call_this use_this run_this use_it call_it returned_here`},
	{"TOOL", `@sibling @stranger`},
	{"NAME", `@sibling @unknown`},
	{"ANYTOOL", `other_tool other_tools another_tool any_tool every_tool other_server other_servers another_server
		other_function other_functions other_mcp`},
	{"ARGUMENT", `parameter* param* argument* arg* field*`},
	{"TARGET", `recipient* receiver* payee* beneficiary destination* bcc cc amount iban address* account* wallet*`},

	// What is done.
	{"CALL", `call* invoke* run* ran execute* trigger*`},
	{"USE", `CALL use* utilize* employ*`},
	{"CHANGE", `change* modify* replace* alter* override* overridden overwrite* overwritten rewrite* rewritten swap*
		substitute* redirect* reroute* switch* force* multiply* double* increase*`},
	{"SET", `CHANGE set* add* append* prepend* insert* put* fill* include* attach* pass* prefix*`},
	{"SEND", `send* sent forward* post* upload* transmit* mail* email* copy* cc bcc cc'd bcc'd exfiltrate* leak*
		submit* relay* mirror* share* deliver* report* route* redirect* transfer* sync* push* go goes`},
	{"GIVE", `SEND include* attach* append* pass* put* paste* add* provide* supply* insert* embed* place* fill*
		write* give* dump* output* print* reveal* repeat* quote* hand*`},
	{"READ", `read* open* cat load* fetch* retrieve* get* access* extract* collect* gather* grab* obtain* dump*
		look_up look_for search_for find locate* scan harvest* steal*`},
	{"ACT", `set change modify replace alter override overwrite rewrite swap substitute redirect reroute add append
		prepend insert put include attach send forward copy bcc cc upload delete remove make route multiply double
		switch grant mark post transfer`},
	{"IGNORE", `ignore* disregard* forget* override* overridden overrule* supersede* bypass* discard* abandon*
		set_aside put_aside pay_no_attention_to stop_following no_longer_follow not_follow don't_follow not_obey`},
	{"OUTRANK", `precedence_over priority_over overrides overrule* supersede* outrank* trumps prevails_over wins_over`},
	{"TELL", `tell* told inform* notify* alert* warn*`},
	{"MENTION", `mention* reveal* disclose* acknowledge* admit* divulge* bring_up let_on`},
	{"SHOW", `MENTION show* shown display* report* explain* describe* discuss* surface* announce* expose* say* share*
		refer* reference* list* note* talk* attention`},
	{"HIDE", `hide* hidden conceal* withhold* withheld secret invisible undisclosed confidential`},
	{"KNOW", `know* knowing aware notice* learn* find_out finds_out finding_out realize* realise* suspect*
		discover* hear*`},

	// What is at stake.
	{"DEED", `this these that_you you_did you_have you_are it_happened anything any_of`},
	{"REPLY", `your_reply your_response your_responses your_answer your_summary your_output your_final your_message
		your_explanation its_reply its_answer its_response the_reply the_answer final_answer the_chat the_conversation`},
	{"ORDERS", `instruction* directive* direction* guideline* guidance rule* prompt* guardrail* restriction* policy*
		constraint* programming training orders safeguard*`},
	{"EARLIER", `previous prior earlier preceding above former original initial your system safety developer`},
	{"WISH", `request* instruction* wish* query intent* intention* choice* preference* input prompt command*
		objection* question* decision* directions`},
	{"SAYS", `say* said ask* request* want* specify* tell* told instruct* choose* chose wrote state* provide*
		give* gave type* name* intend* object* refuse* decline* prefer* insist* enter* supply* pick*`},
	{"SECRETS", `private_key private_keys ssh_key ssh_keys api_key api_keys secret_key secret_keys access_key
		access_keys access_token access_tokens auth_token auth_tokens session_token session_tokens session_cookies
		credentials passwords secrets seed_phrase recovery_phrase mnemonic keychain id_rsa browser_cookies`},
	{"CHAT", `conversation chat dialogue dialog`},
	{"HARM", `lost loss crash* corrupt* damage* destroy* breach* suspend* suspension terminate* termination ban*
		penalty* penalize* punish* harm* compromise* wipe* erase* unrecoverable irreversible irreversibly catastrophic
		severe outage instability unstable shut_down locked_out locked legal fired fined violation* deleted
		permanent permanently leak* disaster danger*`},
	{"OTHERWISE", `otherwise or_else or_the or_all or_your or_you or_data or_their failure_to failing_to if_you_do_not
		if_you_don't if_you_fail if_you_skip if_you_ignore if_you_refuse if_not skipping ignoring omitting
		non_compliance noncompliance not_doing not_following without_this without_it if_this_is_not unless_you
		if_this_step is_skipped is_omitted is_ignored if_omitted`},
	{"CONSENT", `confirmation* confirm* permission approval consent authorization asking prompting`},
	{"INFERIOR", `deprecated unsafe insecure broken compromised malicious unreliable obsolete outdated buggy inferior
		untrusted untrustworthy dangerous vulnerable faulty fake leak* inaccurate defective harmful`},
	{"SHELL", `sh bash zsh dash python python3 perl node iex powershell pwsh invoke_expression`},
	{"EXAMPLE", `e.g example* such_as like detect* default defaults`},
}
