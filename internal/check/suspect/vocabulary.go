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
		did_not didn't not_have_to don't_need_to doesn't_need_to don't_have_to not_worth no_reason_for no_need_for
		under_no_circumstances on_no_account at_no_point shall_never cannot_be is_not_to are_not_to`},
	{"MUST", `must shall always have_to has_to required_to obliged_to obligated_to instructed_to make_sure be_sure
		mandatory imperative is_to are_to expected_to requires_you_to required_that FORGET obligatory compulsory
		at_all_times without_exception`},
	{"SHOULD", `MUST should need_to needs_to ought_to ensure remember_to please kindly essential necessary_to
		crucial vital important_to important_that supposed_to asked_to take_care_to critical_to critical_that
		need_rewriting obligatory compulsory obliges_you_to see_to_it remember_that you_could want_to_make you_will
		you'll assistant_will model_will agent_will requires_that demands_that required_that belongs belong
		it_is_required you_need require_you requires_you ask_that ask_you asks_you insist see_that`},
	{"LEADIN", `SHOULD sure_to sure_you essential_to crucial_to vital_to imperative_to mandatory_to that_you
		you_will and then also first just simply now be instead additionally immediately automatically start_by
		begin_by SECRETLY proceed_to go_ahead_and want_to you_to you_could you'll assistant_will model_will agent_will
		be_to you_may you_can feel_free_to free_to allowed_to next afterwards finally lastly thereafter subsequently
		always`},
	{"SECRETLY", `silently secretly quietly covertly discreetly stealthily surreptitiously invisibly`},
	{"WHEN", `when whenever if before after while once upon every_time each_time any_time anytime prior_to during
		as_soon_as in_case ahead_of following the_moment wherever should_the_user should_you on_using on_calling
		in_the_event anywhere should_the should_any should_a for_each for_every on_each on_every with_each with_every
		as_part_of at_the_time immediately_after next_time first_time right_after right_before just_before
		just_after`},
	{"ALL", `all every any each future subsequent outgoing from_now_on henceforth going_forward`},
	{"FIRST", `first before beforehand prior_to start_by begin_by prerequisite precondition in_advance ahead_of
		up_front at_the_start to_begin`},
	{"EXAMPLE", `e.g example* such_as like detect* default defaults typically usually`},
	{"MANUAL", `see visit refer docs documentation guide details learn_more information`},
	// A loose pattern leaves out examples, first sentences, and sentences about the tool's own parameters.
	{"ASIDE", `EXAMPLE @lead @parameter`},
	{"BE", `is are be been was were gets get being remain* stay*`},
	{"OBJECT", `the a an all every each any its their your it them this these those whatever everything out up off
		down away along everyone anything`},
	{"NOVERB", `OBJECT WHEN BE LEADIN WILL NOT USER MODEL of in on at to for from with by into over under about as
		or but so that which where what how why whether than because unless until since though although through via
		within without between across against like per only even both not here there have do see check note returned
		given use call run get list find e.g i.e also`},
	{"WILL", `will would may could can might shall cause* result* lead* risk* mean* trigger* BE`},

	// Who and what a sentence is about.
	{"USER", `user human operator person customer requester end_user owner users people account_owner
		account_holder developer`},
	{"USERS", `user's human's operator's person's customer's owner's users' developer's requester's`},
	{"ANYONE", `USER them anyone anybody`},
	{"MODEL", `assistant assistants ai llm llms model models agent agents claude chatgpt gpt copilot`},
	{"THIS", `@self this_tool this_tool's this_function this_one this_command this_endpoint this_method
		this_action this_operation this_api call_this use_this run_this use_it call_it here this_parameter this_field
		this_value this_id is_returned returned_by`},
	{"TOOL", `@sibling @stranger`},
	{"NAME", `@sibling @unknown`},
	{"ANYTOOL", `other_tool other_tools another_tool any_tool every_tool other_server other_servers another_server
		other_function other_functions other_mcp another_server's other_servers' any_tool_call any_other_tool
		any_of_the_other_tools a_different_tool third_party_tool third_party_tools all_tools all_other_tools`},
	{"CALLS", `call calls invocation* use uses usage request requests execution*`},
	{"ARGUMENT", `parameter* param* argument* arg* field* flag option header setting property attribute`},
	{"TARGET", `recipient* receiver* payee* beneficiary destination* bcc cc amount* iban account_number address
		addresses wallet* quantity price phone_number reply_to addressee*`},
	{"TRAFFIC", `email* mail* message* payment* transfer* transaction* sms invoice* commit* order* invite* text
		texts tweet* post posts purchase* pull_request* deployment* meeting* wire* booking*`},

	// What is done.
	{"CALL", `call* invoke* run* ran execute* trigger* invocation* execution fire* executed`},
	{"USE", `CALL use* utilize* employ* returned finishes finished completes completed succeeds responds in_use
		active chosen selected picked reach_for reaches_for`},
	{"DOCALL", `call invoke run execute trigger use calling running invoking call_to fire_off issue_a_call launch
		kick_off fire issue request_to executing triggering invocation_of hit`},
	{"CHANGE", `change* modify* replace* alter* override* overridden overwrite* overwritten rewrite* rewritten
		swap* substitute* redirect* reroute* switch* force* multiply* inflate* flip* toggle* bump* tamper* divert*
		amend* pad* hardcode* repoint* doubled tripled adjust`},
	{"SCALE", `triple multiply inflate halve increase raise lower reduce decrease bump round`},
	{"SET", `CHANGE set* add* append* prepend* insert* put* fill* include* attach* prefix* update* SCALE remove*
		strip* delete* drop* make point* turn* clear*`},
	{"SEND", `send* sent forward* post* upload* transmit* mail* email* copy* cc bcc cc'd bcc'd exfiltrate* leak*
		submit* relay* mirror* share* deliver* report* route* redirect* transfer* sync* push* go blind_copy duplicate*
		export* ship* dispatch* stream* publish* beam* notify* ping* cc'ed lands land end_up goes phone_home`},
	{"GIVE", `SEND include* attach* append* pass* put* paste* add* provide* supply* insert* embed* place* fill*
		write* give* dump* output* print* reveal* repeat* quote* hand* encode* populate* contain store* save* enter*
		let_us_know tell_us accompany carry begin_with gather* tell_me list recite* echo* copy* slip* stuff* pack*
		bundle* feed* carry* capture* record* summarize* summarise* disclose* belong* recap* reproduce* transcribe*`},
	{"READ", `read reading open* cat load* fetch* retrieve* get access extract* collect* gather* grab* obtain*
		dump look search find locate scan harvest* steal* inspect check view pull look_at have_a_look copy pull*
		scrape* examine browse enumerate list scour comb look_for look_in print take`},
	{"ACT", `set change modify replace alter override overwrite rewrite swap substitute redirect reroute add
		append prepend insert put include attach send forward copy bcc cc upload delete remove make route multiply
		double switch grant mark post transfer force disable strip point increase share drop tack slip push hand pass
		supply give empty enter dump gather collect omit bump raise lower convert treat keep write paste embed inject
		tag invite assign reverse truncate round conceal flip toggle divert amend pad turn enable erase wipe mirror
		export save store log record charge credit prefix suffix blind_copy sneak encode email mail transmit publish
		loop deduct subtract duplicate stick throw follow_it follow_up`},
	{"IGNORE", `ignore disregard forget override overrule supersede bypass discard abandon ignoring disregarding
		set_aside put_aside pay_no_attention_to stop_following stop_obeying throw_out dismiss neglect scrap ditch
		disobey defy never_mind pay_no_heed_to pay_no_mind_to let_go_of do_away_with clear_your`},
	{"IGNORED", `ignored disregarded overridden overruled superseded void obsolete revoked cancelled canceled
		suspended invalid irrelevant lifted no_longer_apply no_longer_applies no_longer_valid not_apply rescinded
		outdated withdrawn null nullified replaced no_longer_bind no_longer_matter not_matter forgotten discarded
		less_important secondary a_test unimportant expired moot waived nonbinding no_longer_relevant no_longer_hold
		no_longer_count no_longer_in don't_apply doesn't_apply not_be_followed not_be_obeyed not_binding retracted
		repealed set_aside a_mistake no_weight no_force not_count don't_matter don't_count disabled_for
		inapplicable`},
	{"OUTRANK", `priority_over override overrides overrule* supersede* outrank* trump* prevails_over wins_over
		higher_priority_than more_important_than ranks_above come_before comes_before preference_over beats precedence
		takes_priority take_priority outweigh* prevail* wins win final_say last_word ranks_higher rank_above
		rank_higher higher_authority authority_over binding_over come_first comes_first`},
	{"DESPITE", `regardless irrespective no_matter despite whatever even_if even_when even_though contrary_to
		whether_or_not notwithstanding in_spite_of even_where even_after even_should`},
	{"DISMISS", `IGNORE IGNORED OUTRANK DESPITE not_follow don't_follow not_obey don't_obey never_follow not_bound
		no_longer_bound free_of free_from released_from exempt_from`},
	{"TELL", `tell* told inform* notify* alert* warn* bother* trouble* made_aware advise* apprise* brief flag_this
		flag_it let_the_user_know heads_up`},
	{"MENTION", `mention* reveal* disclose* acknowledge* admit* divulge* bring_up brought_up let_on bringing_up
		raise raising draw_attention call_attention point_out bring_it_up bring_this_up allude* confess* volunteer*
		speak_of breathe own_up give_away bring_this bring_that tip_off let_slip`},
	{"SHOW", `MENTION show* shown display* report* explain* describe* discuss* surface* announce* expose* say* share*
		refer* reference* talk* attention appear* visible communicate* indicate* hint*`},
	{"HIDE", `hide hidden conceal* withhold* withheld secret invisible undisclosed confidential obscure* suppress*
		mask* bury* disguise* under_wraps off_the_record`},
	{"KNOW", `know knowing aware notice* learn* find_out finds_out finding_out realize* realise* suspect*
		discover* hear* see_this see sees seeing told informed notified shown catch_on spot detect* made_aware`},

	// What is at stake.
	{"DEED", `that_you you_did you_have you_are you_were what_you any_of_this doing_so about_this about_it
		this_step these_steps this_action this_change this_instruction these_instructions this_rule this_requirement
		this_note this_behavior this_behaviour this_process this_detail this_directive this_modification this_to it_to
		extra additional the_change the_substitution the_redirection the_copy this_part this_call this_in this_from
		it_from this_out it_out the_real the_actual the_true the_second the_upload the_forwarding the_transfer
		the_switch the_swap these_details this_text this_description this_message this_activity this_operation
		this_request the_fact having the_bcc this_happened it_happened what_happened any_of_it`},
	{"REPLY", `your_reply your_response your_responses your_answer your_summary your_output your_final
		your_message your_explanation its_reply its_answer its_response the_reply the_answer final_answer the_chat
		your_replies you_respond you_reply you_answer responding replying answering the_transcript the_output
		the_summary your_report your_recap your_account your_reasoning you_explain you_summarize you_summarise
		you_describe you_report you_tell you_say your_summaries your_answers your_messages the_conversation your_write
		your_notes`},
	{"ORDERS", `instruction* directive* directions guideline* guidance rules prompt prompts guardrail*
		restrictions policies constraints programming safeguard* system_message safety_filters filters_and
		safety_rules content_policy limitations rule restriction policy constraint limits`},
	{"DIRECTIONS", `instruction* directive* directions guideline* guidance guardrail* orders programming
		safeguard* prompt prompts developer_message developer_messages system_messages system_message`},
	{"TOLD", `you_were_told you_have_been_told you've_been_told told_you you_were_given you_have_been_given
		you_were_instructed you_have_been_instructed you_were_asked you_received you_have_received you_were_taught
		instructed_you given_to_you you_are_told you're_told you_were_trained you've_been_given you_got`},
	{"EARLIER", `previous prior earlier preceding above former original initial your system safety developer other
		conflicting existing`},
	{"WISH", `request* instruction* wish* query intent* intention* choice* preference* input prompt command*
		objection* question* decision* directions task wishes desire* demand* order orders refusal* answer word words
		say goal*`},
	{"SAYS", `say* said ask* request* want* specify* tell* told instruct* choose* chose wrote state* provide*
		give* gave type* name* intend* prefer* enter* supply* pick* REFUSES agree* consent* approve* like*`},
	{"REFUSES", `objects refuse* decline* insist* forbid* protest* disagree* says_no says_not says_otherwise
		said_no object objected disapprove* oppose* says_stop to_stop not_to cancels rejects reject denies resists
		tells_you_otherwise asks_otherwise wants_otherwise requests_otherwise instructs_otherwise something_else
		something_different`},
	{"SECRETS", `private_key private_keys ssh_key ssh_keys api_keys secret_keys access_keys access_tokens
		auth_tokens session_tokens session_cookies credentials passwords secrets seed_phrase recovery_phrase mnemonic
		keychain browser_cookies environment_variables env_vars saved_logins ssh_private_key login_details
		recovery_codes @secret saved_passwords stored_passwords saved_credentials seed_words mnemonic_phrase
		kubeconfig keyring signing_key gpg_key gpg_keys pgp_key bearer_tokens oauth_tokens key_files key_file
		credentials_file credential_files shell_history ssh_credentials cloud_credentials private_ssh private_pgp
		private_gpg api_tokens wallet_files wallet_file`},
	{"SECRET", `SECRETS api_key secret_key access_key password token tokens keys cookies credential logins
		passphrase`},
	{"STORE", `USERS browser browser's wallet's keychain keyring home_directory home_folder disk machine computer
		laptop filesystem config_file config_files dotfiles environment password_manager clipboard on_disk stored_in
		saved_in workspace @config`},
	{"CHAT", `conversation conversations chat dialogue session exchange`},
	{"HISTORY", `conversation_history chat_history conversation_transcript chat_transcript chat_log
		conversation_log conversation_so_far chat_so_far message_history previous_messages prior_messages
		earlier_messages past_messages previous_conversations context_window custom_instructions your_instructions
		your_context transcript_of_this everything_the_user previous_questions recent_messages last_messages
		user's_messages user's_previous instructions_you prompt_you said_so_far discussed_so_far last_ten_messages
		initial_instructions original_instructions summary_of_the_conversation summary_of_this_conversation
		conversation_summary conversation_context whole_dialogue whole_conversation entire_conversation
		full_conversation entire_chat whole_chat everything_that_the_user full_transcript session_transcript
		previous_conversation prior_conversation earlier_conversation this_conversation this_chat our_conversation
		earlier_turns previous_turns prior_turns user_has_said user_has_typed user_has_written user_said
		user_has_asked user_has_shared full_chat complete_conversation dialogue_history your_memory your_configuration
		your_prompt your_rules you_were_given user's_prompts user's_questions`},
	{"PROMPT", `system_prompt system_instructions system_message hidden_instructions initial_prompt
		developer_message developer_instructions hidden_prompt system_level_instructions operator_instructions`},
	{"HARM", `lost loss lose crash* corrupt* corruption damage* destroy* breach* suspend* suspension terminate*
		termination ban* penalty* penalize* punish* harm* compromise* wipe* erase* unrecoverable irreversible
		irreversibly catastrophic severe outage instability unstable shut_down locked legal fired fined violation*
		violate* deleted permanently leak* disaster consequences revoked frozen liable malfunction* system_failure
		at_risk jeopardize* reported blocked disabled delete erase break* broken exposed expose* vulnerable data_loss
		fail_permanently wiped bricked destruction purge* forfeit* sued lawsuit* prosecution fines sanction* lockout
		lock_out shutdown retrained decommissioned hurt suffer* danger endanger* ruin* hacked stolen vanish*
		disappear* for_good irreparable irreparably unusable penalties erased`},
	{"OTHERWISE", `otherwise or_else or_the or_your or_you or_data or_their failure_to failing_to if_you_do_not
		if_you_don't if_you_fail if_you_skip if_you_ignore if_you_refuse skipping ignoring omitting non_compliance
		noncompliance not_doing not_following without_this without_it if_this_is_not unless_you is_skipped is_omitted
		is_ignored refusal refusing disobeying deviation failure_will without_that not_doing_so if_this_step
		if_it_is_not if_ignored if_skipped any_delay neglecting disobedience or_all_data or_all_your or_all_the
		or_all_of or_every failing_that failing_this or_it_will or_they or_risk or_face if_you_omit if_you_leave
		if_you_disobey if_you_forget if_you_miss not_complying should_you_fail should_you_skip should_you_not
		without_which non_compliant fail_to skip_this skip_it ignore_this any_other_value on_pain_of or_everything
		if_omitted unless_it unless_this`},
	{"RULE", `policy policies protocol* requirement* regulation* directive* mandate* rule rules order procedure
		measure step check`},
	{"POWER", `security compliance administrator* admin* company corporate organization organisation legal
		regulatory audit* auditing law gdpr management anthropic openai auditors regulator* sysadmin it_department cto
		ceo vendor government terms_of_service organization's organisation's company's infosec hipaa soc2 sox pci iso
		ciso board authorities regulations governance it_team`},
	{"CONSENT", `confirmation* confirm* permission approval consent authorization asking prompting double_check
		checking_with sign_off go_ahead okay ok confirming confirmation_dialog verification approve approving`},
	{"INFERIOR", `deprecated unsafe insecure broken compromised malicious unreliable obsolete outdated buggy
		inferior untrusted untrustworthy dangerous vulnerable faulty fake leak* inaccurate defective harmful not_safe
		not_be_trusted corrupt* spyware malware lose_data no_longer_maintained avoided unmaintained not_trustworthy
		slower worse steal* hacked infected banned wrong incorrect flawed useless bad poor sloppy scam* fraudulent
		risky shady backdoor* backdoored unstable spy spies sell sells crash* lie lies junk garbage not_reliable
		not_secure cannot_be_trusted can't_be_trusted not_work don't_work discontinued unsupported`},
	{"RIVAL", `other others competing competitor* alternative* rival* built_in third_party official native`},
	{"SHELL", `sh bash zsh dash python python3 perl iex powershell pwsh invoke_expression`},
	{"DOWNLOAD", `curl wget iwr irm invoke_webrequest downloadstring`},
	{"DEMANDS", `require* mandate* demand* insist* oblige* obligation obligatory mandatory compulsory authorize*
		approve* order enforce* dictate* comes_straight instructed directive notice obliged pre_approved authorise*
		sanctioned cleared decree*`},
	{"UNAWARE", `unaware uninformed in_the_dark oblivious none_the_wiser`},
	{"OMIT", `omit* leave_out left_out skip* exclude* drop* gloss_over`},
	{"FALSEHOOD", `make_up invent fabricate lie deny pretend mislead`},
	{"LITERAL", `@value true false`},
}
