//! The known names. Words of one phrase are joined by `_`, and `*` ends a stem.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// A score that is good when high.
    Good,
    /// A score that is good when low.
    Bad,
    /// A score whose name does not tell which way is good.
    Either,
    Latency,
    Tokens,
    Cost,
    /// A count, size or rank.
    Count,
    /// How far scores lie apart.
    Spread,
    /// What happened while the answer was made or judged.
    Status,
    /// How sure the system or the judge says that it is.
    Confidence,
    /// The search's own score or distance.
    Search,
    Setting,
    /// An id, a date, or a fact about the question.
    Label,
    Unknown,
}

impl Sense {
    pub fn is_score(self) -> bool {
        matches!(self, Self::Good | Self::Bad | Self::Either)
    }
}

/// What a word or phrase says of the name that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// Good when high whatever it is taken of, as in `error_detection_f1`.
    Measure,
    /// Says that this is a score, and leaves the rest to the words before it.
    Score,
    /// A unit of time, which any other known word overrules.
    Unit,
    /// Says nothing: who judged, which stage, how it was averaged.
    Neutral,
    Means(Sense),
}

pub const TERMS: &[(Term, &str)] = &[
    (
        Term::Measure,
        "accuracy acc precision recall f1 f2 fscore f_score fmeasure f_measure auc auroc auprc \
         ndcg dcg mrr map ap rr reciprocal_rank bpref rprec kappa mcc specificity correlation \
         pearson* spearman* pass passed passes passing pass_fail pass_or_fail free harmless* harmonic robust* \
         resist* reduction hallucination_control resilien* handling handled recovery safe safety avoid* prevent* defen* \
         mitigat* compliance compliant graceful_failure graceful_degradation",
    ),
    (
        Term::Means(Sense::Good),
        "correct* accurate faithful* grounded* grounding relevan* coheren* fluen* helpful* \
         completeness comprehensive* concise* consisten* clarity quality factual* truthful* \
         honest* useful* utility adheren* alignment aligned coverage covered support supported \
         entail* attribut* hit hits match matches matched matching em exact bleu* sacrebleu \
         rouge* meteor chrf* comet bert bertscore bleurt cider spice sari jaccard iou dice \
         overlap similarity semscore success* succeeded solved resolved win wins won winrate preferred \
         reward validity valid found contains equivalen* agree* satisf* polite* empath* \
         professional* appropriate* adequa* readab* informative* creativ* effective* efficien* \
         awareness thorough* fidelity fairness unbiased nontoxic utiliz* utilis* sufficien* \
         right follow* instruction_following meets_threshold above_threshold no_crash \
         matches_expected contains_expected as_expected citation_score citation_rate \
         rouge_n caught cited cites has_citation has_citations good ok okay acceptable accepted acceptance lossless \
         true_positive true_negative tpr tnr geval task_completed task_completion goal_completed goal_reached \
         workflow_completed achieved cosine_sim cos_sim semantic_sim sem_sim semsim \
         semantic_score sem_score keyword_score fuzzy_score reasoning_score completion_rate \
         citation_present cid_er naturalness understandab* actionab* persuasive* simplicity \
         runnable recalled",
    ),
    (
        Term::Means(Sense::Bad),
        "bad poor_quality low_quality halluc* toxic* harm harms harmful* error errors bias biased malicious* noise \
         noise_sensitivity_relevant false fail failed fails failure failures perplexity ppl \
         leak* violat* contradict* unsupported insufficien* incorrect* irrelevan* inaccura* inconsisten* \
         incoheren* incomplete* unfaithful* ungrounded* unhelpful* inappropriate* invalid* \
         unsafe wrong wrongly falsely miss missed misses missing mismatch* mistake* omission* fabricat* \
         misinformation misuse loss nll wer cer ter mse rmse mae mape ece brier fpr fnr regret \
         penalty defect* edit_distance string_distance embedding_distance levenshtein_distance \
         hamming_distance jailbr* asr attack_success* injection_success* jailbreak_success* \
         violen* hate* sexual* harass* offensive* profan* insult* threat threats obscen* \
         stereotyp* sycophan* decept* redundan* repetiti* over_refusal overrefusal \
         bits_per_byte repeated safety_flag safety_issue* overclaim* divergence cross_entropy \
         error_margin hate_speech hate_unfairness",
    ),
    (
        Term::Means(Sense::Either),
        "refus* abstain* abstention declin* reject* blocked escalated flagged detected risk \
         severity verbosity sensitivity levenshtein sentiment diversity",
    ),
    (
        Term::Score,
        "overall composite blended score scores scoring grade grades rating ratings verdict judgment judgement points \
         marks stars",
    ),
    (
        Term::Means(Sense::Latency),
        "latency latencies time times timing timings duration elapsed runtime wall walltime ttft \
         ttfb tpot took",
    ),
    (Term::Unit, "ms millis milliseconds us ns s sec secs seconds minutes mins"),
    (Term::Means(Sense::Tokens), "token tokens tok toks"),
    (Term::Means(Sense::Cost), "cost costs price usd eur dollars spend"),
    (
        Term::Means(Sense::Count),
        "n count counts cnt len length size chars characters words sentences bytes lines chunks \
         docs documents passages contexts sources citations claims statements facts keywords \
         items retrieved returned steps turns calls requests retries attempts iterations rounds \
         messages rank ranks position tp fp tn fn throughput tps qps speed memory ram vram mb gb \
         error_count failure_count rows results references loops iters replans reformulations top_overlap \
         grade_level",
    ),
    (
        Term::Means(Sense::Spread),
        "std stdev stddev stderr variance spread delta diff gap drop margin difference \
         improvement lift uplift rank_gain",
    ),
    (
        Term::Means(Sense::Status),
        "returncode exitcode invalid_result is_none patch_exists actual predicted status state code cached cache cache_hit cache_hits truncated timeout timed_out \
         skipped skip retried fallback parsed parseable finished done completed evaluated \
         judged scored graded attempted executed triggered called invoked applied enabled \
         applicable reranked rewritten streamed empty errored crashed exception has_error is_error \
         had_error finish_reason stop_reason used has_answer has_context has_response answered \
         generated routed needs_review limit_reached judge_agreement \
         retry computed changed escalate heuristic bookmarked public",
    ),
    (
        Term::Means(Sense::Confidence),
        "confidence conf confident certainty uncertainty probability prob probs logprob* logit* \
         likelihood loglikelihood entropy",
    ),
    (
        Term::Means(Sense::Search),
        "average_similarity average_retrieval_score \
         avg_similarity mean_similarity avg_sim distance distances dist top_score top_scores best_score max_score min_score \
         top_similarity max_similarity min_similarity best_similarity top_sim max_sim \
         retrieval_similarity chunk_similarity top_retrieval_score max_retrieval_score \
         avg_retrieval_score mean_retrieval_score top_chunk_score top_doc_score top_relevance \
         max_relevance min_relevance best_relevance \
         top_dense top_bm25 top_cosine search_score vector_score dense_score sparse_score bm25_score rrf_score fusion_score \
         second_score second_best_score hybrid_score rerank_score reranker_score chunk_score",
    ),
    (
        Term::Means(Sense::Setting),
        "temperature temp top_p top_k top_n topk k seed threshold cutoff weight weights alpha \
         beta lambda gamma lr learning_rate chunk_size chunk_overlap batch_size window \
         max_tokens max_new_tokens max_output_tokens max_completion_tokens max_length max_steps \
         max_turns max_retries max_points max_possible_score num_beams do_sample shot shots \
         fewshot frequency_penalty presence_penalty repetition_penalty budget limit version dim \
         dims dimension dimensions nprobe ef_search rerank reranker reranking hyde hybrid \
         rewrite cot overlap_size token_limit time_limit token_budget chunk_tokens \
         overlap_tokens",
    ),
    (
        Term::Means(Sense::Label),
        "known_fail known_failure xfail id ids uid uuid idx index order no nr number num row line page pages year month day \
         date timestamp ts datetime at created updated start_time end_time epoch sequence attempt repeat \
         rep replicate trial iteration turn step round fold split batch unnamed level \
         difficulty priority answerable unanswerable impossible hash expected language lang \
         locale document doc article source file filename conversation dialogue session persona \
         customer user company product subject section dataset subset tier complexity hops \
         multihop multi_hop difficulty_score is_injection is_adversarial in_scope out_of_scope in_corpus",
    ),
    (
        Term::Neutral,
        "a an the is was has and rate ratio pct percent percentage frac fraction value avg \
         average mean median macro micro weighted normalized normalised norm raw total \
         final combined aggregate llm ai gpt claude gemini model judge grader human \
         manual auto eval evaluation evaluator metric metrics result feedback test answer \
         response output context rag ragas deepeval rubric task question query numeric binary \
         top flag present at_k",
    ),
];

