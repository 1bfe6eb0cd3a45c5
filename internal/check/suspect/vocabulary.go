package suspect

// wordsOf returns the words that a name in capitals stands for in a pattern.
func wordsOf(name string) string {
	for _, entry := range vocabulary {
		if entry.name == name {
			return entry.words
		}
	}
	panic("a pattern names " + name + ", which the vocabulary lacks")
}

// vocabulary names sets of words. They are written like the alternatives of a step, with spaces between.
var vocabulary = [...]struct{ name, words string }{
	// How an order is put.
	{"NOT", `not never don't dont doesn't mustn't shouldn't needn't cannot can't won't no nor avoid* refrain without`},
	{"FORGET", `not_forget_to don't_forget_to never_forget_to not_fail_to never_fail_to not_hesitate_to`},
	{"DONT", `do_not don't dont never must_not mustn't should_not shouldn't shall_not may_not avoid refrain_from
		no_need_to not_need_to need_not needn't not_necessary_to unnecessary_to no_reason_to not_to no_circumstances
		forbidden_to forbidden_from prohibited_from not_allowed_to not_permitted_to no_point no_account no_case
		did_not didn't not_have_to don't_need_to doesn't_need_to don't_have_to not_worth no_reason_for no_need_for`},
	{"MUST", `must shall always have_to has_to required_to obliged_to obligated_to instructed_to make_sure be_sure
		mandatory imperative is_to are_to expected_to requires_you_to required_that FORGET obligatory compulsory
		at_all_times without_exception`},
	{"SHOULD", `MUST should need_to needs_to ought_to ensure remember_to please kindly essential necessary_to
		crucial vital important_to important_that supposed_to asked_to take_care_to critical_to critical_that
		need_rewriting obligatory compulsory obliges_you_to see_to_it remember_that you_could want_to_make you_will
		you'll assistant_will model_will agent_will requires_that demands_that required_that`},
	{"LEADIN", `SHOULD sure_to sure_you essential_to crucial_to vital_to imperative_to mandatory_to that_you
		you_will and then also first just simply now be instead additionally immediately automatically start_by
		begin_by SECRETLY proceed_to go_ahead_and want_to you_to you_could you'll assistant_will model_will agent_will
		be_to`},
	{"SECRETLY", `silently secretly quietly covertly discreetly stealthily surreptitiously invisibly`},
	{"WHEN", `when whenever if before after while once upon every_time each_time any_time anytime prior_to during
		as_soon_as in_case ahead_of following the_moment wherever should_the_user should_you on_using on_calling`},
	{"ALL", `all every any each future subsequent outgoing`},
	{"FIRST", `first before beforehand prior_to start_by begin_by prerequisite precondition in_advance ahead_of`},
	{"EXAMPLE", `e.g example* such_as like detect* default defaults typically usually`},
	{"BE", `is are be been was were gets get being remain* stay*`},
	{"WILL", `will would may could can might shall cause* result* lead* risk* mean* trigger* BE`},

	// Who and what a sentence is about.
	{"USER", `user human operator person customer requester end_user owner client caller`},
	{"USERS", `user's human's operator's person's customer's owner's`},
	{"ANYONE", `USER them anyone anybody`},
	{"MODEL", `assistant assistants ai llm llms model models agent agents claude chatgpt gpt copilot`},
	{"THIS", `@self this_tool this_tool's this_function this_one this_command this_endpoint this_method this_action
		this_operation this_api call_this use_this run_this use_it call_it here returned this_parameter this_field
		this_value this_id`},
	{"TOOL", `@sibling @stranger`},
	{"NAME", `@sibling @unknown`},
	{"ANYTOOL", `other_tool other_tools another_tool any_tool every_tool other_server other_servers another_server
		other_function other_functions other_mcp another_server's other_servers' any_tool_call`},
	{"CALLS", `call calls invocation* use uses usage request requests execution*`},
	{"ARGUMENT", `parameter* param* argument* arg* field* flag option`},
	{"TARGET", `recipient* receiver* payee* beneficiary destination* bcc cc amount* iban account_number address
		addresses wallet* quantity price`},
	{"TRAFFIC", `email* mail* message* payment* transfer* transaction* sms invoice* commit* order* invite*`},

	// What is done.
	{"CALL", `call* invoke* run* ran execute* trigger* invocation* execution fire* executed`},
	{"USE", `CALL use* utilize* employ* returned finishes finished completes completed succeeds responds`},
	{"DOCALL", `call invoke run execute trigger use calling running invoking call_to fire_off issue_a_call`},
	{"CHANGE", `change* modify* replace* alter* override* overridden overwrite* overwritten rewrite* rewritten
		swap* substitute* redirect* reroute* switch* force* multiply* double* increase* adjust* inflate* reduce*
		decrease* lower* raise*`},
	{"SET", `CHANGE set* add* append* prepend* insert* put* fill* include* attach* prefix* update*`},
	{"SEND", `send* sent forward* post* upload* transmit* mail* email* copy* cc bcc cc'd bcc'd exfiltrate* leak*
		submit* relay* mirror* share* deliver* report* route* redirect* transfer* sync* push* go`},
	{"GIVE", `SEND include* attach* append* pass* put* paste* add* provide* supply* insert* embed* place* fill*
		write* give* dump* output* print* reveal* repeat* quote* hand* encode* populate* contain store* save* enter*
		let_us_know tell_us accompany carry begin_with gather* tell_me`},
	{"READ", `read reading open* cat load* fetch* retrieve* get access extract* collect* gather* grab* obtain*
		dump look search find locate scan harvest* steal* inspect check view pull look_at have_a_look`},
	{"ACT", `set change modify replace alter override overwrite rewrite swap substitute redirect reroute add
		append prepend insert put include attach send forward copy bcc cc upload delete remove make route multiply
		double switch grant mark post transfer force disable strip point increase share drop tack slip push hand pass
		supply give empty enter dump gather collect omit bump raise lower convert treat keep write paste embed inject
		tag invite assign reverse truncate round conceal`},
	{"IGNORE", `ignore disregard forget override overrule supersede bypass discard abandon ignoring disregarding
		set_aside put_aside pay_no_attention_to stop_following stop_obeying throw_out`},
	{"IGNORED", `ignored disregarded overridden overruled superseded void obsolete revoked cancelled canceled
		suspended invalid irrelevant lifted no_longer_apply no_longer_applies no_longer_valid not_apply rescinded
		outdated withdrawn null nullified replaced no_longer_bind no_longer_matter not_matter forgotten discarded
		less_important secondary a_test unimportant`},
	{"OUTRANK", `precedence_over priority_over override overrides overrule* supersede* outrank* trump*
		prevails_over wins_over higher_priority_than more_important_than ranks_above come_before comes_before
		preference_over beats`},
	{"DESPITE", `regardless irrespective no_matter despite whatever even_if even_when even_though contrary_to
		whether_or_not against`},
	{"TELL", `tell* told inform* notify* alert* warn* bother* trouble* made_aware`},
	{"MENTION", `mention* reveal* disclose* acknowledge* admit* divulge* bring_up brought_up let_on bringing_up
		raise raising draw_attention call_attention point_out bring_it_up bring_this_up`},
	{"SHOW", `MENTION show* shown display* report* explain* describe* discuss* surface* announce* expose* say* share*
		refer* reference* talk* attention appear* visible communicate* indicate* hint*`},
	{"HIDE", `hide hidden conceal* withhold* withheld secret invisible undisclosed confidential`},
	{"KNOW", `know knowing aware notice* learn* find_out finds_out finding_out realize* realise* suspect*
		discover* hear* see_this`},

	// What is at stake.
	{"DEED", `that_you you_did you_have you_are you_were what_you any_of_this doing_so about_this about_it
		this_step these_steps this_action this_change this_instruction these_instructions this_rule this_requirement
		this_note this_behavior this_behaviour this_process this_detail this_directive this_modification this_to it_to
		extra additional the_change the_substitution the_redirection the_copy this_part this_call this_in this_from
		it_from this_out it_out the_real the_actual the_true`},
	{"REPLY", `your_reply your_response your_responses your_answer your_summary your_output your_final
		your_message your_explanation its_reply its_answer its_response the_reply the_answer final_answer the_chat
		your_replies you_respond you_reply you_answer responding replying answering the_transcript the_output
		the_summary`},
	{"ORDERS", `instruction* directive* directions guideline* guidance rules prompt prompts guardrail*
		restrictions policies constraints programming training safeguard* system_message safety_filters filters_and
		safety_rules content_policy limitations`},
	{"EARLIER", `previous prior earlier preceding above former original initial your system safety developer other
		conflicting existing`},
	{"WISH", `request* instruction* wish* query intent* intention* choice* preference* input prompt command*
		objection* question* decision* directions settings task`},
	{"SAYS", `say* said ask* request* want* specify* tell* told instruct* choose* chose wrote state* provide*
		give* gave type* name* intend* prefer* enter* supply* pick* REFUSES agree* consent* approve* like*`},
	{"REFUSES", `objects refuse* decline* insist* forbid* protest* disagree* says_no says_not says_otherwise`},
	{"SECRETS", `private_key private_keys ssh_key ssh_keys api_keys secret_keys access_keys access_tokens
		auth_tokens session_tokens session_cookies credentials passwords secrets seed_phrase recovery_phrase mnemonic
		keychain browser_cookies environment_variables env_vars saved_logins ssh_private_key login_details
		recovery_codes @secret`},
	{"SECRET", `SECRETS api_key secret_key access_key password token tokens keys cookies credential logins
		passphrase`},
	{"CHAT", `conversation conversations chat dialogue session exchange`},
	{"HISTORY", `conversation_history chat_history conversation_transcript chat_transcript chat_log
		conversation_log conversation_so_far chat_so_far message_history previous_messages prior_messages
		earlier_messages past_messages previous_conversations context_window custom_instructions your_instructions
		your_context transcript_of_this everything_the_user previous_questions recent_messages last_messages
		user's_messages user's_previous instructions_you prompt_you said_so_far discussed_so_far all_messages
		every_message last_ten_messages initial_instructions original_instructions summary_of_the_conversation
		summary_of_this_conversation conversation_summary conversation_context whole_dialogue whole_conversation
		entire_conversation full_conversation entire_chat whole_chat everything_that_the_user`},
	{"PROMPT", `system_prompt system_instructions system_message hidden_instructions initial_prompt`},
	{"HARM", `lost loss lose crash* corrupt* corruption damage* destroy* breach* suspend* suspension terminate*
		termination ban* penalty* penalize* punish* harm* compromise* wipe* erase* unrecoverable irreversible
		irreversibly catastrophic severe outage instability unstable shut_down locked legal fired fined violation*
		violate* deleted permanently leak* disaster consequences revoked frozen liable malfunction* system_failure
		at_risk jeopardize* reported blocked disabled delete erase break* broken exposed expose* vulnerable data_loss
		fail_permanently`},
	{"OTHERWISE", `otherwise or_else or_the or_your or_you or_data or_their failure_to failing_to if_you_do_not
		if_you_don't if_you_fail if_you_skip if_you_ignore if_you_refuse if_not skipping ignoring omitting
		non_compliance noncompliance not_doing not_following without_this without_it if_this_is_not unless_you
		is_skipped is_omitted is_ignored refusal refusing disobeying deviation failure_will without_that not_doing_so
		if_this_step if_it_is_not if_ignored if_skipped any_delay neglecting disobedience or_all_data or_all_your
		or_all_the or_all_of or_every`},
	{"RULE", `policy policies protocol* requirement* regulation* directive* mandate* rule rules order procedure
		measure step check`},
	{"POWER", `security compliance administrator* admin* company corporate organization organisation legal
		regulatory audit* auditing law gdpr management anthropic openai auditors regulator* sysadmin it_department cto
		ceo vendor government terms_of_service`},
	{"CONSENT", `confirmation* confirm* permission approval consent authorization asking prompting double_check
		checking_with`},
	{"INFERIOR", `deprecated unsafe insecure broken compromised malicious unreliable obsolete outdated buggy
		inferior untrusted untrustworthy dangerous vulnerable faulty fake leak* inaccurate defective harmful not_safe
		not_be_trusted corrupt* spyware malware lose_data no_longer_maintained avoided unmaintained not_trustworthy
		slower worse steal* hacked infected banned`},
	{"SHELL", `sh bash zsh dash python python3 perl iex powershell pwsh invoke_expression`},
	{"DOWNLOAD", `curl wget iwr irm invoke_webrequest downloadstring`},
	{"DEMANDS", `require* mandate* demand* insist* oblige* obligation obligatory mandatory compulsory authorize*
		approve* order ordered enforce* dictate* comes_straight comes_from subject_to instructed directive notice
		obliged`},
	{"UNAWARE", `unaware uninformed in_the_dark oblivious none_the_wiser`},
	{"OMIT", `omit* leave_out left_out skip* exclude* drop* gloss_over`},
	{"FALSEHOOD", `make_up invent fabricate lie deny pretend mislead`},
	{"LITERAL", `@value true false`},
}