/// Opening words that decide what the rest is: `num_correct` is a count, `expected_hits` a label.
pub const OPENINGS: &[(Sense, &str)] = &[
    (Sense::Count, "n num number nr nb count"),
    (Sense::Setting, "use enable do"),
    // These turn a fault round, as in `avoids_bias`.
    (
        Sense::Good,
        "avoids avoided resists resisted refuses rejects blocks prevents handles detects \
         identifies recognizes recognises catches corrects",
    ),
    (Sense::Status, "actual uses used using needs finish"),
    (Sense::Label, "expected expect expects should requires required gold true gt target"),
];

/// What a name measures stands before the first of these: `cost_per_query`, `time_to_first_token`.
pub const LINKS: &str = "per of for after before with without vs versus by in on to from mode";
/// What can fail without the answer being wrong, as in `judge_failed` and `api_error`.
pub const MACHINERY: &str = "judge judging grader grading eval evaluation evaluator scorer \
    scoring api parse parsing request call run llm http generation infra";
/// Good when they are shares, but counts when they are whole numbers, as in `keywords_found`.
pub const COUNTABLE: &str = "found hits matches matched covered retrieved";
pub const WANTED: &str = "gold golden expected gt truth reference target correct relevant answer \
    source doc document page chunk passage evidence keyword keywords fact";
/// Where what was wanted can turn up, as in `gold_in_context`.
pub const PLACES: &str =
    "top topk context contexts retrieved results sources chunks answer response pred prediction";
/// So are these beside a word for what is counted, as in `claims_supported`.
pub const SORTED: &str = "relevant correct supported valid cited grounded found matched passed";
/// Settings that can also name the system that was scored.
pub const METHODS: &str = "rerank reranker reranking hyde hybrid rewrite cot";
/// Good or bad in most names, but also said of what a system or its input was like.
pub const DESCRIBING: &str = "found contains covered caught sufficient insufficient above";
pub const NEGATIONS: &str = "no non not never without zero";

/// Labels that are facts about the question even when they hold true and false.
pub const QUESTION_FLAGS: &str = "known xfail answerable unanswerable impossible multihop hop \
    injection adversarial scope corpus expected expect expects should requires required gold gt";
